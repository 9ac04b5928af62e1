import { Injectable } from '@nestjs/common';
import { Database } from '../../../platform/database/database.js';
import type { Member } from '../../../resources/resource-kind.js';
import { ResourcesService, type Scope } from '../../../resources/resources.service.js';
import type { Agent } from '../../../workbench/agents/agent.js';
import { type BulkResultDto, inBulk, requireChoice } from '../../bulk.js';
import { EventLog, type EventProgress } from '../../intake/event-log.js';
import type { EventEntity } from '../../intake/event.entity.js';
import { Committer } from '../committer.js';
import { EventLoader } from '../event-loader.js';
import type { StoredEvent } from '../loaded-event.js';
import { type Plan, type PlannedEvaluation, unjudged } from '../plan.js';
import { type MemberRelease, ReleaseService } from '../release.service.js';
import { type HoldFilter, HoldStore } from './hold-store.js';
import type { HoldSelectionDto, ReleaseHeldDto } from './hold.dto.js';
import type { HoldEntity } from './hold.entity.js';

/** Each is a load and a commit of its own, and the time is looked at between pages. */
const PAGE: number = 10;

/** What a member does about held events, one or many at a time. */
@Injectable()
export class HoldsService {
  constructor(
    private readonly database: Database,
    private readonly resources: ResourcesService,
    private readonly log: EventLog,
    private readonly holds: HoldStore,
    private readonly loader: EventLoader,
    private readonly committer: Committer,
    private readonly releases: ReleaseService,
  ) {}

  /** To the agents named, unjudged. With none named, they are judged again whatever their age. */
  async release(scope: Scope, request: ReleaseHeldDto): Promise<BulkResultDto> {
    const member: Member = await this.resources.member(scope, 'update');
    if (request.agents === undefined) {
      // Those that wait for a repair are being judged again already.
      return this.forEach(member, request, { waitsFor: 'person' }, (hold, stored) => this.judgeAgain(hold, stored));
    }
    const agents: Agent[] = await this.releases.agentsNamed(member, request.agents);
    return this.forEach(member, request, {}, async (hold, stored) => {
      const { bindings } = await this.loader.coverageOf(stored);
      const release: MemberRelease = {
        member,
        stored,
        agents,
        authors: hold.watchers.authors,
        binding: hold.binding ?? undefined,
      };
      return (
        (await this.releases.deliver(
          release,
          bindings.filter(({ id }) => id === hold.bindingId),
          hold,
        )) !== undefined
      );
    });
  }

  /** Each gets a record that says who chose that it goes to nobody. It can still be released from there. */
  async dismiss(scope: Scope, request: HoldSelectionDto): Promise<BulkResultDto> {
    const member: Member = await this.resources.member(scope, 'update');
    return this.forEach(member, request, {}, async (hold, stored) => {
      const event: StoredEvent = await this.loader.loadFor(stored, { bindings: [], wasHeld: true });
      const dismissal: PlannedEvaluation = unjudged(hold.namespaceId, 'dismissed', {
        binding: hold.binding ?? undefined,
        askedBy: member.user.userName,
      });
      const plan: Plan = { evaluations: [dismissal], holds: [] };
      return (
        (await this.database.write(
          (transaction) => this.committer.commit(transaction, event, plan, hold),
          'grouped',
        )) !== undefined
      );
    });
  }

  private forEach(
    { namespace }: Member,
    request: HoldSelectionDto,
    only: HoldFilter,
    act: (hold: HoldEntity, stored: EventEntity) => Promise<boolean>,
  ): Promise<BulkResultDto> {
    const { events, binding, waitsFor } = request;
    requireChoice(request, { events, binding, waitsFor });
    const isPossible: boolean = (only.waitsFor ?? waitsFor) === (waitsFor ?? only.waitsFor);
    return inBulk<HoldEntity>(
      async (last) =>
        isPossible ? this.holds.pageAfter(namespace.id, { events, binding, waitsFor, ...only }, last, PAGE) : [],
      async (page) => {
        let count: number = 0;
        for (const hold of page) count += Number(await act(hold, (await this.log.find(hold.eventId))!));
        return count;
      },
    );
  }

  private judgeAgain(hold: HoldEntity, stored: EventEntity): Promise<boolean> {
    return this.database.write(async (transaction) => {
      if (hold.bindingId !== null)
        return this.holds.change(transaction, hold, { state: 'in_line', tries: 0, staleAt: null });
      const progress: EventProgress = (await this.log.lock(transaction, stored.id))!;
      if (!(await this.holds.remove(transaction, hold))) return false;
      await this.log.judgeAgain(transaction, stored, {
        detail: { isDeleted: progress.detail.isDeleted },
        edits: progress.edits + 1,
      });
      return true;
    }, 'grouped');
  }
}
