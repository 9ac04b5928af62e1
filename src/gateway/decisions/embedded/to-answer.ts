import type { Answer, Probabilities } from '../answer.js';
import type { EmbeddedQuestion } from './messages.js';

/** `distribution` holds a probability for each of the question's categories, in order. */
export function toAnswer({ type, categories }: EmbeddedQuestion, distribution: readonly number[]): Answer {
  if (type === 'noul') return { type, noul: round(distribution[0]!) };

  const mode: number = distribution.indexOf(Math.max(...distribution));
  const probabilities: Probabilities = Object.fromEntries(
    categories.map(({ name }, index) => [name, round(distribution[index]!)]),
  );
  if (type === 'choice') {
    return { type, choice: categories[mode]!.name, confidence: choiceConfidence(distribution, mode), probabilities };
  }
  const score: number = round(meanDistance(distribution, 0));
  return { type, score, confidence: scoreConfidence(distribution, mode), probabilities };
}

// Both measures are the hosted models' own: 0 for an even spread, 1 for certainty.

function choiceConfidence(distribution: readonly number[], mode: number): number {
  const options: number = distribution.length;
  return options === 1 ? 1 : round(Math.max(0, (options * distribution[mode]! - 1) / (options - 1)));
}

function scoreConfidence(distribution: readonly number[], mode: number): number {
  const levels: number = distribution.length;
  return round(Math.max(0, 1 - (levels * meanDistance(distribution, mode)) / Math.floor(levels ** 2 / 4)));
}

function meanDistance(distribution: readonly number[], from: number): number {
  return distribution.reduce((sum, probability, level) => sum + probability * Math.abs(level - from), 0);
}

function round(value: number): number {
  return Math.round(value * 10_000) / 10_000;
}
