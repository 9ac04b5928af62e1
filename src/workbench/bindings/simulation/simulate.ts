import { fieldName, type FieldProblem, InvalidInput } from '../../../platform/errors/invalid-input.js';
import { type Chain, ROOT } from '../../rules/chain.js';
import { DEFAULT_THRESHOLD, type UsableAnswer } from '../../rules/condition.js';
import { fitProblems, reviewProblems, type Shapes } from '../../rules/fit.js';
import { madeUpResult } from '../../rules/made-up-answer.js';
import { assertNone, type ProblemCode, type RuleProblem } from '../../rules/problem.js';
import type { Results, Unavailable, UnavailableReason } from '../../rules/result.js';
import type { Situation } from '../../rules/situation.js';
import { explain, type Verdict } from '../../rules/verdict.js';
import { parseChain, readChain, strategyOf, structureProblems } from '../uses/uses.js';
import { awaitedSteps, decide, isHeld, screen } from '../uses/verdicts.js';
import { readScenario, type Scenario } from './scenario.js';

export type EventSimulation = Verdict & {
  readonly held: boolean;
  readonly model?: string;
  readonly explanation: string;
};
export type SaveSimulation = { valid: boolean; problem?: ProblemCode | 'malformed'; problems: string[] };
export type EditSimulation = { needsReview: boolean; problems: string[] };
export type ToolSimulation =
  | { result: 'answered'; value: boolean | string | number }
  | { result: 'unavailable'; reason: UnavailableReason }
  | { result: 'error' };
export type Simulation = EventSimulation | SaveSimulation | EditSimulation | ToolSimulation;

/** Runs a made-up event, save or edit through the functions that real ones go through. */
export function simulate(body: unknown): Simulation {
  const scenario: Scenario = readScenario(body);
  if (scenario.use === 'tool') return callTool(scenario);
  if (scenario.check === 'save') return trySave(scenario);
  return scenario.check === 'edit' ? tryEdit(scenario) : runEvent(scenario);
}

function runEvent(scenario: Scenario): EventSimulation {
  const { status = 'ready', event: { sessionModel, ...event } = {} } = scenario;
  const chain: Chain = parseChain(specOf(scenario));
  // Rules that no longer fit are the very thing that needs review.
  if (status !== 'needs_review') assertNone(fitProblems(chain, shapesOf(scenario)));
  if (strategyOf(chain).optionalFields.includes('trigger') && event.agent === undefined)
    throw InvalidInput.at(['event', 'agent'], 'is required');

  const session: Situation['session'] = sessionModel === undefined ? undefined : { model: sessionModel };
  const situation: Situation = { ...event, status, session };
  const results: Results = resultsOf(scenario);
  let verdict: Verdict | undefined = screen(chain, situation);
  if (verdict === undefined) {
    assertNone(awaitedSteps(chain, results).map(missingAnswer));
    verdict = decide(chain, situation, results);
  }
  return {
    ...verdict,
    agents: verdict.agents.toSorted(),
    held: isHeld(verdict),
    model: verdict.runtime?.model,
    explanation: explain(verdict),
  };
}

function trySave(scenario: Scenario): SaveSimulation {
  let chain: Chain;
  try {
    chain = readChain(specOf(scenario));
  } catch (error: unknown) {
    if (!(error instanceof InvalidInput)) throw error;
    return { valid: false, problem: 'malformed', problems: inWords(error.problems) };
  }
  const unsound: RuleProblem[] = structureProblems(chain);
  const problems: RuleProblem[] = unsound.length > 0 ? unsound : fitProblems(chain, shapesOf(scenario));
  return { valid: problems.length === 0, problem: problems[0]?.code, problems: inWords(problems) };
}

function tryEdit(scenario: Scenario): EditSimulation {
  const { edit } = scenario;
  const chain: Chain = parseChain(specOf(scenario));
  const saved: Shapes = shapesOf(scenario);
  assertNone(fitProblems(chain, saved));
  if (edit === undefined) throw InvalidInput.at(['edit'], 'is required');
  if (!saved.has(edit.step)) throw InvalidInput.at(['edit', 'step'], 'must name one of the steps');

  const problems: RuleProblem[] = reviewProblems(chain, saved, new Map(saved).set(edit.step, edit.question));
  return { needsReview: problems.length > 0, problems: inWords(problems) };
}

function callTool(scenario: Scenario): ToolSimulation {
  const { status = 'ready', event } = scenario;
  for (const field of ['check', 'rules', 'steps'] as const) {
    if ((scenario[field] ?? null) !== null) throw InvalidInput.at([field], 'must be left out for a tool');
  }
  if (event?.attached === undefined) throw InvalidInput.at(['event', 'attached'], 'is required');
  if (!event.attached || status !== 'ready') return { result: 'error' };

  const result: UsableAnswer | Unavailable | undefined = resultsOf(scenario).get(ROOT);
  if (result === undefined) throw new InvalidInput([missingAnswer(ROOT)]);
  if (result.type === 'unavailable') return { result: 'unavailable', reason: result.reason };
  if (result.type === 'noul') return { result: 'answered', value: result.noul >= DEFAULT_THRESHOLD };
  return { result: 'answered', value: result.type === 'choice' ? result.choice : result.score };
}

function specOf({ use, rules, steps = {} }: Scenario): object {
  const step = (given: unknown): object => ({ decision: 'simulated', rules: given });
  const further: [string, object][] = Object.entries(steps).map(([id, each]) => [id, step(each.rules)]);
  return { use, ...step(rules), steps: Object.fromEntries(further) };
}

function shapesOf({ question, steps = {} }: Scenario): Shapes {
  return new Map(Object.entries(steps).map(([id, step]) => [id, step.question])).set(ROOT, question);
}

function resultsOf(scenario: Scenario): Map<string, UsableAnswer | Unavailable> {
  const shapes: Shapes = shapesOf(scenario);
  return new Map(
    Object.entries(scenario.answers ?? {}).map(([id, answer]) => {
      if (!shapes.has(id)) throw InvalidInput.at(['answers', id], 'is not one of the steps');
      return [id, madeUpResult(shapes.get(id)!, answer)];
    }),
  );
}

function missingAnswer(id: string): FieldProblem {
  return { path: ['answers', id], problem: 'is required, because the step is reached' };
}

/** As many as a refused save would show. */
function inWords(problems: readonly FieldProblem[]): string[] {
  return new InvalidInput(problems).problems.map(({ path, problem }) => `${fieldName(path)} ${problem}`);
}
