import { Injectable } from '@nestjs/common';
import { JsonText } from '../../platform/json/json-text.js';
import { BindingLoader, type LoadedBinding } from '../../workbench/bindings/binding-loader.js';
import { chainOf } from '../../workbench/bindings/binding.js';
import { awaitedSteps, decide } from '../../workbench/bindings/uses/verdicts.js';
import { type Asked, Evaluator, type StepAnswer, type StepDecisions } from '../../workbench/evaluations/evaluator.js';
import type { Evaluation, EvaluationStepEntity } from '../../workbench/evaluations/history/evaluation.entity.js';
import { explained } from '../../workbench/evaluations/unavailability.js';
import type { RunnableDecision } from '../../workbench/library/decision.js';
import { type Chain, ROOT } from '../../workbench/rules/chain.js';
import type { Verdict } from '../../workbench/rules/verdict.js';
import { lostAccessTo, RunnableDecisions } from '../runnable-decisions.js';
import { sum } from '../statistics/sums.js';
import { compareVerdicts } from './effects.js';
import type { ShadowCandidate, ShadowResultEntity } from './shadow.entity.js';

type ShadowResult = StepAnswer['result'];

interface CandidateAnswers {
  readonly results: ReadonlyMap<string, ShadowResult>;
  readonly costNanos: number | null;
}

/** Judges a past event by a candidate, on the very state that the live model was sent. */
@Injectable()
export class ShadowJudge {
  constructor(
    private readonly bindings: BindingLoader,
    private readonly runnables: RunnableDecisions,
    private readonly evaluator: Evaluator,
  ) {}

  async judge(
    candidate: ShadowCandidate,
    live: Evaluation,
    signal: AbortSignal,
  ): Promise<Pick<ShadowResultEntity, 'status' | 'costNanos' | 'detail'>> {
    const chain: Chain = chainOf(candidate.binding)!;
    const steps: StepDecisions | string = await this.stepsOf(candidate);
    const { results, costNanos } =
      typeof steps === 'string' ? cannotAsk(steps) : await this.answer(candidate, steps, live, signal);

    const verdict: Verdict = decide(chain, live.detail.situation!, results);
    const { status, ...effects } = compareVerdicts(live.detail.verdict!, verdict);
    const failed: ShadowResult | undefined = verdict.failure && results.get(verdict.failure.step);
    const answers: ShadowResultEntity['detail']['answers'] = (status === 'different' ? verdict.path : []).map(
      (step) => ({
        step,
        live: live.steps.find((each) => each.step === step && each.result.type !== 'unavailable')?.result,
        candidate: results.get(step)!,
      }),
    );
    return {
      status,
      costNanos,
      detail: { ...effects, answers, message: failed?.type === 'unavailable' ? failed.message : undefined },
    };
  }

  /** Its steps, or why it cannot run. */
  private async stepsOf({ binding, step, variant }: ShadowCandidate): Promise<StepDecisions | string> {
    const { status, problems, steps }: LoadedBinding = await this.bindings.load(binding);
    if (steps.size === 0) return problems[0] ?? `The candidate is ${status}`;
    if (variant === undefined) return steps;
    const runnable: RunnableDecision | undefined = await this.runnables.find(steps.get(step)!.decision, variant);
    return runnable === undefined ? lostAccessTo(variant).message : new Map(steps).set(step, runnable);
  }

  /** Takes the live answer wherever the question and the model are the same, so that other rules cost nothing. */
  private async answer(
    { binding, step: changed }: ShadowCandidate,
    steps: StepDecisions,
    live: Evaluation,
    signal: AbortSignal,
  ): Promise<CandidateAnswers> {
    const results: Map<string, ShadowResult> = new Map();
    const missing: Map<string, RunnableDecision> = new Map();
    for (const [id, runnable] of steps) {
      const same: EvaluationStepEntity | undefined = live.steps.find((step) => asksTheSame(step, runnable));
      if (same === undefined) missing.set(id, runnable);
      else results.set(id, same.result);
    }
    if (awaitedSteps(chainOf(binding)!, results).length === 0 || live.detail.verdict!.failure)
      return { results, costNanos: 0 };
    if (!live.input) return cannotAsk('This namespace keeps no text, so only other rules can be tried');

    // An execution names each question after its decision, so the changed step cannot share one with its original.
    const groups: StepDecisions[] = [true, false].map(
      (isChanged) => new Map([...missing].filter(([id]) => (id === changed) === isChanged)),
    );
    const state: JsonText = JsonText.parse(live.input);
    const asked: Asked[] = await Promise.all(
      groups.map((group) => this.evaluator.ask(group, state, { signal, priority: 'experiment' })),
    );
    for (const [id, { result }] of asked.flatMap((each) => [...each.steps])) results.set(id, result);
    const costs: (number | undefined)[] = asked.map(({ costNanos }) => costNanos);
    return { results, costNanos: costs.includes(undefined) ? null : sum(costs, (cost) => cost!) };
  }
}

function asksTheSame(step: EvaluationStepEntity, { decision, version, model }: RunnableDecision): boolean {
  return step.decisionId === decision.id && step.version === version && step.catalogId === model.catalogId;
}

function cannotAsk(message: string): CandidateAnswers {
  return { results: new Map([[ROOT, explained('access_revoked', message)]]), costNanos: 0 };
}
