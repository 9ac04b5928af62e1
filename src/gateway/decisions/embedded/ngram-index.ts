import type { SyncStepwise } from './stepwise.js';

const SHORTEST: number = 3;
const LONGEST: number = 5;
const BYTES_PER_NGRAM: number = 250;
const BYTES_PER_POSTING: number = 24;

/** Characters that are about a word each. With spaces around them, one or two make an n-gram. */
const WORD_CHARACTERS: RegExp = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Extended_Pictographic}]/gu;

/** The texts that hold one n-gram, and its weight in each. */
interface Postings {
  readonly texts: number[];
  readonly weights: number[];
}

function countNgrams(text: string): Map<string, number> {
  const padded: string = ` ${text.toLowerCase().replace(WORD_CHARACTERS, ' $& ')} `.replace(/ +/g, ' ');
  const counts: Map<string, number> = new Map();
  for (let length: number = SHORTEST; length <= LONGEST; length++) {
    for (let start: number = 0; start + length <= padded.length; start++) {
      const ngram: string = padded.slice(start, start + length);
      counts.set(ngram, (counts.get(ngram) ?? 0) + 1);
    }
  }
  return counts;
}

/** Compares spelling: the cosine between TF-IDF vectors of character n-grams. */
export class NgramIndex {
  /** An estimate of the memory that it holds. */
  bytes: number = 0;

  private readonly textCounts: Map<string, number> = new Map();
  private readonly postings: Map<string, Postings> = new Map();

  private constructor(private readonly size: number) {}

  static *of(texts: readonly string[]): SyncStepwise<NgramIndex> {
    const index: NgramIndex = new NgramIndex(texts.length);
    for (const text of texts) {
      for (const ngram of countNgrams(text).keys()) index.textCounts.set(ngram, (index.textCounts.get(ngram) ?? 0) + 1);
      yield;
    }
    for (const [position, text] of texts.entries()) {
      index.add(position, text);
      yield;
    }
    return index;
  }

  /** The cosine with each indexed text. */
  similarities(text: string): Float32Array {
    const cosines: Float32Array = new Float32Array(this.size);
    for (const [ngram, weight] of this.weigh(text)) {
      const { texts, weights } = this.postings.get(ngram)!;
      for (let entry: number = 0; entry < texts.length; entry++) cosines[texts[entry]!]! += weight * weights[entry]!;
    }
    return cosines;
  }

  private add(position: number, text: string): void {
    for (const [ngram, weight] of this.weigh(text)) {
      const postings: Postings | undefined = this.postings.get(ngram);
      postings?.texts.push(position);
      postings?.weights.push(weight);
      if (postings === undefined) this.postings.set(ngram, { texts: [position], weights: [weight] });
      this.bytes += postings === undefined ? BYTES_PER_NGRAM : BYTES_PER_POSTING;
    }
  }

  /** A vector of unit length, without the n-grams that no indexed text holds. */
  private weigh(text: string): [ngram: string, weight: number][] {
    const weights: [string, number][] = [];
    for (const [ngram, count] of countNgrams(text)) {
      const holders: number | undefined = this.textCounts.get(ngram);
      if (holders === undefined) continue;
      weights.push([ngram, (1 + Math.log(count)) * (1 + Math.log((1 + this.size) / (1 + holders)))]);
    }
    const length: number = Math.sqrt(weights.reduce((sum, [, weight]) => sum + weight ** 2, 0));
    return weights.map(([ngram, weight]) => [ngram, weight / length]);
  }
}
