import { Injectable } from '@nestjs/common';
import type { Readiness } from '../../workbench/bindings/binding-readiness.js';
import { type BindingContent, chainOf } from '../../workbench/bindings/binding.js';
import type { Material } from '../../workbench/evaluations/context/material.js';
import { type Asked, type AskOptions, Evaluator, resultsOf } from '../../workbench/evaluations/evaluator.js';
import type { NewEvaluation } from '../../workbench/evaluations/history/evaluation-recorder.js';
import type { Chain } from '../../workbench/rules/chain.js';
import { decide } from '../../workbench/rules/decide.js';
import { type Place, screen, withoutDecision } from '../../workbench/rules/screen.js';
import type { Situation } from '../../workbench/rules/situation.js';
import type { Verdict } from '../../workbench/rules/verdict.js';
import { awaitedSteps } from '../../workbench/rules/walk.js';
import { materialFor, type Occasion, situationOf } from './occasion.js';

export interface Judgement {
  readonly binding: BindingContent;
  readonly readiness: Readiness;
  readonly situation: Situation;
  /** What the rules say. */
  readonly verdict: Verdict;
  /** What is done, which differs only in observe mode. */
  readonly action: Verdict;
  readonly asked?: Asked;
}

export function recordOf({ binding, situation, verdict, action, asked }: Judgement): Omit<NewEvaluation, 'source'> {
  const { namespaceId, name, spec } = binding;
  const observed: Verdict | undefined = spec.mode === 'observe' ? action : undefined;
  return {
    namespaceId,
    binding: name,
    outcome: verdict.outcome,
    reason: verdict.reason,
    verdict,
    situation,
    observed,
    asked,
  };
}

/** Judges one event by one binding. It stores and delivers nothing. */
@Injectable()
export class BindingJudge {
  constructor(private readonly evaluator: Evaluator) {}

  async judge(
    binding: BindingContent,
    readiness: Readiness,
    occasion: Occasion,
    options: AskOptions = {},
  ): Promise<Judgement> {
    const situation: Situation = situationOf(binding, readiness, occasion);
    const chain: Chain | undefined = chainOf(binding);
    const place: Place = chain ?? (binding.spec as Place);
    const judged = (verdict: Verdict, asked?: Asked): Judgement => {
      const action: Verdict = binding.spec.mode === 'observe' ? withoutDecision(place, situation) : verdict;
      return { binding, readiness, situation, verdict, action, asked };
    };

    const screened: Verdict | undefined = screen(place, situation);
    if (screened !== undefined || chain === undefined) return judged(screened ?? withoutDecision(place, situation));

    // The deadline covers gathering the context too.
    const startedAt: number = performance.now();
    const material: Material = await materialFor(binding, readiness, situation, occasion);
    const isDecided: AskOptions['isDecided'] = (results) => awaitedSteps(chain, results).length === 0;
    const asked: Asked = await this.evaluator.askAbout(readiness.steps, material, {
      startedAt,
      isDecided,
      relay: readiness.relay,
      ...options,
    });
    return judged(decide(chain, situation, resultsOf(asked.steps)), asked);
  }
}
