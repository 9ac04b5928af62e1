// Softmax regression in its dual form: it sees only the similarities between examples. A question has far fewer
// examples than n-grams, so this form is the cheaper one. The solver is stochastic dual coordinate ascent.
import type { SyncStepwise } from './stepwise.js';
import { dot, softmax } from './vectors.js';

/** The fit minimises the summed loss plus |W|² / (2 × this). */
const INVERSE_PENALTY: number = 30;
/** The fit ends when every example's probabilities are this close to what the optimum asks of them. */
const TOLERANCE: number = 0.002;
const MAX_PASSES: number = 50;
/** Bounds the largest fits, to four passes. A count, unlike a clock, gives the same model on every machine. */
const MAX_MULTIPLICATIONS: number = 4e9;
const STEP_HALVINGS: number = 12;

export interface Regression {
  /** For each class, a weight on the similarity with each example. */
  readonly weights: readonly Float32Array[];
  /** Each example's part in the mean that features are centred on. */
  readonly shares: Float32Array;
  /** Each example's similarity with that mean. */
  readonly means: Float32Array;
}

/** `labels` are class numbers from 0, none left out. Each class counts the same, however many examples it has. */
export function* fitRegression(
  similarities: readonly Float32Array[],
  labels: readonly number[],
): SyncStepwise<Regression> {
  const sizes: number[] = [];
  for (const label of labels) sizes[label] = (sizes[label] ?? 0) + 1;
  const shares: Float32Array = Float32Array.from(labels, (label) => 1 / (sizes.length * sizes[label]!));
  const means: Float32Array = Float32Array.from(similarities, (row) => dot(row, shares));
  const model: Regression = { weights: sizes.map(() => new Float32Array(labels.length)), shares, means };

  // An example's weights are its cost times (its label − these probabilities), so all weights start at zero.
  const beliefs: number[][] = labels.map((label) => sizes.map((_size, each) => Number(each === label)));
  const passes: number = Math.min(MAX_PASSES, MAX_MULTIPLICATIONS / (sizes.length * labels.length ** 2));
  for (let pass: number = 0; pass < passes; pass++) {
    let worstGap: number = 0;
    for (const example of shuffledIndexes(labels.length, pass)) {
      worstGap = Math.max(worstGap, improve(model, example, similarities[example]!, beliefs[example]!));
      yield;
    }
    if (worstGap < TOLERANCE) break;
  }
  return model;
}

/** The logit of each class, from a text's similarity with each example. */
export function predict(model: Regression, similarities: Float32Array): number[] {
  return logitsOf(model, centre(model, similarities));
}

/** Moves one example's belief towards the model's prediction, and returns how far apart they were. */
function improve(model: Regression, example: number, similarities: Float32Array, belief: number[]): number {
  const centred: Float32Array = centre(model, similarities);
  const logits: number[] = logitsOf(model, centred);
  const gaps: number[] = softmax(logits).map((probability, each) => probability - belief[each]!);
  const cost: number = INVERSE_PENALTY * model.shares.length * model.shares[example]!;
  const curvature: number = cost * centred[example]! * gaps.reduce((sum, gap) => sum + gap ** 2, 0);

  const slopeAt = (step: number): number =>
    gaps.reduce(
      (sum, gap, each) => (gap === 0 ? sum : sum + gap * (logits[each]! - Math.log(belief[each]! + step * gap))),
      -step * curvature,
    );
  const step: number = bisect(slopeAt);
  for (const [each, gap] of gaps.entries()) {
    belief[each]! += step * gap;
    model.weights[each]![example]! -= cost * step * gap;
  }
  return Math.max(...gaps.map(Math.abs));
}

/** The similarities that the features would have if their mean were subtracted. */
function centre({ shares, means }: Regression, similarities: Float32Array): Float32Array {
  const offset: number = dot(means, shares) - dot(similarities, shares);
  return similarities.map((similarity, example) => similarity - means[example]! + offset);
}

function logitsOf({ weights }: Regression, centred: Float32Array): number[] {
  return weights.map((classWeights) => dot(classWeights, centred));
}

/** Where a falling function crosses zero between 0 and 1, erring low. */
function bisect(falling: (at: number) => number): number {
  let low: number = 0;
  for (let halving: number = 1; halving <= STEP_HALVINGS; halving++) {
    if (falling(low + 2 ** -halving) > 0) low += 2 ** -halving;
  }
  return low;
}

/** Seeded, so that the same examples always give the same model. */
function shuffledIndexes(count: number, seed: number): number[] {
  let state: number = seed + 1;
  const keys: number[] = Array.from({ length: count }, () => (state = (state * 48_271) % 2_147_483_647));
  return [...keys.keys()].sort((left, right) => keys[left]! - keys[right]!);
}
