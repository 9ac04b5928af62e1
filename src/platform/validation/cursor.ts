import type { Type } from '@nestjs/common';
import { ApiProperty } from '@nestjs/swagger';
import { type FindOperator, LessThan } from 'typeorm';
import { Id, Whole } from './fields.js';

/** Pages a list that grows at its head, newest first, at the same cost however deep the page is. */
export class CursorQuery {
  @Id({ optional: true, description: 'The `nextCursor` of the page before' }) cursor: number = Number.MAX_SAFE_INTEGER;
  @Whole({ min: 1, max: 200, optional: true }) limit: number = 50;

  get older(): FindOperator<number> {
    return LessThan(this.cursor);
  }
}

export interface CursorPage<Item> {
  readonly items: Item[];
  readonly nextCursor: string | null;
}

/** Takes up to one row more than the limit, which only says that there is another page. */
export function cursorPageOf<Row extends { id: number }>(
  rows: readonly Row[],
  { limit }: CursorQuery,
): CursorPage<Row> {
  return { items: rows.slice(0, limit), nextCursor: rows.length > limit ? String(rows[limit - 1]!.id) : null };
}

/** The OpenAPI schema of such a page of `item`. */
export function CursorPageDto<Item>(item: Type<Item>): Type<CursorPage<Item>> {
  class ItemPage implements CursorPage<Item> {
    @ApiProperty({ type: [item] }) items!: Item[];
    @ApiProperty({ type: String, nullable: true }) nextCursor!: string | null;
  }
  return Object.defineProperty(ItemPage, 'name', { value: item.name.replace(/Dto$/, 'PageDto') });
}
