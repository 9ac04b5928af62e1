/** Takes four terms a step, because fitting spends most of its time here. */
export function dot(left: Float32Array, right: Float32Array): number {
  const { length } = left;
  let sum: number = 0;
  let at: number = 0;
  for (; at + 4 <= length; at += 4) {
    sum += left[at]! * right[at]! + left[at + 1]! * right[at + 1]!;
    sum += left[at + 2]! * right[at + 2]! + left[at + 3]! * right[at + 3]!;
  }
  for (; at < length; at++) sum += left[at]! * right[at]!;
  return sum;
}

export function softmax(logits: readonly number[]): number[] {
  const highest: number = Math.max(...logits);
  const weights: number[] = logits.map((logit) => Math.exp(logit - highest));
  const total: number = weights.reduce((sum, weight) => sum + weight, 0);
  return weights.map((weight) => weight / total);
}
