import { NgramIndex } from './ngram-index.js';
import { ENOUGH_EXAMPLES, type HeadRecipe } from './approach.js';
import { fitRegression, predict, type Regression } from './regression.js';
import type { Stepwise } from './stepwise.js';
import { isEncodable } from './text.js';
import type { VectorCache } from './vector-cache.js';
import { dot, softmax } from './vectors.js';

/** Turns a difference in cosine into a difference in log-odds, where no examples can. */
const TEMPERATURE: number = 0.05;

export interface EncodedText {
  readonly text: string;
  /** Absent when the encoder cannot read the text, or is not used. */
  readonly vector?: Float32Array;
}

/** All that has been learned about one question. */
export interface Head {
  readonly samples: readonly EncodedText[];
  readonly spelling: NgramIndex | undefined;
  readonly regression?: Regression;
  readonly temperature: number;
  /** Taken from each category's logit. */
  readonly logitOffsets: readonly number[];
}

export async function* fitHead(recipe: HeadRecipe, cache: VectorCache): Stepwise<Head> {
  const { method, features, groups } = recipe;
  const texts: string[] = groups.flat();
  const encodable: string[] = features === 'spelling' ? [] : texts.filter(isEncodable);
  const vectors: Map<string, Float32Array> = yield* cache.vectorsOf(encodable);
  const head: Head = {
    samples: texts.map((text) => ({ text, vector: vectors.get(text) })),
    spelling: features === 'meaning' ? undefined : yield* NgramIndex.of(texts),
    // With both features, a similarity is the sum of two cosines.
    temperature: features === 'both' ? 2 * TEMPERATURE : TEMPERATURE,
    // A new text is more like the mean of many texts than like any one, so a category with few would seldom win.
    logitOffsets: groups.map((group) => Math.log(Math.min(group.length, ENOUGH_EXAMPLES))),
  };
  if (method === 'similarity only') return head;

  const similarities: Float32Array[] = [];
  for (const sample of head.samples) {
    similarities.push(compare(head, sample));
    yield;
  }
  const labels: number[] = groups.flatMap((group, label) => group.map(() => label));
  return { ...head, regression: yield* fitRegression(similarities, labels) };
}

/** The probability of each category, or undefined if the text has nothing in common with any of them. */
export function classify(head: Head, sample: EncodedText): number[] | undefined {
  const similarities: Float32Array = compare(head, sample);
  if (similarities.every((similarity) => similarity === 0)) return undefined;
  const logits: number[] =
    head.regression === undefined
      ? Array.from(similarities, (similarity) => similarity / head.temperature)
      : predict(head.regression, similarities);
  return softmax(logits.map((logit, category) => logit - head.logitOffsets[category]!));
}

export function estimateBytes({ samples, spelling, regression }: Head): number {
  const weightBytes: number = (regression?.weights.length ?? 0) * Float32Array.BYTES_PER_ELEMENT;
  return samples.reduce(
    (sum, { text, vector }) => sum + 2 * text.length + (vector?.byteLength ?? 0) + weightBytes,
    spelling?.bytes ?? 0,
  );
}

/** The dot product with each of the head's samples, as if meaning and spelling were joined into one vector. */
function compare({ samples, spelling }: Head, { text, vector }: EncodedText): Float32Array {
  const similarities: Float32Array = spelling?.similarities(text) ?? new Float32Array(samples.length);
  for (const [index, other] of samples.entries()) {
    if (vector !== undefined && other.vector !== undefined) similarities[index]! += dot(vector, other.vector);
  }
  return similarities;
}
