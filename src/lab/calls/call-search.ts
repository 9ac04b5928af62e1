import { Injectable } from '@nestjs/common';
import { IsNull, LessThan, Not, type SelectQueryBuilder } from 'typeorm';
import { CallEntity } from '../../gateway/apps/call.entity.js';
import { Database } from '../../platform/database/database.js';
import type { CursorPage } from '../../platform/validation/cursor.js';
import { letOthersRun } from '../pages.js';
import type { CallListQuery } from './call.dto.js';
import { FeedbackEntity } from './feedback.entity.js';

/** One request reads at most this many calls, so a filter that matches few costs no more as records grow. */
const MAX_READ: number = 10_000;
const READ_AT_ONCE: number = 1000;

export interface CallFilter extends Omit<CallListQuery, 'app' | 'question' | 'older'> {
  readonly namespaceId: number;
  readonly appId?: number;
  readonly wording?: string;
  /** Leaves out the calls of every other decision. */
  readonly decisionIds?: readonly number[];
}

/** Finds calls, newest first. The App and feedback have indexes. The other filters are tried on those calls in turn. */
@Injectable()
export class CallSearch {
  constructor(private readonly database: Database) {}

  /** The page may be short, or empty, and still have a cursor to go on from. */
  async page(filter: CallFilter): Promise<CursorPage<CallEntity>> {
    const { limit } = filter;
    const items: CallEntity[] = [];
    let before: number = filter.cursor;
    // With no further filter, the first read fills the page.
    for (let read: number = 0, size: number = limit + 1; read < MAX_READ; read += size, size = READ_AT_ONCE) {
      const ids: number[] = await this.candidates(filter, before, size);
      const matching: CallEntity[] =
        ids.length === 0 ? [] : await this.matchingAmong(ids, filter, limit + 1 - items.length);
      items.push(...matching);
      if (items.length > limit) return { items: items.slice(0, limit), nextCursor: String(items[limit - 1]!.id) };
      if (ids.length < size) return { items, nextCursor: null };
      before = ids.at(-1)!;
      await letOthersRun();
    }
    return { items, nextCursor: String(before) };
  }

  private async candidates(filter: CallFilter, before: number, size: number): Promise<number[]> {
    const { namespaceId, appId, feedback } = filter;
    const { read } = this.database;
    const query: SelectQueryBuilder<object> = feedback
      ? read
          .createQueryBuilder(FeedbackEntity, 'f')
          .select('f.callId', 'id')
          .distinct()
          .where({ namespaceId, callId: LessThan(before), ...(feedback === 'mistake' && { isMistake: true }) })
      : read
          .createQueryBuilder(CallEntity, 'c')
          .select('c.id', 'id')
          .where({ ...(appId === undefined ? { namespaceId } : { appId }), id: LessThan(before) });
    return (await query.orderBy('id', 'DESC').limit(size).getRawMany<{ id: number }>()).map(({ id }) => id);
  }

  private matchingAmong(ids: readonly number[], filter: CallFilter, take: number): Promise<CallEntity[]> {
    const { appId, model, wording, failed, error, hasText, metadata, feedback, decisionIds } = filter;
    const query: SelectQueryBuilder<CallEntity> = this.database.read
      .createQueryBuilder(CallEntity, 'c')
      .where('c.id IN (:...ids)', { ids });
    if (feedback && appId !== undefined) query.andWhere('c.appId + 0 = :appId', { appId });
    if (model !== undefined) query.andWhere('LOWER(c.modelName) = LOWER(:model)', { model });
    if (wording !== undefined) query.andWhere(ASKED_WORDING, { wording: markOf(wording) });
    if (decisionIds !== undefined)
      query.andWhere('COALESCE(c.decisionId, 0) IN (:...decisionIds)', { decisionIds: [0, ...decisionIds] });
    if (failed !== undefined) query.andWhere({ error: failed ? Not(IsNull()) : IsNull() });
    if (error !== undefined) query.andWhere({ error });
    if (hasText !== undefined) query.andWhere({ hasText });
    if (metadata !== undefined) query.andWhere(HAS_MEMBER, membersFor(metadata));
    return query.orderBy('c.id', 'DESC').limit(take).getMany();
  }
}

/** SQL for a call `c` that asked a question directly. Its parameter is a `markOf`. */
export const ASKED_WORDING: string = 'c.decisionId IS NULL AND INSTR(c.answers, :wording) > 0';

export function markOf(wording: string): string {
  return `,"${wording}",`;
}

/** Stored metadata is flat and has no spaces, so a member is found by its text. */
const HAS_MEMBER: string =
  '(INSTR(c.metadata, :text) > 0 OR INSTR(c.metadata, :inner) > 0 OR INSTR(c.metadata, :last) > 0)';

/** The value may have been sent as text, or as a number or a flag. */
function membersFor(pair: string): Record<string, string> {
  const [key, value] = [JSON.stringify(pair.slice(0, pair.indexOf('='))), pair.slice(pair.indexOf('=') + 1)];
  return { text: `${key}:${JSON.stringify(value)}`, inner: `${key}:${value},`, last: `${key}:${value}}` };
}
