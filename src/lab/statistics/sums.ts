export function sum<Item>(items: readonly Item[], valueOf: (item: Item) => number): number {
  return items.reduce((total, item) => total + valueOf(item), 0);
}

export function mean<Item>(items: readonly Item[], valueOf: (item: Item) => number): number {
  return sum(items, valueOf) / items.length;
}

/** By nearest rank, so it is always one of the values. */
export function percentile(ascending: readonly number[], share: number): number {
  return ascending[Math.max(Math.ceil(share * ascending.length) - 1, 0)]!;
}
