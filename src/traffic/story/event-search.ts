import { setImmediate } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { In, LessThan } from 'typeorm';
import { Database } from '../../platform/database/database.js';
import type { CursorPage } from '../../platform/validation/cursor.js';
import { ResourcesService, type Scope } from '../../resources/resources.service.js';
import { EventEntity } from '../intake/event.entity.js';
import { LISTED_COLUMNS } from '../intake/events.service.js';
import type { EventSearchQuery } from './story.dto.js';

/** One request reads at most this many of the namespace's events, and its cursor goes on from there. */
const MAX_READ: number = 20_000;

/** Other requests get a turn after each batch. */
const BATCH: number = 250;

/**
 * Finds events by their text, newest first. It reads the text that history holds, so it follows edits and deletions and
 * stores nothing of its own. Letters are compared here, since SQLite knows the case of ASCII only.
 */
@Injectable()
export class EventSearch {
  constructor(
    private readonly database: Database,
    private readonly resources: ResourcesService,
  ) {}

  async find(scope: Scope, query: EventSearchQuery): Promise<CursorPage<EventEntity>> {
    const { namespace } = await this.resources.member(scope, 'read');
    const { status, connector, limit } = query;
    const wanted: string = folded(query.text.trim());
    const isMatch = (event: EventEntity): boolean =>
      (connector === undefined || event.connector === connector) && folded(event.entry?.text ?? '').includes(wanted);

    const ids: number[] = [];
    let before: number = query.cursor;
    for (let read: number = 0; read < MAX_READ; read += BATCH) {
      const batch: EventEntity[] = await this.database.read.find(EventEntity, {
        select: { id: true, connector: true, entry: true },
        where: { namespaceId: namespace.id, id: LessThan(before), ...(status && { status }) },
        order: { id: 'DESC' },
        take: BATCH,
      });
      ids.push(...batch.filter(isMatch).map(({ id }) => id));
      if (ids.length > limit) return this.pageOf(ids.slice(0, limit), ids[limit - 1]);
      if (batch.length < BATCH) return this.pageOf(ids);
      before = batch.at(-1)!.id;
      await setImmediate();
    }
    return this.pageOf(ids, before);
  }

  private async pageOf(ids: readonly number[], cursor?: number): Promise<CursorPage<EventEntity>> {
    const items: EventEntity[] = await this.database.read.find(EventEntity, {
      select: LISTED_COLUMNS,
      where: { id: In(ids) },
      order: { id: 'DESC' },
    });
    return { items, nextCursor: cursor === undefined ? null : String(cursor) };
  }
}

/** Full-width letters and digits, which Chinese keyboards type, match the plain ones. */
function folded(text: string): string {
  return text.normalize('NFKC').toLowerCase();
}
