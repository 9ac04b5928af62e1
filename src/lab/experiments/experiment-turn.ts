import { Injectable } from '@nestjs/common';
import pMap from 'p-map';
import { Database } from '../../platform/database/database.js';
import type { RunnableDecision } from '../../workbench/library/decision.js';
import { RowStore } from '../datasets/row-store.js';
import { letOthersRun, PAGE_ROWS } from '../pages.js';
import { lostAccessTo, RunnableDecisions } from '../runnable-decisions.js';
import { AnswerStore, type ModelRequest } from './answer-store.js';
import { ResultStore } from './result-store.js';
import type { StoredResult } from './result.js';
import { type RequestEnd, RowAsker, type ExperimentRun } from './row-asker.js';

const CALLS_AT_ONCE: number = 4;
/** No call is begun after this long, which is well inside the time that a shutdown waits. */
const TURN_MS: number = 2000;
/** One row can make a provider fail. This many in a row mean that it is down. */
const OUTAGES_IN_A_ROW: number = CALLS_AT_ONCE;

export interface TurnEnd {
  /** What ended the turn before its time, if anything did. */
  readonly interruption?: Exclude<RequestEnd, { kind: 'settled' }>;
  readonly hasProgressed: boolean;
}

/** Settles the next of an experiment's pending rows. Each answer is stored as it comes. */
@Injectable()
export class ExperimentTurn {
  constructor(
    private readonly database: Database,
    private readonly runnables: RunnableDecisions,
    private readonly rows: RowStore,
    private readonly answers: AnswerStore,
    private readonly results: ResultStore,
    private readonly asker: RowAsker,
  ) {}

  async take(run: ExperimentRun): Promise<TurnEnd> {
    const { experiment, decision, variant } = run;
    const runnable: RunnableDecision | undefined = await this.runnables.find(decision, variant);
    if (runnable === undefined) {
      return { interruption: { kind: 'needs_repair', cause: lostAccessTo(variant) }, hasProgressed: false };
    }

    const pending: StoredResult[] = await this.results.page(experiment.id, 'pending', 0, PAGE_ROWS);
    const { value: rows = [] } = await this.rows.pagesWithIds(pending.map(({ id }) => id)).next();
    const { examples, stored, requests } = await this.answers.classifierFor(runnable, experiment)(rows);
    await letOthersRun();
    await this.database.write(async (transaction) => {
      for (const row of examples) await this.results.settle(transaction, experiment.id, row.id, null, false);
      for (const [row, reply] of stored) await this.results.settle(transaction, experiment.id, row.id, reply, true);
    });
    const failedBefore: number[] = pending.filter(({ latencyMs }) => latencyMs !== null).map(({ id }) => id);
    return this.sendAll(run, requests, new Set(failedBefore));
  }

  private async sendAll(
    run: ExperimentRun,
    requests: readonly ModelRequest[],
    failedBefore: ReadonlySet<number>,
  ): Promise<TurnEnd> {
    const deadline: number = performance.now() + TURN_MS;
    let interruption: TurnEnd['interruption'];
    let hasProgressed: boolean = false;
    let outages: number = 0;
    const send = async (request: ModelRequest): Promise<void> => {
      if (interruption !== undefined || performance.now() > deadline) return;
      const end: RequestEnd = await this.asker.send(run, request);
      if (end.kind === 'settled') [hasProgressed, outages] = [true, 0];
      else if (end.kind !== 'outage') interruption ??= end;
      // Rows that fail each time come first after a resume, and must not stop the run before it gets to the others.
      else if (!failedBefore.has(request.rows[0]!.id) && ++outages >= OUTAGES_IN_A_ROW) interruption ??= end;
    };
    // A fault must not end the turn while other calls are out, or they would be made again.
    await pMap(requests, send, { concurrency: CALLS_AT_ONCE, stopOnError: false }).catch(
      ({ errors }: AggregateError) => {
        throw errors[0];
      },
    );
    return { interruption, hasProgressed };
  }
}
