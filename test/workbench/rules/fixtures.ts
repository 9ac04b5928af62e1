import type { Answer } from '../../../src/gateway/decisions/answer.js';
import { InvalidInput } from '../../../src/platform/errors/invalid-input.js';
import type { StepResult } from '../../../src/workbench/rules/result.js';

export const yes = (noul: number): Answer => ({ type: 'noul', noul });

export function choice(probabilities: Record<string, number>): Answer {
  const [top] = Object.entries(probabilities).toSorted(([, one], [, other]) => other - one);
  return { type: 'choice', choice: top![0], probabilities };
}

/** On a scale from 0 to 2. */
export const score = (value: number): Answer => ({
  type: 'score',
  score: value,
  probabilities: { 0: 1 - value / 2, 1: 0, 2: value / 2 },
});

export const results = (byStep: Record<string, StepResult>) => new Map(Object.entries(byStep));

// oxlint-disable-next-line unicorn/no-thenable -- a target is data, so awaiting a rule calls nothing
export const rule = (when: unknown, then: unknown) => ({ when, then });
export const onYes = { values: [true] };
export const onNo = { values: [false] };
export const atLeast = (thresholds: Record<string, unknown>) => ({ thresholds });

export const step = (rules: unknown) => ({ decision: 'further', rules });
export const spec = (use: string, rules: unknown, steps?: unknown) => ({ use, decision: 'first', rules, steps });

/** The message that an action is refused with. */
export function refusal(action: () => unknown): string | undefined {
  try {
    action();
    return undefined;
  } catch (error) {
    if (error instanceof InvalidInput) return error.message;
    throw error;
  }
}
