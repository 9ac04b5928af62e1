import { LRUCache } from 'lru-cache';
import type { Encoder } from './encoder.js';
import type { Stepwise } from './stepwise.js';

/** More than the largest request holds, so that each retry of one that timed out gets further. */
const MAX_VECTORS: number = 20_000;
/** A batch cannot be interrupted. This keeps one to about the cost of a single long text. */
const BATCH_CHARACTERS: number = 600;
const BATCH_TEXTS: number = 16;

/** The vectors of examples and descriptions, each computed once. */
export class VectorCache {
  private readonly vectors: LRUCache<string, Float32Array> = new LRUCache({ max: MAX_VECTORS });

  constructor(private readonly encoder: Encoder) {}

  async *vectorsOf(texts: readonly string[]): Stepwise<Map<string, Float32Array>> {
    const found: Map<string, Float32Array> = new Map();
    for (const batch of batchesOf(texts)) {
      yield;
      const missing: string[] = batch.filter((text) => this.vectors.get(text) === undefined);
      const encoded: Float32Array[] = missing.length === 0 ? [] : await this.encoder.encode(missing);
      for (const [index, text] of missing.entries()) this.vectors.set(text, encoded[index]!);
      for (const text of batch) found.set(text, this.vectors.get(text)!);
    }
    return found;
  }
}

/** Texts of like length go together, because the encoder pads a batch to its longest text. */
function batchesOf(texts: readonly string[]): string[][] {
  const batches: string[][] = [];
  for (const text of [...new Set(texts)].sort((left, right) => left.length - right.length)) {
    const last: string[] | undefined = batches.at(-1);
    if (last !== undefined && last.length < Math.min(BATCH_TEXTS, BATCH_CHARACTERS / text.length)) last.push(text);
    else batches.push([text]);
  }
  return batches;
}
