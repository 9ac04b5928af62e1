import { createHash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import { estimateBytes, fitHead, type Head } from './head.js';
import type { HeadRecipe } from './approach.js';
import type { Stepwise } from './stepwise.js';
import type { VectorCache } from './vector-cache.js';

const MAX_HEADS: number = 1000;
const MAX_BYTES: number = 256 * 1024 * 1024;

interface HeadInTraining {
  readonly steps: Stepwise<Head>;
  requests: number;
  head?: Head;
}

/** Fits each question once, however many callers ask it at the same time. */
export class HeadCache {
  private readonly heads: LRUCache<string, Head> = new LRUCache({
    max: MAX_HEADS,
    maxSize: MAX_BYTES,
    sizeCalculation: estimateBytes,
  });
  private readonly fitting: Map<string, HeadInTraining> = new Map();

  constructor(private readonly vectors: VectorCache) {}

  /** Each request that needs the head trains it in its own turns, so an event never waits for an experiment's. */
  async *headFor(recipe: HeadRecipe): Stepwise<Head> {
    const key: string = keyOf(recipe);
    const known: Head | undefined = this.heads.get(key);
    if (known !== undefined) return known;

    const fit: HeadInTraining = this.fitting.get(key) ?? { steps: fitHead(recipe, this.vectors), requests: 0 };
    this.fitting.set(key, fit);
    fit.requests++;
    try {
      while (fit.head === undefined) {
        const step: IteratorResult<void, Head> = await fit.steps.next();
        if (step.done) this.heads.set(key, (fit.head = step.value));
        else yield;
      }
      return fit.head;
    } finally {
      if (--fit.requests === 0) this.fitting.delete(key);
    }
  }
}

function keyOf({ method, features, groups }: HeadRecipe): string {
  return createHash('sha256')
    .update(JSON.stringify([method, features, groups]))
    .digest('base64');
}
