import { Injectable } from '@nestjs/common';
import { Database, type Transaction } from '../../platform/database/database.js';
import { findRows, insertRow, updateRow } from '../../platform/database/rows.js';
import type { RuntimeTarget } from '../../workbench/rules/chain.js';
import { type EventEntity, ThreadAgentEntity } from '../intake/event.entity.js';

/** The agents that have joined each thread. Every event reads this, which is why its SQL is written out. */
@Injectable()
export class ThreadStore {
  constructor(private readonly database: Database) {}

  /** Its owner first. */
  agentsOf(threadKey: string): Promise<ThreadAgentEntity[]> {
    return findRows(this.database.read, ThreadAgentEntity, 'thread_key = ? ORDER BY id', [threadKey]);
  }

  /** An agent keeps the runtime that it joined with, so this returns the one that holds. */
  async join(
    transaction: Transaction,
    { namespaceId, threadKey }: EventEntity,
    agent: string,
    runtime: RuntimeTarget | null,
  ): Promise<RuntimeTarget | null> {
    const activeAt: Date = new Date();
    const [joined] = await findRows(transaction, ThreadAgentEntity, 'thread_key = ? AND agent = ?', [threadKey, agent]);
    if (joined !== undefined) return (await updateRow(transaction, ThreadAgentEntity, joined, { activeAt })).runtime;
    await insertRow(transaction, ThreadAgentEntity, { namespaceId, threadKey, agent, runtime, activeAt });
    return runtime;
  }
}
