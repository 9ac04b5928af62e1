import { Mutex } from 'async-mutex';
import { LRUCache } from 'lru-cache';
import type { WindowCount } from '../../../platform/redis/window-counts.js';

/** A replica draws this part of a limit at a time. What it leaves unused is all that sharing a limit can waste. */
const BATCH_SHARE: number = 1 / 1000;

interface Stock {
  left: number;
  /** Whether the window has no more to draw. */
  isSpent: boolean;
  isDrawing: boolean;
  /** When the window ends, by `performance.now()`. */
  endsAt: number;
}

/** Hands out the calls that a limit allows in a window. Most come from a stock, and cost no trip to the shared count. */
export class Permits {
  private readonly stocks: LRUCache<string, Stock> = new LRUCache({ max: 10_000 });
  private readonly spareTurns: Mutex = new Mutex();

  constructor(private readonly drawn: WindowCount) {}

  /** Takes a permit and gives 0, or gives the milliseconds until there are more. A changed limit starts afresh. */
  take(holder: string, limit: number): number | Promise<number> {
    const key: string = keyOf(holder, limit);
    let stock: Stock | undefined = this.stocks.get(key);
    if (stock === undefined) this.stocks.set(key, (stock = { left: 0, isSpent: false, isDrawing: false, endsAt: 0 }));

    const remainingMs: number = stock.endsAt - performance.now();
    if (remainingMs > 0 && stock.left > 0) {
      stock.left--;
      return 0;
    }
    if (remainingMs > 0 && stock.isSpent) return remainingMs;
    // Were each call of a burst to draw a batch, the burst would empty the window.
    return stock.isDrawing ? this.drawOne(key, limit) : this.restock(key, limit, stock);
  }

  /** For a call that was not made after all. */
  giveBack(holder: string, limit: number): void {
    const stock: Stock | undefined = this.stocks.get(keyOf(holder, limit));
    if (stock !== undefined) stock.left++;
  }

  /** Like `take`, but it gives no permit from the second half of a window's, which is kept for live work. */
  takeSpare(holder: string, limit: number): Promise<number> {
    return this.spareTurns.runExclusive(async () => {
      const key: string = keyOf(holder, limit);
      const { consumedPoints = 0, msBeforeNext = 0 } = (await this.drawn.get(key)) ?? {};
      const used: number = consumedPoints - (this.stocks.get(key)?.left ?? 0);
      return used >= Math.max(Math.floor(limit / 2), 1) && msBeforeNext > 0 ? msBeforeNext : this.take(holder, limit);
    });
  }

  private async drawOne(key: string, limit: number): Promise<number> {
    const { consumedPoints, msBeforeNext } = await this.drawn.penalty(key, 1);
    return consumedPoints <= limit ? 0 : Math.max(msBeforeNext, 1);
  }

  private async restock(key: string, limit: number, stock: Stock): Promise<number> {
    const batch: number = Math.max(Math.floor(limit * BATCH_SHARE), 1);
    stock.isDrawing = true;
    const { consumedPoints, msBeforeNext } = await this.drawn.penalty(key, batch).finally(() => {
      stock.isDrawing = false;
    });
    const granted: number = Math.min(batch, limit - (consumedPoints - batch));
    stock.left = Math.max(granted - 1, 0);
    stock.isSpent = consumedPoints >= limit;
    stock.endsAt = performance.now() + msBeforeNext;
    return granted > 0 ? 0 : Math.max(msBeforeNext, 1);
  }
}

function keyOf(holder: string, limit: number): string {
  return `${holder}:${limit}`;
}
