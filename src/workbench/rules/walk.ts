import type { QuestionShape } from '../../gateway/decisions/question.js';
import { type Chain, conditionsOf, nameIn, ROOT, type Step, stepsOf, type Target } from './chain.js';
import { shapeProblems } from './condition-check.js';
import { matches, passingOptions, type UsableAnswer } from './condition.js';
import { type Results, type StepResult, type Unavailable, type UnavailableReason, usable } from './result.js';

export interface MatchedRule {
  readonly step: string;
  /** Its index in the step's list; 0 for a channel's condition. */
  readonly rule: number;
  /** For a choice, the options that reached their minimum. */
  readonly options: readonly string[];
}

export interface StepFailure {
  readonly step: string;
  readonly reason: UnavailableReason;
}

/** Where the results lead. Lists are in rule order, a further step standing in for the rule that led to it. */
export interface Walk {
  /** The reached steps that have a result, and those that have none yet. */
  readonly path: string[];
  readonly pending: string[];
  readonly matched: MatchedRule[];
  /** The targets of matched rules, other than further steps. */
  readonly targets: Target[];
  /** Whether some branch ended at a step in which nothing matched. */
  missed: boolean;
  failure?: StepFailure;
}

interface Match extends MatchedRule {
  readonly probability: number;
}

/** Which of a step's matching rules count. */
export type Following = 'every match' | 'best match';

export function walk(chain: Chain, results: Results, follows: Following): Walk {
  const steps: Map<string, Step> = stepsOf(chain);
  const found: Walk = { path: [], pending: [], matched: [], targets: [], missed: false };

  function visit(id: string): void {
    if (found.path.includes(id) || found.pending.includes(id)) return;
    const result: StepResult | undefined = results.get(id);
    (result === undefined ? found.pending : found.path).push(id);
    if (result === undefined) return;

    const step: Step = steps.get(id)!;
    const answer: UsableAnswer | Unavailable = usable(result);
    if (answer.type === 'unavailable') found.failure ??= { step: id, reason: answer.reason };
    else if (!answers(answer, id, step)) found.failure ??= { step: id, reason: 'invalid_response' };
    else follow(step, follows === 'best match' ? winner(match(id, step, answer)) : match(id, step, answer));
  }

  function follow({ rules }: Step, matched: Match[]): void {
    if (matched.length === 0) {
      if ('when' in rules && rules.onMiss !== undefined) visit(rules.onMiss);
      else found.missed = true;
    }
    for (const { step, rule, options } of matched) {
      found.matched.push({ step, rule, options });
      const next: string | undefined = 'when' in rules ? rules.onMatch : nameIn(rules.list[rule]!.then, 'step');
      if (next !== undefined) visit(next);
      else if ('list' in rules) found.targets.push(rules.list[rule]!.then);
    }
  }

  visit(ROOT);
  return found;
}

/** The agents that the matched rules name. */
export function namedAgents({ targets }: Walk): string[] {
  return targets.flatMap((target) => nameIn(target, 'agent') ?? []);
}

function match(id: string, step: Step, answer: UsableAnswer): Match[] {
  return conditionsOf(id, step).flatMap(([when], rule) => {
    if (!matches(when, answer)) return [];
    const passing: Map<string, number> = passingOptions(when, answer);
    return { step: id, rule, options: [...passing.keys()], probability: Math.max(0, ...passing.values()) };
  });
}

/** The sort is stable, so a tie goes to the earlier rule. */
function winner(matched: Match[]): Match[] {
  return matched.toSorted((one, other) => other.probability - one.probability).slice(0, 1);
}

/** A stored answer may be to an older question. Read as a miss, it would pass for "no". */
function answers(answer: UsableAnswer, id: string, step: Step): boolean {
  const shape: QuestionShape = shapeAnswered(answer);
  return conditionsOf(id, step).every((condition) => shapeProblems(condition, shape).next().done);
}

function shapeAnswered(answer: UsableAnswer): QuestionShape {
  if (answer.type === 'noul') return { type: 'noul' };
  const options: string[] = Object.keys(answer.probabilities);
  return answer.type === 'choice' ? { type: 'choice', options } : { type: 'score', levels: options.length };
}
