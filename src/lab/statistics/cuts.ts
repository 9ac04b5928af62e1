/** One labelled row as a condition sees it. The higher its signal, the sooner it matches. */
export interface RankedRow {
  readonly signal: number;
  readonly isWanted: boolean;
}

/** What matches from `signal` upwards. */
export interface Cut {
  readonly signal: number;
  readonly matched: number;
  /** The wanted rows among them. */
  readonly hits: number;
}

/** Every cut that a threshold can make, strictest first. Tied rows fall on one side together. */
export function cutsOf(samples: readonly RankedRow[]): Cut[] {
  const descending: RankedRow[] = samples.toSorted((one, other) => other.signal - one.signal);
  const cuts: Cut[] = [];
  let hits: number = 0;
  for (const [index, { signal, isWanted }] of descending.entries()) {
    if (isWanted) hits++;
    if (descending[index + 1]?.signal !== signal) cuts.push({ signal, matched: index + 1, hits });
  }
  return cuts;
}

/** At most `limit` of the items, evenly spread, with the first and the last. */
export function thinned<Item>(items: readonly Item[], limit: number): readonly Item[] {
  if (items.length <= limit) return items;
  return Array.from({ length: limit }, (_, index) => items[Math.round((index * (items.length - 1)) / (limit - 1))]!);
}
