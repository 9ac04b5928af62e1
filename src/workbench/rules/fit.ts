import type { QuestionShape } from '../../gateway/decisions/question.js';
import { type Chain, conditionsOf, pathOf, referencesOf, type Step, stepsOf } from './chain.js';
import { shapeProblems } from './condition-check.js';
import type { ProblemCode, RuleProblem } from './problem.js';

/** The shape of each step's question, by step id. */
export type Shapes = ReadonlyMap<string, QuestionShape>;

/** Why a chain cannot be saved against these questions. */
export function fitProblems(chain: Chain, shapes: Shapes): RuleProblem[] {
  return reviewProblems(chain, shapes, shapes);
}

/** Why a saved chain needs review, now that its decisions may have been edited. None means that it can run. */
export function reviewProblems(chain: Chain, saved: Shapes, current: Shapes): RuleProblem[] {
  return [...stepsOf(chain)].flatMap(([id, step]) => stepProblems(id, step, saved.get(id), current.get(id)));
}

/** The rules that name an agent outside `agents`: an error on save, and a cause for review later. */
export function agentProblems(chain: Chain, agents: readonly string[]): RuleProblem[] {
  return [...stepsOf(chain)]
    .flatMap(([id, step]) => referencesOf('agent', id, step))
    .filter(([agent]) => !agents.includes(agent))
    .map(([, path]) => ({ code: 'unknown_agent', path, problem: "must be one of the binding's agents" }));
}

function stepProblems(id: string, step: Step, before?: QuestionShape, now?: QuestionShape): RuleProblem[] {
  const decision = (code: ProblemCode, problem: string): RuleProblem[] => [
    { code, path: [...pathOf(id), 'decision'], problem },
  ];

  if (now === undefined) return decision('unknown_decision', 'must name an existing decision');
  if (before !== undefined && before.type !== now.type) {
    return decision('type_mismatch', `has changed its type from ${before.type} to ${now.type}`);
  }
  // A range that still fits means something else on a longer or shorter scale.
  if (before?.type === 'score' && now.type === 'score' && before.levels !== now.levels) {
    return decision('levels_changed', `has changed from ${before.levels} levels to ${now.levels}`);
  }
  return conditionsOf(id, step).flatMap((condition) => [...shapeProblems(condition, now)]);
}
