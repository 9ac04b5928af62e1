import { createHash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import type { Checkpoint } from './checkpoint.js';
import { estimateBytes, fitHead, type Head } from './head.js';
import type { Recipe } from './plan.js';
import type { VectorCache } from './vector-cache.js';

const MAX_HEADS: number = 1000;
const MAX_BYTES: number = 256 * 1024 * 1024;

/** Fits each question once, however many callers ask it at the same time. */
export class HeadCache {
  private readonly heads: LRUCache<string, Head> = new LRUCache({
    max: MAX_HEADS,
    maxSize: MAX_BYTES,
    sizeCalculation: estimateBytes,
  });
  private readonly fitting: Map<string, Promise<Head>> = new Map();

  constructor(private readonly vectors: VectorCache) {}

  async headFor(recipe: Recipe, checkpoint: Checkpoint): Promise<Head> {
    const key: string = keyOf(recipe);
    // If the caller who began a fit goes away, the next one takes it over.
    while (this.fitting.has(key)) await Promise.allSettled([this.fitting.get(key)!]);
    const known: Head | undefined = this.heads.get(key);
    if (known !== undefined) return known;

    const fit: Promise<Head> = fitHead(recipe, this.vectors, checkpoint);
    this.fitting.set(key, fit);
    try {
      const head: Head = await fit;
      this.heads.set(key, head);
      return head;
    } finally {
      this.fitting.delete(key);
    }
  }
}

function keyOf({ method, features, groups }: Recipe): string {
  return createHash('sha256')
    .update(JSON.stringify([method, features, groups]))
    .digest('base64');
}
