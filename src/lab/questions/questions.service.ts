import { Injectable } from '@nestjs/common';
import { MoreThanOrEqual } from 'typeorm';
import { type App, APPS } from '../../gateway/apps/app.js';
import { NamespacesService } from '../../identity/teams/namespaces.service.js';
import { Database } from '../../platform/database/database.js';
import { findRow } from '../../platform/database/rows.js';
import { notFound } from '../../platform/errors/api-error.js';
import { JsonText } from '../../platform/json/json-text.js';
import type { Page } from '../../platform/validation/paging.js';
import type { Member } from '../../resources/resource-kind.js';
import { ResourceStore } from '../../resources/resource-store.js';
import { ResourceEntity } from '../../resources/resource.entity.js';
import { ResourcesService, type Scope } from '../../resources/resources.service.js';
import { questionOf } from '../../workbench/library/decision.js';
import { FeedbackEntity } from '../calls/feedback.entity.js';
import { DatasetAccess, type OpenDataset } from '../datasets/dataset-access.js';
import { type Dataset, DATASETS } from '../datasets/dataset.js';
import { letOthersRun } from '../pages.js';
import { sum } from '../statistics/sums.js';
import { Buckets, refusalsIn, sumOfCounts } from './buckets.js';
import {
  type BucketCounts,
  FoundQuestionEntity,
  QuestionHourEntity,
  requireQuestion,
} from './found-question.entity.js';
import { QuestionFinder } from './question-finder.js';
import { FLAG_DAYS, flagsOf } from './question-flags.js';
import type {
  AnswerSpanDto,
  FoundQuestionDetailDto,
  FoundQuestionDto,
  HistogramQuery,
  QuestionListQuery,
} from './question.dto.js';

const HOUR_MS: number = 3_600_000;
const SPANS: Readonly<Record<HistogramQuery['by'], { ms: number; count: number }>> = {
  hour: { ms: HOUR_MS, count: 48 },
  day: { ms: 24 * HOUR_MS, count: 30 },
};

/** The questions that Apps ask, as a namespace's members read them. */
@Injectable()
export class QuestionsService {
  constructor(
    private readonly database: Database,
    private readonly namespaces: NamespacesService,
    private readonly resources: ResourcesService,
    private readonly store: ResourceStore,
    private readonly datasets: DatasetAccess,
    private readonly finder: QuestionFinder,
  ) {}

  async list(scope: Scope, { app, offset, limit }: QuestionListQuery): Promise<Page<FoundQuestionDto>> {
    const member: Member = await this.resources.member(scope, 'read');
    const appId: number | undefined =
      app === undefined ? undefined : (await this.resources.get(APPS, scope, app)).resource.id;
    await this.finder.flush();
    const [page, total] = await this.database.read
      .createQueryBuilder(FoundQuestionEntity, 'q')
      .innerJoin(ResourceEntity, 'app', 'app.id = q.appId')
      .select('q.id')
      .where({ namespaceId: member.namespace.id, ...(appId !== undefined && { appId }) })
      .orderBy({ 'q.lastSeenAt': 'DESC', 'q.id': 'ASC' })
      .offset(offset)
      .limit(limit)
      .getManyAndCount();
    const items: FoundQuestionDto[] = [];
    for (const { id } of page) {
      await letOthersRun();
      const found: FoundQuestionEntity | undefined = await findRow(this.database.read, FoundQuestionEntity, id);
      if (found !== undefined) items.push(await this.viewOf(found, member));
    }
    return { total, items };
  }

  async get(scope: Scope, id: number, { by }: HistogramQuery): Promise<FoundQuestionDetailDto> {
    const member: Member = await this.resources.member(scope, 'read');
    await this.finder.flush();
    const found: FoundQuestionEntity = await requireQuestion(this.database.read, member.namespace.id, id);
    const scale: Buckets | undefined =
      found.question === null ? undefined : new Buckets(questionOf({ question: found.question }));
    const { ms, count } = SPANS[by];
    const first: number = (Math.floor(Date.now() / ms) - count + 1) * ms;
    const hours: QuestionHourEntity[] = await this.hoursOf(found, first);
    const spans: AnswerSpanDto[] = Array.from({ length: count }, (_span, index) => {
      const within: QuestionHourEntity[] = hours.filter(
        ({ hour }) => Math.floor((hour.getTime() - first) / ms) === index,
      );
      const counts: BucketCounts = sumOfCounts(within.map(({ buckets }) => buckets));
      return {
        start: new Date(first + index * ms),
        calls: sum(within, ({ answers }) => answers),
        refused: refusalsIn(counts),
        counts: scale?.histogramOf(counts).map(([, answers]) => answers) ?? [],
      };
    });
    const buckets: string[] = scale?.histogramOf({}).map(([name]) => name) ?? [];
    return Object.assign(await this.viewOf(found, member), { buckets, spans });
  }

  /** Forgets its wording and its counts, which makes room for another. It comes back if it is asked again. */
  async delete({ user, namespace }: Scope, id: number): Promise<void> {
    await this.finder.flush();
    await this.namespaces.change(user, namespace, 'update', async (transaction, { id: namespaceId }) => {
      await requireQuestion(transaction, namespaceId, id);
      await transaction.delete(FoundQuestionEntity, id);
    });
  }

  private async viewOf(found: FoundQuestionEntity, member: Member): Promise<FoundQuestionDto> {
    const { id, appId, wording, name, question, firstSeenAt, lastSeenAt, answerers } = found;
    const app: App | undefined = await this.store.findById(APPS, appId);
    if (app === undefined) throw notFound("This question's App has been deleted");
    const { read } = this.database;
    const now: number = Date.now();
    const feedbackWith = (isMistake: boolean): Promise<number> =>
      question === null ? Promise.resolve(0) : read.countBy(FeedbackEntity, { appId, wording, isMistake });
    const mistakes: number = await feedbackWith(true);
    return {
      id,
      app: app.name,
      name,
      question: question === null ? null : JsonText.parse(question),
      calls: (await read.sum(QuestionHourEntity, 'answers', { questionId: id })) ?? 0,
      firstSeenAt,
      lastSeenAt,
      answeredBy: answerers.map((each) => ({
        ...each,
        firstSeenAt: new Date(each.firstSeenAt),
        lastSeenAt: new Date(each.lastSeenAt),
      })),
      flags: flagsOf(found, await this.hoursOf(found, now - (FLAG_DAYS + 1) * SPANS.day.ms), now),
      feedback: { given: mistakes + (await feedbackWith(false)), mistakes },
      savedAs: await this.savedAs(found, member),
    };
  }

  private async savedAs({ datasetId }: FoundQuestionEntity, member: Member): Promise<FoundQuestionDto['savedAs']> {
    const dataset: Dataset | undefined =
      datasetId === null ? undefined : await this.store.findById(DATASETS, datasetId);
    const opened: OpenDataset | undefined = dataset && (await this.datasets.openFor(member, dataset));
    return opened && { decision: opened.decision.name, dataset: opened.dataset.name };
  }

  private hoursOf({ id }: FoundQuestionEntity, from: number): Promise<QuestionHourEntity[]> {
    return this.database.read.findBy(QuestionHourEntity, { questionId: id, hour: MoreThanOrEqual(new Date(from)) });
  }
}
