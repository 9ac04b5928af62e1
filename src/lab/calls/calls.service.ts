import { Injectable } from '@nestjs/common';
import { In } from 'typeorm';
import { type App, APPS } from '../../gateway/apps/app.js';
import { CallEntity, CallTextEntity } from '../../gateway/apps/call.entity.js';
import { unpackAnswers } from '../../gateway/decisions/calls/recorded-answers.js';
import { UserEntity } from '../../identity/teams/user.entity.js';
import { Database } from '../../platform/database/database.js';
import { type ApiError, notFound } from '../../platform/errors/api-error.js';
import { bareRequestId } from '../../platform/http/request-id.js';
import { JsonText } from '../../platform/json/json-text.js';
import type { CursorPage } from '../../platform/validation/cursor.js';
import type { Member } from '../../resources/resource-kind.js';
import { ResourceEntity } from '../../resources/resource.entity.js';
import { ResourcesService, type Scope } from '../../resources/resources.service.js';
import { type Decision, DECISIONS } from '../../workbench/library/decision.js';
import { dollarsOrNull } from '../properties.js';
import { type FoundQuestionEntity, requireQuestion } from '../questions/found-question.entity.js';
import { type CallFilter, CallSearch } from './call-search.js';
import { type CallDto, type CallListQuery, toFeedbackDto } from './call.dto.js';
import { FeedbackEntity } from './feedback.entity.js';

/** Apps' calls, as a namespace's members read them. */
@Injectable()
export class CallsService {
  constructor(
    private readonly database: Database,
    private readonly resources: ResourcesService,
    private readonly search: CallSearch,
  ) {}

  async list(scope: Scope, query: CallListQuery): Promise<CursorPage<CallDto>> {
    const member: Member = await this.resources.member(scope, 'read');
    const { id: namespaceId } = member.namespace;
    const app: App | undefined =
      query.app === undefined ? undefined : (await this.resources.get(APPS, scope, query.app)).resource;
    const found: FoundQuestionEntity | undefined =
      query.question === undefined ? undefined : await requireQuestion(this.database.read, namespaceId, query.question);
    if (app && found && found.appId !== app.id) return { items: [], nextCursor: null };

    // A match would tell what a hidden record leaves out.
    const asksWhatIsHidden: boolean =
      member.namespace.role !== 'Owner' && (query.feedback ?? query.hasText ?? query.metadata) !== undefined;
    const filter: CallFilter = Object.assign(query, {
      decisionIds: asksWhatIsHidden
        ? (await this.resources.list(DECISIONS, scope)).map(({ resource }) => resource.id)
        : undefined,
      namespaceId,
      appId: app?.id ?? found?.appId,
      wording: found?.wording,
    });
    const { items, nextCursor } = await this.search.page(filter);
    return { items: await this.viewsOf(items, member), nextCursor };
  }

  async get(scope: Scope, id: string): Promise<CallDto> {
    const member: Member = await this.resources.member(scope, 'read');
    const call: CallEntity | undefined = await this.find(id);
    if (call?.namespaceId !== member.namespace.id) throw noSuchCall();
    const view: CallDto = (await this.viewsOf([call], member))[0]!;
    const text: CallTextEntity | null = view.hasText
      ? await this.database.read.findOneBy(CallTextEntity, { requestId: call.requestId })
      : null;
    return Object.assign(view, { state: text ? JsonText.parse(text.state) : undefined });
  }

  /** By either form of its id. */
  async find(id: string): Promise<CallEntity | undefined> {
    const requestId: string = bareRequestId(id);
    if (!/^[\da-f]{32}$/.test(requestId)) return undefined;
    return (await this.database.read.findOneBy(CallEntity, { requestId })) ?? undefined;
  }

  async viewsOf(calls: readonly CallEntity[], member: Member): Promise<CallDto[]> {
    const { read } = this.database;
    const idsIn = (pick: (call: CallEntity) => (number | null)[]): number[] => [
      ...new Set(calls.flatMap(pick).filter((id) => id !== null)),
    ];
    const resources: ResourceEntity[] = await read.find(ResourceEntity, {
      select: { id: true, name: true, spec: true },
      where: { id: In(idsIn(({ appId, decisionId }) => [appId, decisionId])) },
    });
    const users: UserEntity[] = await read.findBy(UserEntity, { id: In(idsIn(({ userId }) => [userId])) });
    const feedback: FeedbackEntity[] = await read.findBy(FeedbackEntity, { callId: In(calls.map(({ id }) => id)) });
    const byId: Map<number | null, ResourceEntity> = new Map(resources.map((each) => [each.id, each]));

    return calls.map((call) => {
      const decision: Decision | undefined = byId.get(call.decisionId) as Decision | undefined;
      const isHidden: boolean = call.decisionId !== null && !maySee(member, decision);
      return {
        ...factsOf(call),
        app: byId.get(call.appId)?.name ?? null,
        user: users.find(({ id }) => id === call.userId)?.userName,
        ...(isHidden
          ? { isHidden, hasText: false, answers: [], metadata: undefined }
          : { decision: decision?.name, hasText: call.hasText, answers: answersIn(call, feedback) }),
      };
    });
  }
}

export function noSuchCall(): ApiError {
  return notFound("No call has this id. Only an App's calls are recorded, until retention prunes them");
}

/** Nothing says who could see a decision that has been deleted. */
function maySee(member: Member, decision: Decision | undefined): boolean {
  return decision ? DECISIONS.isVisibleTo!(decision, member) : member.namespace.role === 'Owner';
}

function factsOf(call: CallEntity): Omit<CallDto, 'app' | 'answers' | 'hasText'> {
  const { requestId, modelName: model, modelType, answeredBy, error, latencyMs, inputTokens, outputTokens } = call;
  return {
    requestId,
    createdAt: new Date(call.createdAt),
    model,
    modelType,
    answeredBy,
    error,
    latencyMs,
    cost: dollarsOrNull(call.costNanos),
    inputTokens,
    outputTokens,
    metadata: call.metadata === null ? undefined : JsonText.parse(call.metadata),
  };
}

function answersIn(call: CallEntity, feedback: readonly FeedbackEntity[]): CallDto['answers'] {
  const given: FeedbackEntity[] = feedback.filter(({ callId }) => callId === call.id);
  return unpackAnswers(call.answers).map(({ name, answer }, index) => {
    const own: FeedbackEntity | undefined = given.find(({ position }) => position === index);
    return { question: name, answer, feedback: own && toFeedbackDto(own) };
  });
}
