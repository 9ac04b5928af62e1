import { createHash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import { estimateBytes, fitHead, type Head } from './head.js';
import type { Recipe } from './plan.js';
import type { Steps } from './steps.js';
import type { VectorCache } from './vector-cache.js';

const MAX_HEADS: number = 1000;
const MAX_BYTES: number = 256 * 1024 * 1024;

interface Fit {
  readonly steps: Steps<Head>;
  askers: number;
  head?: Head;
}

/** Fits each question once, however many callers ask it at the same time. */
export class HeadCache {
  private readonly heads: LRUCache<string, Head> = new LRUCache({
    max: MAX_HEADS,
    maxSize: MAX_BYTES,
    sizeCalculation: estimateBytes,
  });
  private readonly fitting: Map<string, Fit> = new Map();

  constructor(private readonly vectors: VectorCache) {}

  /** Whichever asker has the turn takes the fit a step further, so none waits for another that is behind it. */
  async *headFor(recipe: Recipe): Steps<Head> {
    const key: string = keyOf(recipe);
    const known: Head | undefined = this.heads.get(key);
    if (known !== undefined) return known;

    const fit: Fit = this.fitting.get(key) ?? { steps: fitHead(recipe, this.vectors), askers: 0 };
    this.fitting.set(key, fit);
    fit.askers++;
    try {
      while (fit.head === undefined) {
        const step: IteratorResult<void, Head> = await fit.steps.next();
        if (step.done) this.heads.set(key, (fit.head = step.value));
        else yield;
      }
      return fit.head;
    } finally {
      if (--fit.askers === 0) this.fitting.delete(key);
    }
  }
}

function keyOf({ method, features, groups }: Recipe): string {
  return createHash('sha256')
    .update(JSON.stringify([method, features, groups]))
    .digest('base64');
}
