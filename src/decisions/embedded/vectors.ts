export function dot(left: Float32Array, right: Float32Array): number {
  let sum: number = 0;
  for (let index: number = 0; index < left.length; index++) sum += left[index]! * right[index]!;
  return sum;
}

export function softmax(logits: readonly number[]): number[] {
  const highest: number = Math.max(...logits);
  const weights: number[] = logits.map((logit) => Math.exp(logit - highest));
  const total: number = weights.reduce((sum, weight) => sum + weight, 0);
  return weights.map((weight) => weight / total);
}
