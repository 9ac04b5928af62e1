import { Injectable, Logger, type OnApplicationShutdown } from '@nestjs/common';
import { Mutex } from 'async-mutex';
import { type AnsweredCall, CALL_LISTENERS, type CallListener } from '../../gateway/decisions/calls/app-calls.js';
import { lockNamespace } from '../../identity/teams/namespace.entity.js';
import { Database, type Transaction } from '../../platform/database/database.js';
import { findRow, insertRow, updateRow } from '../../platform/database/rows.js';
import { describeFault } from '../../platform/errors/describe-fault.js';
import { Extends } from '../../platform/extensions.js';
import { countsOf, sumOfCounts } from './buckets.js';
import { FoundQuestionEntity, QuestionHourEntity } from './found-question.entity.js';
import { ANSWERS_COMPARED } from './question-flags.js';
import { AppSightings, asOtherWordings, hasRoomFor, type Sighting, withAnswerers } from './sightings.js';

const WRITE_AFTER_MS: number = 5000;
/** It writes sooner when it holds this many characters. */
const MAX_HELD: number = 16 * 1024 * 1024;
const QUESTIONS_IN_A_WRITE: number = 20;
const HOUR_MS: number = 3_600_000;

type StoredWording = Pick<FoundQuestionEntity, 'id' | 'wording' | 'name'>;

/** Groups Apps' answers by their questions' wording. It counts in memory, so that a call costs no write for this. */
@Injectable()
@Extends(CALL_LISTENERS)
export class QuestionFinder implements CallListener, OnApplicationShutdown {
  private readonly logger: Logger = new Logger('questions');
  private readonly writes: Mutex = new Mutex();
  private readonly pending: Map<number, AppSightings> = new Map();
  private held: number = 0;
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly database: Database) {}

  onAnswered(call: AnsweredCall): void {
    const { app, decisionId } = call.appCall;
    if (decisionId !== undefined) return;
    if (!this.pending.has(app.id)) this.pending.set(app.id, new AppSightings(app));
    this.held += this.pending.get(app.id)!.add(call);
    this.timer ??= setTimeout(() => void this.flush(), WRITE_AFTER_MS).unref();
    if (this.held > MAX_HELD && !this.writes.isLocked()) void this.flush();
  }

  /** Writes what this process has counted. If that fails the counts are lost, and the calls' own records are not. */
  flush(): Promise<void> {
    return this.writes.runExclusive(async () => {
      const apps: AppSightings[] = [...this.pending.values()];
      this.pending.clear();
      this.held = 0;
      clearTimeout(this.timer);
      this.timer = undefined;
      for (const { app, all } of apps) {
        for (let from: number = 0; from < all.length; from += QUESTIONS_IN_A_WRITE) {
          const some: Sighting[] = all.slice(from, from + QUESTIONS_IN_A_WRITE);
          await this.database
            .write((transaction) => addSightings(transaction, app, some), 'unsynced')
            .catch((error: unknown) =>
              this.logger.warn({ msg: 'answers were not counted', fault: describeFault(error) }),
            );
        }
      }
    });
  }

  onApplicationShutdown(): Promise<void> {
    return this.flush();
  }
}

async function addSightings(
  transaction: Transaction,
  app: AppSightings['app'],
  sightings: readonly Sighting[],
): Promise<void> {
  const { id: appId, namespaceId } = app;
  await lockNamespace(transaction, namespaceId);
  const stored: StoredWording[] = await transaction.find(FoundQuestionEntity, {
    select: { id: true, wording: true, name: true },
    where: { appId },
  });
  const storedAs = ({ wording }: Sighting): StoredWording | undefined =>
    stored.find((each) => each.wording === wording);
  for (const seen of sightings) {
    const sighting: Sighting = storedAs(seen) || hasRoomFor(seen, stored) ? seen : asOtherWordings(seen);
    if (storedAs(sighting) === undefined) {
      const { wording, name, question, firstSeenAt, lastSeenAt } = sighting;
      const unasked = { firstSeenAt, lastSeenAt, datasetId: null, answerers: [], latestBuckets: [] };
      stored.push(
        await insertRow(transaction, FoundQuestionEntity, { namespaceId, appId, wording, name, question, ...unasked }),
      );
    }
    await count(transaction, storedAs(sighting)!.id, sighting);
  }
}

async function count(
  transaction: Transaction,
  questionId: number,
  { buckets, answerers, lastSeenAt }: Sighting,
): Promise<void> {
  const found: FoundQuestionEntity = (await findRow(transaction, FoundQuestionEntity, questionId))!;
  await updateRow(transaction, FoundQuestionEntity, found, {
    lastSeenAt: lastSeenAt > found.lastSeenAt ? lastSeenAt : found.lastSeenAt,
    answerers: withAnswerers(found.answerers, answerers),
    latestBuckets: found.latestBuckets.concat(buckets).slice(-ANSWERS_COMPARED),
  });

  const hour: Date = new Date(lastSeenAt.getTime() - (lastSeenAt.getTime() % HOUR_MS));
  const before: QuestionHourEntity | null = await transaction.findOneBy(QuestionHourEntity, { questionId, hour });
  const sums: Pick<QuestionHourEntity, 'answers' | 'buckets'> = {
    answers: (before?.answers ?? 0) + buckets.length,
    buckets: sumOfCounts([before?.buckets ?? {}, countsOf(buckets)]),
  };
  await (before
    ? updateRow(transaction, QuestionHourEntity, before, sums)
    : insertRow(transaction, QuestionHourEntity, { namespaceId: found.namespaceId, questionId, hour, ...sums }));
}
