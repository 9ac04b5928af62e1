import { Injectable } from '@nestjs/common';
import { MoreThan } from 'typeorm';
import { Database } from '../../platform/database/database.js';
import { DeliveryEntity } from '../../traffic/deliver/delivery.entity.js';
import { HoldStore } from '../../traffic/judge/holds/hold-store.js';
import type { HoldEntity } from '../../traffic/judge/holds/hold.entity.js';
import { inBatches } from '../batches.js';
import type { AgentBacklogDto, HeldMessagesDto } from './attention.dto.js';

/** A hiccup is over sooner. */
const ATTEMPTS_OF_A_FAILING_AGENT: number = 3;

/** Counts what has not got through. A backlog may be long, so it is read in batches and not grouped in one statement. */
@Injectable()
export class WaitingWork {
  constructor(
    private readonly database: Database,
    private readonly holds: HoldStore,
  ) {}

  async held(namespaceId: number): Promise<HeldMessagesDto[]> {
    const byBinding: Map<string, HeldMessagesDto> = new Map();
    for await (const batch of inBatches<HoldEntity>((last, size) =>
      this.holds.pageAfter(namespaceId, {}, last, size),
    )) {
      for (const hold of batch) {
        const binding: string = hold.binding ?? '';
        const { count = 0, forPerson = 0 } = byBinding.get(binding) ?? {};
        byBinding.set(binding, {
          binding,
          count: count + 1,
          forPerson: forPerson + Number(hold.state === 'for_person'),
        });
      }
    }
    return [...byBinding.values()];
  }

  deadLetters(namespaceId: number): Promise<AgentBacklogDto[]> {
    return this.backlogs(namespaceId, 'dead', 0);
  }

  failingAgents(namespaceId: number): Promise<AgentBacklogDto[]> {
    return this.backlogs(namespaceId, 'pending', ATTEMPTS_OF_A_FAILING_AGENT);
  }

  /** Of the agents that have failed at one of these deliveries at least so often. */
  private async backlogs(
    namespaceId: number,
    status: 'dead' | 'pending',
    failures: number,
  ): Promise<AgentBacklogDto[]> {
    const counts: Map<string, number> = new Map();
    const errors: Map<string, string> = new Map();
    const batchAfter = (last: DeliveryEntity | undefined, take: number): Promise<DeliveryEntity[]> =>
      this.database.read.find(DeliveryEntity, {
        select: { id: true, agent: true, attempts: true, lastError: true },
        where: { namespaceId, status, id: MoreThan(last?.id ?? 0) },
        order: { id: 'ASC' },
        take,
      });
    for await (const batch of inBatches(batchAfter)) {
      for (const { agent, attempts, lastError } of batch) {
        counts.set(agent, (counts.get(agent) ?? 0) + 1);
        if (lastError !== null && attempts >= failures) errors.set(agent, lastError);
      }
    }
    return [...errors].map(([agent, lastError]) => ({ agent, count: counts.get(agent)!, lastError }));
  }
}
