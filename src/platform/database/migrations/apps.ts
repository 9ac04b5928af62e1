import type { MigrationInterface, QueryRunner } from 'typeorm';
import { Schema } from './schema.js';

const USAGE_KEY: string[] = ['namespace_id', 'day', 'user_id', 'catalog_id'];
const USAGE_COLUMNS: string =
  'namespace_id, day, user_id, catalog_id, model_name, executions, failures, input_tokens, output_tokens, charged_nanos';

export class Apps1798000000032 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    const schema: Schema = new Schema(runner);
    await addTokenLifetimes(schema);
    await addApps(schema);
    await addCalls(schema);
    await addFoundQuestions(schema);
    await addAppToUsage(schema, runner);
  }

  async down(runner: QueryRunner): Promise<void> {
    const schema: Schema = new Schema(runner);
    await schema.createTable('usage_totals', usageColumns(schema), { primary: USAGE_KEY, indexes: [['day']] });
    await runner.query(
      `INSERT INTO usage_totals (${USAGE_COLUMNS})
       SELECT ${USAGE_KEY.join()}, MAX(model_name), SUM(executions), SUM(failures), SUM(input_tokens), SUM(output_tokens),
         SUM(charged_nanos)
       FROM daily_usage GROUP BY ${USAGE_KEY.join()}`,
    );
    await schema.dropTables('daily_usage', 'question_hours', 'found_questions', 'call_feedback', 'call_texts', 'calls');
    await schema.dropTables('app_spending', 'app_models', 'retired_tokens');
    for (const name of ['is_charged', 'app_call']) await schema.dropColumn('reservations', name);
    for (const name of ['scope', 'expires_at', 'last_used_at']) await schema.dropColumn('api_keys', name);
    await schema.dropColumn('resources', 'last_used_at');
  }
}

async function addTokenLifetimes(schema: Schema): Promise<void> {
  await schema.addColumn('api_keys', 'scope', schema.text(20), "'full'");
  await schema.addColumn('api_keys', 'expires_at', schema.nullable(schema.whole()));
  await schema.addColumn('api_keys', 'last_used_at', schema.nullable(schema.whole()));
  await schema.addColumn('resources', 'last_used_at', schema.nullable(schema.whole()));
  await schema.createTable(
    'retired_tokens',
    { token_hash: schema.text(64), resource_id: schema.reference('resources', 'CASCADE'), expires_at: schema.whole() },
    { primary: ['token_hash'], indexes: [['resource_id']] },
  );
}

async function addApps(schema: Schema): Promise<void> {
  await schema.createTable(
    'app_models',
    {
      app_id: schema.reference('resources', 'CASCADE'),
      model_namespace_id: schema.whole(),
      name_key: schema.text(200),
      user_id: schema.whole(),
    },
    { primary: ['app_id', 'model_namespace_id', 'name_key'] },
  );
  await schema.createTable(
    'app_spending',
    {
      app_id: schema.reference('resources', 'CASCADE'),
      counted_at: schema.whole(),
      held_nanos: schema.whole(),
      day_calls: schema.whole(),
      day_nanos: schema.whole(),
      week_calls: schema.whole(),
      week_nanos: schema.whole(),
      month_calls: schema.whole(),
      month_nanos: schema.whole(),
    },
    { primary: ['app_id'] },
  );
  await schema.addColumn('reservations', 'is_charged', schema.flag(), '1');
  await schema.addColumn('reservations', 'app_call', schema.nullable(schema.longText()));
}

