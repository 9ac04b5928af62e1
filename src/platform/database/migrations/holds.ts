import { hash } from 'node:crypto';
import type { MigrationInterface, QueryRunner } from 'typeorm';
import { Schema } from './schema.js';

interface HeldEvent {
  readonly id: number;
  readonly namespaceId: number;
  readonly threadKey: string;
  readonly bindingId: number;
  readonly detail: string;
}

/** Each step can run again, since MySQL keeps whatever an interrupted migration had done. */
export class Holds1798000000014 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    const schema: Schema = new Schema(runner);
    await this.changeJobs(runner, schema);
    await this.createHolds(runner, schema);
    await this.changeEvents(runner, schema);
    await this.changeDeliveries(runner, schema);
    await this.knowAgentsByName(runner, schema);

    await schema.createTable(
      'sent_entries',
      {
        id: schema.id(),
        namespace_id: schema.whole(),
        digest: schema.text(22),
        needed_until: schema.time(),
        json: schema.longText(),
      },
      { indexes: [['namespace_id', 'digest'], ['needed_until']] },
    );
    await schema.addColumn('evaluations', 'history_ids', schema.nullable(schema.longText()));
  }

  /** The way back is a backup. This only lets the earlier migrations be undone. */
  async down(runner: QueryRunner): Promise<void> {
    await new Schema(runner).dropTables('sent_entries', 'holds');
  }

  private async changeJobs(runner: QueryRunner, schema: Schema): Promise<void> {
    await schema.addColumn('jobs', 'scheduled_at', schema.whole(), '0');
    await schema.addColumn('jobs', 'faults', schema.whole(), '0');
    await schema.dropColumn('jobs', 'claims');
    await schema.dropIndex('jobs', ['queue', 'ready_at', 'id', 'group_id']);
    await schema.addIndex('jobs', ['queue', 'group_id', 'ready_at']);
    await schema.addIndex('jobs', ['queue', 'holder']);
    await runner.query('UPDATE jobs SET holder = NULL');
  }

  private async createHolds(runner: QueryRunner, schema: Schema): Promise<void> {
    await schema.createTable(
      'holds',
      {
        id: schema.id(),
        namespace_id: schema.whole(),
        event_id: schema.reference('events', 'CASCADE'),
        thread_key: schema.text(64),
        binding_id: schema.nullable(schema.whole()),
        binding: schema.nullable(schema.text(120)),
        state: schema.text(12),
        reason: schema.text(20),
        message: schema.longText(),
        tries: schema.whole(),
        is_latecomer: schema.flag(),
        stale_at: schema.nullable(schema.time()),
        watchers: schema.longText(),
      },
      { indexes: [['binding_id', 'state', 'event_id'], ['namespace_id', 'event_id'], ['event_id'], ['thread_key']] },
    );
    if (!(await runner.hasColumn('events', 'held_by'))) return;

    const held: HeldEvent[] = await runner.manager.query(`
      SELECT id, namespace_id AS namespaceId, thread_key AS threadKey, held_by AS bindingId, detail FROM events
      WHERE held_by IS NOT NULL AND id NOT IN (SELECT event_id FROM holds) ORDER BY id`);
    for (const { id, namespaceId, threadKey, bindingId, detail } of held) {
      const {
        binding,
        reason,
        watchers: agents,
        authors,
      } = (JSON.parse(detail) as { hold: Record<string, unknown> }).hold;
      await runner.query(
        `INSERT INTO holds (namespace_id, event_id, thread_key, binding_id, binding, state, reason, message, tries, is_latecomer, watchers)
         VALUES (?, ?, ?, ?, ?, 'in_line', ?, 'The binding cannot run', 0, 0, ?)`,
        [namespaceId, id, threadKey, bindingId, binding, reason, JSON.stringify({ agents, authors })],
      );
    }
    await schema.dropIndex('events', ['held_by', 'id']);
    await schema.dropColumn('events', 'held_by');
  }

  private async changeEvents(runner: QueryRunner, schema: Schema): Promise<void> {
    await schema.addColumn('events', 'settled_at', schema.nullable(schema.time()));
    await schema.addColumn('events', 'edits', schema.whole(), '0');
    await schema.addColumn('events', 'conversation', schema.nullable(schema.longText()));
    await runner.query(`
      UPDATE events SET
        conversation = CASE WHEN JSON_VALID(content) THEN JSON_REMOVE(JSON_EXTRACT(content, '$.conversation'), '$.topic') END,
        settled_at = CASE WHEN status IN ('settled', 'posted', 'failed')
          THEN COALESCE((SELECT MAX(e.created_at) FROM evaluations e WHERE e.event_id = events.id), created_at) END`);
    await schema.dropIndex('events', ['created_at']);
    await schema.addIndex('events', ['settled_at']);
  }

  private async changeDeliveries(runner: QueryRunner, schema: Schema): Promise<void> {
    await schema.addColumn('deliveries', 'retries', schema.nullable(schema.longText()));
    await schema.addColumn('deliveries', 'settled_at', schema.nullable(schema.time()));
    await schema.addColumn('deliveries', 'history_after', schema.whole(), '0');
    await schema.addColumn('deliveries', 'history_limit', schema.whole(), '0');
    await schema.addColumn('deliveries', 'unseen_in', schema.nullable(schema.text(64)));
    await runner.query(`
      UPDATE deliveries SET
        history_after = event_id - 1,
        settled_at = CASE WHEN status = 'delivered' THEN COALESCE(last_attempt_at, created_at) END,
        unseen_in = CASE WHEN status <> 'delivered' AND attempts > 0 THEN conversation_key END`);
    await schema.dropColumn('deliveries', 'failing_since');
    await schema.dropIndex('deliveries', ['created_at']);
    await schema.addIndex('deliveries', ['settled_at']);
    await schema.addIndex('deliveries', ['unseen_in', 'agent', 'event_id']);
  }

  private async knowAgentsByName(runner: QueryRunner, schema: Schema): Promise<void> {
    await schema.dropColumn('events', 'agent_id');
    await schema.dropIndex('deliveries', ['agent_id', 'conversation_key', 'event_id']);
    await schema.addIndex('deliveries', ['conversation_key', 'agent', 'event_id']);

    await runner.query(`
      DELETE FROM thread_agents WHERE id NOT IN (SELECT id FROM (SELECT MAX(id) AS id FROM thread_agents GROUP BY thread_key, agent) newest)`);
    await schema.dropIndex('thread_agents', ['thread_key', 'agent_id']);
    await schema.dropColumn('thread_agents', 'agent_id');
    await schema.addIndex('thread_agents', ['thread_key', 'agent'], true);

    // A lane was the agent's id and the thread's key.
    const jobs: { id: number; lane: string; agent: string }[] = await runner.manager.query(`
      SELECT j.id, j.lane, d.agent FROM jobs j JOIN deliveries d ON d.id = j.subject_id
      WHERE j.queue = 'deliveries' AND j.lane LIKE 'agent % %'`);
    for (const { id, lane, agent } of jobs) {
      const key: string = hash('sha256', JSON.stringify([0, agent, lane.split(' ')[2]]));
      await runner.query('UPDATE jobs SET lane = ? WHERE id = ?', [`agent ${key}`, id]);
    }
    await runner.query("DELETE FROM job_lanes WHERE lane LIKE 'agent % %'");
    await this.relinkBindings(runner);
  }

  /** A binding lost its reference to an agent that was deleted and made again. */
  private async relinkBindings(runner: QueryRunner): Promise<void> {
    const bindings: { id: number; namespaceId: number; state: string }[] = await runner.manager.query(
      "SELECT id, namespace_id AS namespaceId, state FROM resources WHERE kind = 'Binding'",
    );
    for (const { id, namespaceId, state } of bindings) {
      for (const agent of (JSON.parse(state) as { agents: string[] }).agents) {
        await runner.query(
          `INSERT INTO resource_references (from_id, to_id)
           SELECT ?, a.id FROM resources a WHERE a.namespace_id = ? AND a.kind = 'Agent' AND a.name = ?
           AND NOT EXISTS (SELECT 1 FROM resource_references known WHERE known.from_id = ? AND known.to_id = a.id)`,
          [id, namespaceId, agent, id],
        );
      }
    }
  }
}
