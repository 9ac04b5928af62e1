import { Injectable } from '@nestjs/common';
import { AskLater } from '../../gateway/decisions/admission/stored-work.js';
import { Database } from '../../platform/database/database.js';
import { Settings } from '../../platform/settings/settings.js';
import { partsOfSample } from '../../workbench/evaluations/context/context-parts.js';
import {
  type Asked,
  type EvaluatorOptions,
  Evaluator,
  type StepDecisions,
} from '../../workbench/evaluations/evaluator.js';
import type { ExplainedUnavailable } from '../../workbench/evaluations/unavailability.js';
import type { Variant } from '../../workbench/library/decision-access.js';
import type { Decision, RunnableDecision } from '../../workbench/library/decision.js';
import { ROOT } from '../../workbench/rules/chain.js';
import { lostAccessTo, RunnableDecisions } from '../runnable-decisions.js';
import { AnswerStore, type ModelRequest } from './answer-store.js';
import { ExperimentEntity } from './experiment.entity.js';
import { ResultStore } from './result-store.js';
import type { RowReply } from './result.js';

export interface ExperimentRun {
  readonly experiment: ExperimentEntity;
  readonly decision: Decision;
  readonly variant: Variant;
  readonly signal: AbortSignal;
}

/**
 * `settled` is an answer, or a refusal of this one input. After an `outage` the rows are unavailable, since asking again
 * may cost again. After any of the others they are still pending.
 */
export type RequestEnd =
  | { readonly kind: 'settled' }
  | { readonly kind: 'cancelled' }
  | { readonly kind: 'wait'; readonly waitMs: number }
  | { readonly kind: 'outage' | 'rate_limited' | 'needs_repair'; readonly cause: ExplainedUnavailable };

/** Sends one of an experiment's requests, and stores what comes of it. */
@Injectable()
export class RowAsker {
  constructor(
    private readonly database: Database,
    private readonly settings: Settings,
    private readonly evaluator: Evaluator,
    private readonly runnables: RunnableDecisions,
    private readonly answers: AnswerStore,
    private readonly results: ResultStore,
  ) {}

  async send(run: ExperimentRun, request: ModelRequest): Promise<RequestEnd> {
    const { experiment, decision, variant, signal } = run;
    if (!(await this.database.read.existsBy(ExperimentEntity, { id: experiment.id, state: 'running' })))
      return { kind: 'cancelled' };
    const runnable: RunnableDecision | undefined = await this.runnables.find(decision, variant);
    if (runnable === undefined) return { kind: 'needs_repair', cause: lostAccessTo(variant) };

    try {
      return await this.store(run, request, await this.ask(runnable, request, signal));
    } catch (error: unknown) {
      if (error instanceof AskLater) return { kind: 'wait', waitMs: error.waitMs };
      throw error;
    }
  }

  private ask(runnable: RunnableDecision, { state, rows: [row] }: ModelRequest, signal: AbortSignal): Promise<Asked> {
    const steps: StepDecisions = new Map([[ROOT, runnable]]);
    // No message is waiting, and an answer that came too late would have been paid for all the same.
    const options: EvaluatorOptions = {
      signal,
      priority: 'experiment',
      timeoutMs: this.settings.VERDICT_DECISION_TIMEOUT_MS,
    };
    return row!.state === null
      ? this.evaluator.askAbout(steps, partsOfSample({ text: row!.text }), options)
      : this.evaluator.ask(steps, state, options);
  }

  private async store(
    { experiment, decision }: ExperimentRun,
    { digest, rows }: ModelRequest,
    asked: Asked,
  ): Promise<RequestEnd> {
    const { result, answeredBy = null } = asked.steps.get(ROOT)!;
    const failure = result.type === 'unavailable' && result.scope === 'model' ? result : undefined;
    if (failure !== undefined && !failure.mayPass) return { kind: 'needs_repair', cause: failure };
    if (failure?.reason === 'capacity') return { kind: 'rate_limited', cause: failure };

    const reply: RowReply = { result, answeredBy, latencyMs: asked.latencyMs, costNanos: asked.costNanos ?? null };
    await this.database.write(async (transaction) => {
      if (result.type !== 'unavailable') {
        await this.answers.keep(transaction, { decisionId: decision.id, digest, experimentId: experiment.id }, reply);
      }
      for (const [index, row] of rows.entries())
        await this.results.settle(transaction, experiment.id, row.id, reply, index > 0);
    });
    return failure === undefined ? { kind: 'settled' } : { kind: 'outage', cause: failure };
  }
}