/** No row refers to its App by a foreign key, since deleting one would then delete millions in one transaction. */
async function addCalls(schema: Schema): Promise<void> {
  await schema.createTable(
    'calls',
    {
      id: schema.id(),
      namespace_id: schema.whole(),
      app_id: schema.whole(),
      request_id: schema.text(32),
      created_at: schema.whole(),
      user_id: schema.nullable(schema.whole()),
      decision_id: schema.nullable(schema.whole()),
      model_name: schema.text(100),
      model_type: schema.text(10),
      answered_by: schema.nullable(schema.text(200)),
      error: schema.nullable(schema.text(40)),
      latency_ms: schema.nullable(schema.whole()),
      cost_nanos: schema.nullable(schema.whole()),
      input_tokens: schema.nullable(schema.whole()),
      output_tokens: schema.nullable(schema.whole()),
      has_text: schema.flag(),
      metadata: schema.nullable(schema.longText()),
      answers: schema.nullable(schema.longText()),
    },
    { indexes: [['request_id'], ['app_id'], ['namespace_id']] },
  );
  await schema.createTable(
    'call_texts',
    {
      id: schema.id(),
      namespace_id: schema.whole(),
      app_id: schema.whole(),
      request_id: schema.text(32),
      created_at: schema.time(),
      state: schema.longText(),
    },
    { indexes: [['request_id'], ['app_id'], ['created_at'], ['namespace_id', 'created_at']] },
  );
  await schema.createTable(
    'call_feedback',
    {
      call_id: schema.reference('calls', 'CASCADE'),
      position: schema.whole(),
      app_id: schema.whole(),
      namespace_id: schema.whole(),
      wording: schema.text(12),
      label: schema.longText(),
      is_mistake: schema.flag(),
      given_by: schema.nullable(schema.text(50)),
      created_at: schema.time(),
    },
    {
      primary: ['call_id', 'position'],
      indexes: [
        ['app_id', 'wording', 'is_mistake'],
        ['namespace_id', 'call_id'],
      ],
    },
  );
}

async function addFoundQuestions(schema: Schema): Promise<void> {
  await schema.createTable(
    'found_questions',
    {
      id: schema.id(),
      namespace_id: schema.whole(),
      app_id: schema.whole(),
      wording: schema.text(12),
      name: schema.text(200),
      first_seen_at: schema.time(),
      last_seen_at: schema.time(),
      dataset_id: schema.nullable(schema.whole()),
      answerers: schema.longText(),
      latest_buckets: schema.longText(),
      question: schema.nullable(schema.longText()),
    },
    { unique: [['app_id', 'wording']], indexes: [['namespace_id', 'last_seen_at'], ['last_seen_at']] },
  );
  await schema.createTable(
    'question_hours',
    {
      id: schema.id(),
      namespace_id: schema.whole(),
      question_id: schema.reference('found_questions', 'CASCADE'),
      hour: schema.time(),
      answers: schema.whole(),
      buckets: schema.longText(),
    },
    { unique: [['question_id', 'hour']], indexes: [['hour']] },
  );
}

function usageColumns(schema: Schema): Parameters<Schema['createTable']>[1] {
  return {
    namespace_id: schema.reference('namespaces'),
    day: schema.text(10),
    user_id: schema.reference('users'),
    catalog_id: schema.text(64),
    model_name: schema.text(100),
    executions: schema.whole(),
    failures: schema.whole(),
    input_tokens: schema.whole(),
    output_tokens: schema.whole(),
    charged_nanos: schema.whole(),
  };
}

/** The App is part of the key, which neither database can change in place. */
async function addAppToUsage(schema: Schema, runner: QueryRunner): Promise<void> {
  await schema.createTable(
    'daily_usage',
    { ...usageColumns(schema), app: schema.text(240), cost_nanos: schema.whole() },
    { primary: [...USAGE_KEY, 'app'], indexes: [['day']] },
  );
  if (!(await runner.hasTable('usage_totals'))) return;
  await runner.query('DELETE FROM daily_usage');
  await runner.query(
    `INSERT INTO daily_usage (${USAGE_COLUMNS}, app, cost_nanos) SELECT ${USAGE_COLUMNS}, '', charged_nanos FROM usage_totals`,
  );
  await schema.dropTables('usage_totals');
}
