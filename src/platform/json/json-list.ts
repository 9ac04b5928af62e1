import { setImmediate } from 'node:timers/promises';
import { JsonText } from './json-text.js';

const ITEMS_IN_A_TURN: number = 500;

/** Each item's DTO as JSON, for a long list that is not paged. Other requests are served while it is written. */
export async function jsonListOf<Item>(
  items: readonly Item[],
  toDto: (item: Item, index: number) => object,
): Promise<JsonText[]> {
  const texts: JsonText[] = [];
  for (const [index, item] of items.entries()) {
    if (index > 0 && index % ITEMS_IN_A_TURN === 0) await setImmediate();
    texts.push(JsonText.ofPlain(toDto(item, index)));
  }
  return texts;
}
