import { Injectable } from '@nestjs/common';
import { Database } from '../../platform/database/database.js';
import { forbidden } from '../../platform/errors/api-error.js';
import { InvalidInput } from '../../platform/errors/invalid-input.js';
import type { Member } from '../../resources/resource-kind.js';
import { ResourceStore } from '../../resources/resource-store.js';
import { MAX_NAME_LENGTH } from '../../resources/resource.dto.js';
import { ResourcesService, type Scope } from '../../resources/resources.service.js';
import { BindingReadiness, type Readiness } from '../../workbench/bindings/binding-readiness.js';
import { type BindingContent, BINDINGS } from '../../workbench/bindings/binding.js';
import { BindingKind } from '../../workbench/bindings/binding.kind.js';
import { CONNECTORS } from '../../workbench/connectors/connector.js';
import type { IncomingEvent, RepositoryFacts } from '../../workbench/connectors/incoming-event.js';
import { materialOf, type PullRequest } from '../../workbench/evaluations/context/material.js';
import { requireMayRun } from '../../workbench/evaluations/decision-runs.service.js';
import { EvaluationRecorder } from '../../workbench/evaluations/history/evaluation-recorder.js';
import type { Evaluation } from '../../workbench/evaluations/history/evaluation.entity.js';
import { DECISIONS } from '../../workbench/library/decision.js';
import { BindingJudge, type Judgement, recordOf } from './binding-judge.js';
import { agentsNamedIn, type Occasion } from './occasion.js';
import type { TryBindingDto } from './preview.dto.js';

/** Judges a sample by the very code that judges live events, on the real model, and delivers nothing. */
@Injectable()
export class PreviewService {
  constructor(
    private readonly database: Database,
    private readonly resources: ResourcesService,
    private readonly store: ResourceStore,
    private readonly bindings: BindingKind,
    private readonly readiness: BindingReadiness,
    private readonly judge: BindingJudge,
    private readonly recorder: EvaluationRecorder,
  ) {}

  async try(scope: Scope, name: string, request: TryBindingDto, signal: AbortSignal): Promise<Evaluation> {
    const member: Member = await this.resources.member(scope, request.spec === undefined ? 'read' : 'update');
    const binding: BindingContent =
      request.spec === undefined
        ? (await this.resources.get(BINDINGS, scope, name)).resource
        : await this.edited(member, name, request.spec);
    const readiness: Readiness = await this.readiness.of(binding);
    if ([...readiness.steps.values()].some(({ decision }) => !DECISIONS.isVisibleTo!(decision, member))) {
      throw forbidden('This binding asks a decision that you cannot see');
    }
    requireMayRun(member, readiness.steps.values());

    const platform: string =
      (await this.store.findById(CONNECTORS, binding.state.connectorId ?? 0))?.state.platform ?? 'preview';
    const judgement: Judgement = await this.judge.judge(binding, readiness, occasionOf(binding, request, platform), {
      signal,
    });
    const evaluation: Evaluation = await this.database.write((transaction) =>
      this.recorder.record(transaction, {
        ...recordOf(judgement),
        source: 'preview',
        askedBy: scope.user.userName,
        title: request.sample.text,
      }),
    );
    // Shown to its author even where the namespace keeps no text.
    return { ...evaluation, input: judgement.asked?.state.text };
  }

  private async edited(member: Member, name: string, json: object): Promise<BindingContent> {
    const { spec, state } = await this.bindings.check(member, json).catch((error: unknown) => {
      throw error instanceof InvalidInput ? error.under(['spec']) : error;
    });
    return { namespaceId: member.namespace.id, name: Array.from(name).slice(0, MAX_NAME_LENGTH).join(''), spec, state };
  }
}

function occasionOf(binding: BindingContent, request: TryBindingDto, platform: string): Occasion {
  const { sample, mentions = [], thread, channel, direct, stranger = false, subject } = request;
  const { currentMessage, history } = materialOf(sample);
  const event: IncomingEvent = {
    identity: 'sample',
    conversation: { id: channel ?? binding.spec.channels?.[0] ?? 'sample', isDirect: direct },
    threadId: thread && 'thread',
    message: { id: 'sample', text: sample.text, sender: currentMessage.sender },
    repository: repositoryOf(binding, request),
  };
  const pullRequest: PullRequest | undefined =
    subject?.diff === undefined
      ? undefined
      : { commitMessages: [], files: [{ path: 'sample', patch: subject.diff }], filesTruncated: false };
  return {
    event,
    platform,
    named: [...new Set([...mentions, ...agentsNamedIn(sample.text, binding.state.agents)])],
    mentionsOurAccount: false,
    threadAgents: thread ?? [],
    isTrusted: !stranger,
    surroundings: () => Promise.resolve({ history, pullRequest, gaps: [] }),
  };
}

function repositoryOf({ spec }: BindingContent, { sample, subject }: TryBindingDto): RepositoryFacts | undefined {
  if (spec.use !== 'repository' && (spec.use !== 'runtime' || subject === undefined)) return undefined;
  const { events = subject?.diff === undefined ? 'issues' : 'pull_requests', repository: name = 'sample/sample' } =
    spec;
  const kind: string = events === 'issues' ? 'issue' : 'pull_request';
  const { title, body = '' } = subject ?? {
    title: sample.text.slice(0, 200).split('\n', 1)[0]!.toWellFormed(),
    body: sample.text,
  };
  return {
    id: 'sample',
    name,
    events,
    event: { name: kind, action: subject ? 'commented' : 'opened' },
    subject: { kind, number: 1, title, body },
  };
}
