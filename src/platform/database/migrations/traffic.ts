import type { MigrationInterface, QueryRunner } from 'typeorm';
import { Schema } from './schema.js';

export class Traffic1798000000006 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    const schema: Schema = new Schema(runner);
    await this.createQueue(schema);
    await this.createEvents(schema);
    await this.createDeliveries(schema);
    await this.createHooks(schema);
  }

  async down(runner: QueryRunner): Promise<void> {
    await new Schema(runner).dropTables(
      'hooks',
      'deliveries',
      'thread_agents',
      'events',
      'binding_places',
      'job_lanes',
      'jobs',
    );
  }

  private async createQueue(schema: Schema): Promise<void> {
    await schema.createTable(
      'jobs',
      {
        id: schema.id(),
        queue: schema.text(30),
        subject_id: schema.whole(),
        group_id: schema.whole(),
        lane: schema.nullable(schema.text(120)),
        ready_at: schema.nullable(schema.whole()),
        claims: schema.whole(),
        holder: schema.nullable(schema.text(36)),
      },
      {
        indexes: [
          ['queue', 'ready_at', 'id', 'group_id'],
          ['lane', 'id'],
        ],
      },
    );
    await schema.createTable('job_lanes', { lane: schema.text(120) }, { primary: ['lane'] });
  }

  private async createEvents(schema: Schema): Promise<void> {
    await schema.createTable(
      'binding_places',
      { namespace_id: schema.whole(), place: schema.text(400), binding_id: schema.reference('resources', 'CASCADE') },
      { primary: ['namespace_id', 'place', 'binding_id'], indexes: [['binding_id']] },
    );
    await schema.createTable(
      'events',
      {
        id: schema.id(),
        namespace_id: schema.whole(),
        connector_id: schema.whole(),
        connector: schema.text(120),
        identity: schema.text(64),
        conversation_key: schema.text(64),
        thread_key: schema.text(64),
        status: schema.text(10),
        held_by: schema.nullable(schema.whole()),
        reply_to: schema.nullable(schema.whole()),
        reply_key: schema.nullable(schema.text(64)),
        agent_id: schema.nullable(schema.whole()),
        created_at: schema.time(),
        detail: schema.longText(),
        entry: schema.nullable(schema.longText()),
        content: schema.nullable(schema.longText()),
      },
      {
        unique: [['identity'], ['reply_key']],
        indexes: [
          ['conversation_key', 'id'],
          ['namespace_id', 'id'],
          ['namespace_id', 'status', 'id'],
          ['connector_id', 'id'],
          ['held_by', 'id'],
          ['reply_to'],
          ['created_at'],
        ],
      },
    );
    await schema.createTable(
      'thread_agents',
      {
        id: schema.id(),
        namespace_id: schema.whole(),
        thread_key: schema.text(64),
        agent_id: schema.whole(),
        agent: schema.text(120),
        runtime: schema.nullable(schema.longText()),
        active_at: schema.time(),
      },
      { unique: [['thread_key', 'agent_id']], indexes: [['active_at']] },
    );
  }

  private async createHooks(schema: Schema): Promise<void> {
    await schema.createTable(
      'hooks',
      {
        connector_id: schema.reference('resources', 'CASCADE'),
        public_id: schema.text(32),
        last_refusal: schema.nullable(schema.longText()),
        last_ignored: schema.nullable(schema.longText()),
      },
      { primary: ['connector_id'], unique: [['public_id']] },
    );
  }

  private async createDeliveries(schema: Schema): Promise<void> {
    await schema.createTable(
      'deliveries',
      {
        id: schema.id(),
        namespace_id: schema.whole(),
        public_id: schema.text(40),
        agent_id: schema.whole(),
        agent: schema.text(120),
        event_id: schema.whole(),
        evaluation_id: schema.whole(),
        conversation_key: schema.text(64),
        is_from_stranger: schema.flag(),
        status: schema.text(10),
        attempts: schema.whole(),
        failing_since: schema.nullable(schema.time()),
        last_attempt_at: schema.nullable(schema.time()),
        next_attempt_at: schema.nullable(schema.time()),
        last_error: schema.nullable(schema.text(300)),
        created_at: schema.time(),
        payload: schema.nullable(schema.longText()),
      },
      {
        unique: [['public_id'], ['event_id', 'agent_id']],
        indexes: [
          ['agent_id', 'conversation_key', 'event_id'],
          ['namespace_id', 'id'],
          ['namespace_id', 'status', 'id'],
          ['namespace_id', 'agent', 'id'],
          ['evaluation_id'],
          ['created_at'],
        ],
      },
    );
  }
}
