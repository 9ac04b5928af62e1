import { Injectable } from '@nestjs/common';
import pMap from 'p-map';
import { Database } from '../../platform/database/database.js';
import { Settings } from '../../platform/settings/settings.js';
import { materialOf } from '../../workbench/evaluations/context/material.js';
import { type Asked, type AskOptions, Evaluator, type Steps } from '../../workbench/evaluations/evaluator.js';
import type { Variant } from '../../workbench/library/decision-access.js';
import type { Decision, RunnableDecision } from '../../workbench/library/decision.js';
import { ROOT } from '../../workbench/rules/chain.js';
import type { UnavailableReason } from '../../workbench/rules/result.js';
import { PAGE_ROWS } from '../pages.js';
import { lostAccessTo, Runnables } from '../runnables.js';
import { AnswerStore, type Call } from './answer-store.js';
import { ExperimentEntity, type Reply } from './experiment.entity.js';
import { ResultStore, type Row } from './result-store.js';

const CALLS_AT_ONCE: number = 4;
/** No call is begun after this long, which is well inside the time that a shutdown waits. */
const TURN_MS: number = 2000;
/** After this many waits with no answer, rows that the provider rate-limits are given up as unavailable. */
const MAX_STALLS: number = 3;
/** These would fail every row alike until someone repairs them. */
const STOPPING: readonly UnavailableReason[] = ['insufficient_balance', 'credentials'];

export type TurnEnd =
  | { readonly kind: 'completed' }
  | { readonly kind: 'stopped'; readonly message: string }
  | { readonly kind: 'paced'; readonly seconds: number }
  | { readonly kind: 'unfinished' | 'limited'; readonly hasProgressed: boolean };

export interface Work {
  readonly experiment: ExperimentEntity;
  readonly decision: Decision;
  readonly variant: Variant;
  readonly signal: AbortSignal;
}

type CallEnd = 'answered' | 'unanswered' | 'limited' | 'cancelled' | Extract<TurnEnd, { kind: 'stopped' | 'paced' }>;

/** Settles the next of an experiment's pending rows. Each answer is stored as it comes. */
@Injectable()
export class ExperimentTurn {
  constructor(
    private readonly database: Database,
    private readonly settings: Settings,
    private readonly evaluator: Evaluator,
    private readonly runnables: Runnables,
    private readonly answers: AnswerStore,
    private readonly results: ResultStore,
  ) {}

  async take(work: Work): Promise<TurnEnd> {
    const { experiment, decision, variant } = work;
    const rows: Row[] = await this.results.pending(experiment.id, PAGE_ROWS);
    if (rows.length === 0) return { kind: 'completed' };
    const runnable: RunnableDecision | undefined = await this.runnables.find(decision, variant);
    if (runnable === undefined) return { kind: 'stopped', message: lostAccessTo(variant) };

    const { examples, stored, calls } = await this.answers.plannerFor(runnable, experiment.isFresh)(rows);
    await this.database.write(async (transaction) => {
      for (const row of examples) await this.results.settle(transaction, experiment.id, row.id, null, false);
      for (const [row, reply] of stored) await this.results.settle(transaction, experiment.id, row.id, reply, true);
    });

    const ends: CallEnd[] = await this.makeCalls(work, calls);
    const interruption: CallEnd | undefined = ends.find((end) => typeof end === 'object');
    if (interruption !== undefined) return interruption;
    return { kind: ends.includes('limited') ? 'limited' : 'unfinished', hasProgressed: ends.includes('answered') };
  }

  private async makeCalls(work: Work, calls: readonly Call[]): Promise<CallEnd[]> {
    const deadline: number = performance.now() + TURN_MS;
    const ends: CallEnd[] = [];
    let isOver: boolean = false;
    const makeCall = async (call: Call): Promise<void> => {
      if (isOver || performance.now() > deadline) return;
      const end: CallEnd = await this.call(work, call);
      ends.push(end);
      isOver ||= end !== 'answered' && end !== 'unanswered';
    };
    // A fault must not end the turn while other calls are out, or they would be made again.
    await pMap(calls, makeCall, { concurrency: CALLS_AT_ONCE, stopOnError: false });
    return ends;
  }

  private async call({ experiment, decision, variant, signal }: Work, call: Call): Promise<CallEnd> {
    if (!(await this.database.read.existsBy(ExperimentEntity, { id: experiment.id, state: 'running' })))
      return 'cancelled';
    const runnable: RunnableDecision | undefined = await this.runnables.find(decision, variant);
    if (runnable === undefined) return { kind: 'stopped', message: lostAccessTo(variant) };

    const asked: Asked = await this.ask(runnable, call, signal);
    const { result, answeredBy = null, retryAfterSeconds } = asked.steps.get(ROOT)!;
    // The server's own limits always end, so no row is ever given up for them.
    if (retryAfterSeconds !== undefined) return { kind: 'paced', seconds: retryAfterSeconds };
    if (result.type === 'unavailable' && STOPPING.includes(result.reason))
      return { kind: 'stopped', message: result.message };
    if (result.type === 'unavailable' && result.reason === 'capacity' && experiment.stalls < MAX_STALLS)
      return 'limited';

    const reply: Reply = { result, answeredBy, latencyMs: asked.latencyMs, costNanos: asked.costNanos ?? null };
    await this.database.write(async (transaction) => {
      if (result.type !== 'unavailable') await this.answers.keep(transaction, decision.id, call.digest, reply);
      for (const [index, row] of call.rows.entries())
        await this.results.settle(transaction, experiment.id, row.id, reply, index > 0);
    });
    return result.type === 'unavailable' ? 'unanswered' : 'answered';
  }

  private ask(runnable: RunnableDecision, { state, rows: [row] }: Call, signal: AbortSignal): Promise<Asked> {
    const steps: Steps = new Map([[ROOT, runnable]]);
    // No message is waiting, and an answer that came too late would have been paid for all the same.
    const options: AskOptions = { signal, timeoutMs: this.settings.VERDICT_DECISION_TIMEOUT_MS };
    return row!.state === null
      ? this.evaluator.askAbout(steps, materialOf({ text: row!.text }), options)
      : this.evaluator.ask(steps, state, options);
  }
}
