import { isJsonObject, type JsonObject } from '../../platform/json/json-text.js';
import type { Answer, ChoiceAnswer, Probabilities, ScoreAnswer } from './answer.js';
import type { QuestionShape } from './question.js';

const FLOAT_ERROR: number = 1e-9;
/** Providers round to two decimals, so two tied options can differ by this much. */
const ROUNDING_STEP: number = 0.01;

/**
 * The answer, with nothing but its known fields, or undefined if it does not answer this question. Numbers are never
 * repaired, and a score is not held to the mean of its probabilities, which providers round separately.
 */
export function checkAnswer(shape: QuestionShape, candidate: unknown): Answer | undefined {
  if (!isJsonObject(candidate)) return undefined;
  if (candidate.type === 'refusal') return { type: 'refusal' };
  if (candidate.type !== shape.type) return undefined;

  switch (shape.type) {
    case 'noul':
      return isProbability(candidate.noul) ? { type: 'noul', noul: candidate.noul } : undefined;
    case 'choice':
      return checkChoice(shape.options, candidate);
    case 'score':
      return checkScore(shape.levels, candidate);
  }
}

function checkChoice(options: readonly string[], candidate: JsonObject): ChoiceAnswer | undefined {
  const { choice } = candidate;
  const distribution: Distribution | undefined = checkDistribution(options, candidate);
  if (distribution === undefined || typeof choice !== 'string' || !options.includes(choice)) return undefined;

  const lead: number = Math.max(...Object.values(distribution.probabilities)) - distribution.probabilities[choice]!;
  return lead <= ROUNDING_STEP + FLOAT_ERROR ? { type: 'choice', choice, ...distribution } : undefined;
}

function checkScore(levels: number, candidate: JsonObject): ScoreAnswer | undefined {
  const { score } = candidate;
  const indexes: string[] = Array.from({ length: levels }, (_level, index) => String(index));
  const distribution: Distribution | undefined = checkDistribution(indexes, candidate);
  if (distribution === undefined || typeof score !== 'number') return undefined;
  return score >= 0 && score <= levels - 1 ? { type: 'score', score, ...distribution } : undefined;
}

interface Distribution {
  readonly confidence?: number;
  readonly probabilities: Probabilities;
}

function checkDistribution(outcomes: readonly string[], candidate: JsonObject): Distribution | undefined {
  const { confidence, probabilities: given } = candidate;
  if (!isJsonObject(given) || Object.keys(given).length !== outcomes.length) return undefined;

  const entries: [string, number][] = [];
  let sum: number = 0;
  for (const outcome of outcomes) {
    const probability: unknown = given[outcome];
    if (!isProbability(probability)) return undefined;
    entries.push([outcome, probability]);
    sum += probability;
  }
  if (Math.abs(sum - 1) > sumTolerance(outcomes.length)) return undefined;

  const probabilities: Probabilities = Object.fromEntries(entries);
  if (confidence === undefined) return { probabilities };
  return isProbability(confidence) ? { confidence, probabilities } : undefined;
}

/** Each rounded probability can be half a step out, so the allowance grows with their number. */
function sumTolerance(outcomes: number): number {
  return Math.min(0.1, Math.max(0.02, (ROUNDING_STEP / 2) * outcomes)) + FLOAT_ERROR;
}

function isProbability(value: unknown): value is number {
  return typeof value === 'number' && value >= 0 && value <= 1;
}
