/** `caller` is a request with somebody waiting for its reply. The other two are stored work. */
export type Priority = 'event' | 'caller' | 'experiment';

export interface Requester {
  readonly priority: Priority;
  /** On whose behalf it waits. A user's direct calls are in their own namespace. */
  readonly namespaceId: number;
}

/** One turn in so many goes to the priority after the highest that is waiting, so that a backlog starves nobody. */
const ROUND: number = 4;

/**
 * Says who is next. Events go before callers, and callers before experiments, which never pass an event. Within a
 * priority namespaces take turns, and a namespace's own requesters go in the order that they came.
 */
export class Turns<Item extends Requester> {
  private readonly lines: Record<Priority, Map<number, Set<Item>>> = {
    event: new Map(),
    caller: new Map(),
    experiment: new Map(),
  };
  private given: number = 0;

  add(item: Item): void {
    const lines: Map<number, Set<Item>> = this.lines[item.priority];
    lines.set(item.namespaceId, (lines.get(item.namespaceId) ?? new Set<Item>()).add(item));
  }

  delete(item: Item): void {
    const lines: Map<number, Set<Item>> = this.lines[item.priority];
    const line: Set<Item> | undefined = lines.get(item.namespaceId);
    if (line?.delete(item) && line.size === 0) lines.delete(item.namespaceId);
  }

  /** Takes out the next that `canGo`, and sends its namespace to the back. */
  next(canGo: (item: Item) => boolean = () => true): Item | undefined {
    for (const priority of this.order()) {
      const lines: Map<number, Set<Item>> = this.lines[priority];
      for (const [namespaceId, line] of lines) {
        for (const item of line) {
          if (!canGo(item)) continue;
          line.delete(item);
          lines.delete(namespaceId);
          if (line.size > 0) lines.set(namespaceId, line);
          this.given++;
          return item;
        }
      }
    }
    return undefined;
  }

  private order(): Priority[] {
    if (this.given % ROUND < ROUND - 1) return ['event', 'caller', 'experiment'];
    return this.lines.event.size > 0 ? ['caller', 'event', 'experiment'] : ['experiment', 'caller'];
  }
}
