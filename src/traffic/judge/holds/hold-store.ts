import { Injectable } from '@nestjs/common';
import { type FindOptionsOrder, In, LessThanOrEqual, Not, type SelectQueryBuilder } from 'typeorm';
import { Database, type Reader, type Transaction } from '../../../platform/database/database.js';
import { findRows, insertRow } from '../../../platform/database/rows.js';
import { Extends } from '../../../platform/extensions.js';
import { JobQueue } from '../../../platform/queue/job-queue.js';
import type { NewJob } from '../../../platform/queue/job.entity.js';
import type { CursorQuery } from '../../../platform/validation/cursor.js';
import { HELD_COUNTER, type HeldCount, type HeldCounter } from '../../../workbench/bindings/binding-statuses.js';
import type { EventEntity } from '../../intake/event.entity.js';
import type { HeldAhead } from '../loaded-event.js';
import type { PlannedHold } from '../plan.js';
import { mayPass } from './hold-reason.js';
import type { WaitsFor } from './hold.dto.js';
import { HELD_QUEUE, HoldEntity, type HoldState, SET_ASIDE_QUEUE } from './hold.entity.js';

/** After this, an answer would come to a conversation that has moved on. */
const CHAT_STALE_MS: number = 24 * 60 * 60_000;

/** A new hold is first looked at again after this long. */
export const FIRST_RECHECK_MS: number = 250;

export interface HoldFilter {
  readonly events?: readonly number[];
  readonly binding?: string;
  readonly waitsFor?: WaitsFor;
}

type HoldChanges = Partial<Pick<HoldEntity, 'state' | 'reason' | 'message' | 'tries' | 'staleAt'>>;

const IN_ORDER: FindOptionsOrder<HoldEntity> = { eventId: 'ASC', id: 'ASC' };

/** The holds, and the jobs that look at them again. */
@Injectable()
@Extends(HELD_COUNTER)
export class HoldStore implements HeldCounter {
  constructor(
    private readonly database: Database,
    private readonly jobs: JobQueue,
  ) {}

  async add(
    transaction: Transaction,
    event: EventEntity,
    { evaluation: _evaluation, isLatecomer = false, ...planned }: PlannedHold,
  ): Promise<void> {
    const { id: eventId, namespaceId, threadKey, content, createdAt } = event;
    const staleAt: Date | null = content.repository ? null : new Date(createdAt.getTime() + CHAT_STALE_MS);
    await this.schedule(
      transaction,
      await insertRow(transaction, HoldEntity, {
        ...planned,
        namespaceId,
        eventId,
        threadKey,
        tries: 0,
        isLatecomer,
        staleAt,
      }),
    );
  }

  /** False if somebody else has changed its state, or removed it. */
  async change(transaction: Transaction, hold: HoldEntity, changes: HoldChanges): Promise<boolean> {
    const { affected } = await transaction.update(HoldEntity, { id: hold.id, state: hold.state }, changes);
    if (affected === 1 && changes.state !== undefined) await this.schedule(transaction, { ...hold, ...changes });
    return affected === 1;
  }

  /** Whoever removes a hold deals with its event, so that happens once. */
  async remove(transaction: Transaction, { id }: HoldEntity): Promise<boolean> {
    return (await transaction.delete(HoldEntity, id)).affected === 1;
  }

  /** Leaves a binding's stale chat messages to a person. */
  async expire(bindingId: number): Promise<void> {
    await this.database.write((transaction) =>
      transaction.update(
        HoldEntity,
        { bindingId, state: Not('for_person'), staleAt: LessThanOrEqual(new Date()) },
        { state: 'for_person' },
      ),
    );
  }

  async find(id: number): Promise<HoldEntity | undefined> {
    return (await this.database.read.findOneBy(HoldEntity, { id })) ?? undefined;
  }

  holds(reader: Reader, eventId: number): Promise<boolean> {
    return reader.existsBy(HoldEntity, { eventId });
  }

  ofEvents(eventIds: readonly number[]): Promise<HoldEntity[]> {
    return this.database.read.find(HoldEntity, { where: { eventId: In(eventIds) }, order: IN_ORDER });
  }

  frontOfLine(bindingId: number, take: number): Promise<HoldEntity[]> {
    return this.database.read.find(HoldEntity, { where: { bindingId, state: 'in_line' }, order: IN_ORDER, take });
  }

  /** Of the newest in the line that are not in this one's thread, the one that has been tried least. */
  async leastTriedBehind({ bindingId, threadKey }: HoldEntity): Promise<HoldEntity | undefined> {
    const newest: HoldEntity[] = await this.database.read.find(HoldEntity, {
      where: { bindingId: bindingId!, state: 'in_line', threadKey: Not(threadKey) },
      order: { eventId: 'DESC' },
      take: 100,
    });
    return newest.sort((one, other) => one.tries - other.tries)[0];
  }

