import type { QuestionShape, QuestionType } from '../../gateway/decisions/question.js';
import { fieldName, type FieldPath } from '../../platform/errors/invalid-input.js';
import type { Located } from './chain.js';
import { type Condition, type ScoreCondition, thresholdOf, typeOf, type YesNoCondition } from './condition.js';
import type { RuleProblem } from './problem.js';

const EXPECTED: Record<QuestionType, string> = {
  noul: 'values, because the question is yes/no',
  choice: 'thresholds, because the question is a choice',
  score: 'min and max, because the question is a score',
};

/** Numbers that would be wrong for any question. */
export function* boundProblems([when, path]: Located<Condition>): Generator<RuleProblem> {
  if ('min' in when) {
    if (when.min < 0) yield { code: 'bad_range', path: [...path, 'min'], problem: 'must be at least 0' };
    if (when.max <= when.min) yield { code: 'bad_range', path: [...path, 'max'], problem: 'must be more than min' };
    return;
  }
  const thresholds: Located<number>[] =
    'values' in when
      ? [[thresholdOf(when), [...path, 'threshold']]]
      : Object.entries(when.thresholds).map(([option, minimum]) => [minimum, [...path, 'thresholds', option]]);
  for (const [threshold, at] of thresholds) {
    if (threshold < 0 || threshold > 1) yield { code: 'bad_threshold', path: at, problem: 'must be from 0 to 1' };
  }
}

/** Ways in which a condition asks for something that this question cannot answer. */
export function* shapeProblems([when, path]: Located<Condition>, shape: QuestionShape): Generator<RuleProblem> {
  if (typeOf(when) !== shape.type) {
    yield { code: 'type_mismatch', path, problem: `must hold ${EXPECTED[shape.type]}` };
  } else if (shape.type === 'score' && 'max' in when && when.max > shape.levels - 1) {
    yield { code: 'bad_range', path: [...path, 'max'], problem: `must be at most ${shape.levels - 1}, the top level` };
  } else if (shape.type === 'choice' && 'thresholds' in when) {
    const options: Set<string> = new Set(shape.options);
    for (const option of Object.keys(when.thresholds).filter((key) => !options.has(key))) {
      yield { code: 'unknown_key', path: [...path, 'thresholds', option], problem: 'is not an option of the question' };
    }
  }
}

/** In a list, every rule can match, and each option, probability of yes or score belongs to one rule at most. */
export function* listProblems(conditions: readonly Located<Condition>[]): Generator<RuleProblem> {
  const options: Map<string, FieldPath> = new Map();
  const spans: Located<MatchedRange>[] = [];

  for (const [when, path] of conditions) {
    if (isEmpty(when)) {
      yield { code: 'empty_condition', path, problem: 'must match at least one answer' };
    } else if ('thresholds' in when) {
      for (const option of Object.keys(when.thresholds)) {
        const owner: FieldPath | undefined = options.get(option);
        if (owner === undefined) options.set(option, path);
        else yield clash('duplicate_answer', [...path, 'thresholds', option], owner);
      }
    } else {
      const span: MatchedRange = rangeOf(when);
      const rival: Located<MatchedRange> | undefined = spans.find(([earlier]) => overlap(earlier, span));
      if (rival !== undefined)
        yield clash(repeatsValue(rival[0], span) ? 'duplicate_answer' : 'overlap', path, rival[1]);
      spans.push([span, path]);
    }
  }
}

/** The scores, or the probabilities of yes, that a condition matches: `min` is inside and `max` is not. */
interface MatchedRange extends ScoreCondition {
  readonly type: QuestionType;
  readonly values: readonly boolean[];
}

function rangeOf(when: YesNoCondition | ScoreCondition): MatchedRange {
  if ('min' in when) return { type: 'score', values: [], ...when };
  const { values } = when;
  const threshold: number = thresholdOf(when);
  return {
    type: 'noul',
    values,
    min: values.includes(false) ? 0 : threshold,
    max: values.includes(true) ? Infinity : threshold,
  };
}

function isEmpty(when: Condition): boolean {
  if ('thresholds' in when) return Object.keys(when.thresholds).length === 0;
  const { min, max } = rangeOf(when);
  return min >= max;
}

function overlap(one: MatchedRange, other: MatchedRange): boolean {
  return one.type === other.type && one.min < other.max && other.min < one.max;
}

function repeatsValue(one: MatchedRange, other: MatchedRange): boolean {
  return [true, false].some((value) => one.values.includes(value) && other.values.includes(value));
}

function clash(code: 'overlap' | 'duplicate_answer', path: FieldPath, earlier: FieldPath): RuleProblem {
  const verb: string = code === 'overlap' ? 'overlaps' : 'repeats an answer of';
  return { code, path, problem: `${verb} ${fieldName(earlier)}` };
}
