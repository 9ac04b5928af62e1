import type { MigrationInterface, QueryRunner } from 'typeorm';
import { Schema } from './schema.js';

export class Workbench1798000000004 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    const schema: Schema = new Schema(runner);
    await this.createResources(schema);
    await this.createHistory(schema);
  }

  async down(runner: QueryRunner): Promise<void> {
    await new Schema(runner).dropTables(
      'history_settings',
      'evaluation_steps',
      'evaluations',
      'decision_versions',
      'resource_references',
      'resources',
    );
  }

  private async createResources(schema: Schema): Promise<void> {
    await schema.createTable(
      'resources',
      {
        id: schema.id(),
        namespace_id: schema.reference('namespaces'),
        kind: schema.text(30),
        name: schema.text(120),
        display_name: schema.nullable(schema.text(200)),
        labels: schema.nullable(schema.longText()),
        spec: schema.longText(),
        state: schema.longText(),
        secrets: schema.longText(),
        token_hash: schema.nullable(schema.text(64)),
        revision: schema.whole(),
        saved_by_user_id: schema.reference('users'),
        created_at: schema.time(),
        updated_at: schema.time(),
      },
      { unique: [['namespace_id', 'kind', 'name'], ['token_hash']] },
    );
    await schema.createTable(
      'resource_references',
      { from_id: schema.reference('resources', 'CASCADE'), to_id: schema.reference('resources', 'CASCADE') },
      { primary: ['from_id', 'to_id'], indexes: [['to_id']] },
    );
    await schema.createTable(
      'decision_versions',
      {
        id: schema.id(),
        namespace_id: schema.reference('namespaces'),
        decision_id: schema.whole(),
        version: schema.whole(),
        question: schema.longText(),
        model: schema.longText(),
        saved_by: schema.text(50),
        created_at: schema.time(),
      },
      { unique: [['decision_id', 'version']] },
    );
  }

  private async createHistory(schema: Schema): Promise<void> {
    await schema.createTable(
      'evaluations',
      {
        id: schema.id(),
        namespace_id: schema.reference('namespaces'),
        source: schema.text(20),
        event_id: schema.nullable(schema.whole()),
        binding: schema.nullable(schema.text(120)),
        asked_by: schema.nullable(schema.text(120)),
        outcome: schema.text(20),
        reason: schema.nullable(schema.text(40)),
        title: schema.nullable(schema.text(80)),
        latency_ms: schema.whole(),
        cost_nanos: schema.nullable(schema.whole()),
        created_at: schema.time(),
        detail: schema.longText(),
        input: schema.nullable(schema.longText()),
      },
      {
        indexes: [
          ['namespace_id', 'id'],
          ['namespace_id', 'binding', 'id'],
          ['namespace_id', 'outcome', 'id'],
          ['namespace_id', 'source', 'id'],
          ['event_id'],
          ['created_at'],
        ],
      },
    );
    await schema.createTable(
      'evaluation_steps',
      {
        evaluation_id: schema.reference('evaluations', 'CASCADE'),
        position: schema.whole(),
        namespace_id: schema.whole(),
        step: schema.text(200),
        decision_id: schema.whole(),
        decision: schema.text(120),
        version: schema.nullable(schema.whole()),
        was_restricted: schema.flag(),
        catalog_id: schema.nullable(schema.text(64)),
        answered_by: schema.nullable(schema.text(128)),
        result: schema.longText(),
        note: schema.nullable(schema.longText()),
      },
      {
        primary: ['evaluation_id', 'position'],
        indexes: [
          ['namespace_id', 'decision', 'evaluation_id'],
          ['decision_id', 'evaluation_id'],
        ],
      },
    );
    await schema.createTable(
      'history_settings',
      {
        namespace_id: schema.reference('namespaces'),
        retention_days: schema.nullable(schema.whole()),
        keeps_text: schema.flag(),
      },
      { primary: ['namespace_id'] },
    );
  }
}