  /** The head of each of these bindings' lines. Written out, since every event makes the first read. */
  async aheadOf({ threadKey }: EventEntity, bindingIds: readonly number[]): Promise<Map<number, HeldAhead>> {
    const ahead: Map<number, HeldAhead> = new Map();
    for (const bindingId of bindingIds) {
      const [head] = await findRows(
        this.database.read,
        HoldEntity,
        "binding_id = ? AND state = 'in_line' ORDER BY event_id LIMIT 1",
        [bindingId],
      );
      if (head === undefined) continue;
      const isInThread: boolean = await this.database.read.existsBy(HoldEntity, {
        threadKey,
        bindingId,
        state: 'in_line',
      });
      const { reason, message, tries, isLatecomer } = head;
      if (isInThread || !isLatecomer || tries > 0)
        ahead.set(bindingId, { reason, message, isInThread, isMoving: tries === 0 });
    }
    return ahead;
  }

  /** A page of those that match, in their events' order. */
  pageAfter(
    namespaceId: number,
    filter: HoldFilter,
    last: HoldEntity | undefined,
    take: number,
  ): Promise<HoldEntity[]> {
    const query: SelectQueryBuilder<HoldEntity> = this.matching(namespaceId, filter);
    if (last !== undefined)
      query.andWhere('hold.eventId >= :eventId AND (hold.eventId > :eventId OR hold.id > :id)', {
        eventId: last.eventId,
        id: last.id,
      });
    return query.orderBy('hold.eventId').addOrderBy('hold.id').limit(take).getMany();
  }

  /** The ids for a page of the events' list, and one more. */
  async newestEvents(namespaceId: number, filter: HoldFilter, { older, limit }: CursorQuery): Promise<number[]> {
    const rows: { id: number }[] = await this.matching(namespaceId, filter)
      .andWhere({ eventId: older })
      .select('hold.eventId', 'id')
      .distinct()
      .orderBy('hold.eventId', 'DESC')
      .limit(limit + 1)
      .getRawMany();
    return rows.map(({ id }) => id);
  }

  async heldBy(bindingIds: readonly number[]): Promise<Map<number, HeldCount>> {
    const groups: { bindingId: number; state: HoldState; count: number; firstId: number }[] = await this.database.read
      .createQueryBuilder(HoldEntity, 'hold')
      .select(['hold.bindingId AS bindingId', 'hold.state AS state', 'COUNT(*) AS count', 'MIN(hold.id) AS firstId'])
      .where({ bindingId: In(bindingIds) })
      .groupBy('hold.bindingId')
      .addGroupBy('hold.state')
      .getRawMany();
    const waiting: number[] = groups.filter(({ state }) => state !== 'for_person').map(({ firstId }) => firstId);
    const failing: HoldEntity[] =
      waiting.length === 0 ? [] : (await this.database.read.findBy(HoldEntity, { id: In(waiting) })).filter(mayPass);

    const counts: Map<number, HeldCount> = new Map();
    for (const { bindingId, state, count } of groups) {
      const { heldEvents = 0, heldForPerson = 0 } = counts.get(bindingId) ?? {};
      const cause: string | undefined = failing.find((hold) => hold.bindingId === bindingId)?.message;
      counts.set(bindingId, {
        heldEvents: heldEvents + count,
        heldForPerson: state === 'for_person' ? count : heldForPerson,
        cause: cause && `Events are held, and asked about again: ${cause}`,
      });
    }
    return counts;
  }

  async schedule(
    transaction: Transaction,
    { id, namespaceId, bindingId, state }: Pick<HoldEntity, 'id' | 'namespaceId' | 'bindingId' | 'state'>,
  ): Promise<void> {
    const job: Pick<NewJob, 'groupId' | 'afterMs'> = { groupId: namespaceId, afterMs: FIRST_RECHECK_MS };
    if (state === 'set_aside') await this.jobs.add(transaction, { ...job, queue: SET_ASIDE_QUEUE, subjectId: id });
    if (state === 'in_line')
      await this.jobs.add(transaction, {
        ...job,
        queue: HELD_QUEUE,
        subjectId: bindingId!,
        lane: `held by ${bindingId}`,
        coalesces: true,
      });
  }

  private matching(namespaceId: number, { events, binding, waitsFor }: HoldFilter): SelectQueryBuilder<HoldEntity> {
    return this.database.read.createQueryBuilder(HoldEntity, 'hold').where({
      namespaceId,
      ...(events && { eventId: In(events) }),
      ...(binding && { binding }),
      ...(waitsFor && { state: waitsFor === 'person' ? 'for_person' : Not('for_person') }),
    });
  }
}
