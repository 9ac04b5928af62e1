/** The places for one queue's jobs, and who has them. */
export interface Room {
  readonly places: number;
  readonly placesInGroup: number;
  readonly taken: ReadonlyMap<number, number>;
}

/**
 * How many jobs each waiting group may start. Places go round one at a time, and a group gets one only while it has
 * fewer than are free. So groups whose jobs hang never fill the room, and a newcomer starts at once.
 */
export function shareOut(waiting: readonly number[], { places, placesInGroup, taken }: Room): Map<number, number> {
  let free: number = places - [...taken.values()].reduce((sum, count) => sum + count, 0);
  const shares: Map<number, number> = new Map();
  for (let level: number = 0; level < Math.min(placesInGroup, free); level++) {
    for (const group of waiting) {
      if ((taken.get(group) ?? 0) > level || level >= free) continue;
      shares.set(group, (shares.get(group) ?? 0) + 1);
      free--;
    }
  }
  return shares;
}
