import type { Type } from '@nestjs/common';
import { ApiProperty } from '@nestjs/swagger';
import { Whole } from './fields.js';

export class PageQuery {
  @Whole({ min: 1, max: 1_000_000, optional: true })
  page: number = 1;

  @Whole({ min: 1, max: 1000, optional: true })
  limit: number = 20;

  get offset(): number {
    return (this.page - 1) * this.limit;
  }
}

export interface Page<Item> {
  readonly total: number;
  readonly items: Item[];
}

export function pageOf<Item>(all: readonly Item[], { offset, limit }: PageQuery): Page<Item> {
  return { total: all.length, items: all.slice(offset, offset + limit) };
}

/** The OpenAPI schema of a page of `item`. */
export function PageDto<Item>(item: Type<Item>): Type<Page<Item>> {
  class ItemPage implements Page<Item> {
    @ApiProperty({ type: 'integer' }) total!: number;
    @ApiProperty({ type: [item] }) items!: Item[];
  }
  return Object.defineProperty(ItemPage, 'name', { value: item.name.replace(/Dto$/, 'PageDto') });
}
