import { ApiProperty } from '@nestjs/swagger';
import { InvalidInput } from '../platform/errors/invalid-input.js';
import { Flag } from '../platform/validation/fields.js';

/** A request works for about this long, and then says how much is left. */
const BUDGET_MS: number = 10_000;

export class SelectionDto {
  @Flag({ optional: true, description: 'Needed if no other field narrows the choice' }) all: boolean = false;
}

export class BulkResultDto {
  @ApiProperty({ description: 'How many this request dealt with' }) count!: number;
  @ApiProperty({ description: 'Whether there may be more, for which the same request is sent again' })
  hasMore!: boolean;
}

/** An empty body must not act on everything by accident. */
export function requireChoice({ all }: SelectionDto, filters: Readonly<Record<string, unknown>>): void {
  if (all || Object.values(filters).some((filter) => filter !== undefined)) return;
  throw InvalidInput.at([], `must give ${Object.keys(filters).join(', ')} or all: true`);
}

/** Works through rows in order, a page at a time. `act` says how many of a page it dealt with. */
export async function inBulk<Row>(
  pageAfter: (last: Row | undefined) => Promise<Row[]>,
  act: (page: Row[]) => Promise<number>,
): Promise<BulkResultDto> {
  const endsAt: number = performance.now() + BUDGET_MS;
  let count: number = 0;
  for (let page: Row[] = await pageAfter(undefined); page.length > 0; page = await pageAfter(page.at(-1))) {
    if (performance.now() > endsAt) return { count, hasMore: true };
    count += await act(page);
  }
  return { count, hasMore: false };
}
