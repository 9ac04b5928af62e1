import { Injectable } from '@nestjs/common';
import { Database } from '../../platform/database/database.js';
import { forbidden } from '../../platform/errors/api-error.js';
import { InvalidInput } from '../../platform/errors/invalid-input.js';
import type { Member } from '../../resources/resource-kind.js';
import { ResourceStore } from '../../resources/resource-store.js';
import { MAX_NAME_LENGTH } from '../../resources/resource.dto.js';
import { ResourcesService, type Scope } from '../../resources/resources.service.js';
import { BindingLoader, type LoadedBinding } from '../../workbench/bindings/binding-loader.js';
import { type BindingContent, BINDINGS } from '../../workbench/bindings/binding.js';
import { BindingKind } from '../../workbench/bindings/binding.kind.js';
import { CONNECTORS } from '../../workbench/connectors/connector.js';
import { requireMayRun } from '../../workbench/evaluations/decision-runs.service.js';
import { EvaluationRecorder } from '../../workbench/evaluations/history/evaluation-recorder.js';
import type { Evaluation } from '../../workbench/evaluations/history/evaluation.entity.js';
import { DECISIONS } from '../../workbench/library/decision.js';
import { Judge } from './judge.js';
import type { TryBindingDto } from './preview.dto.js';
import { sampleEvent } from './sample-event.js';

/** Takes a sample through the step that judges live events, on the real model, and stops there. */
@Injectable()
export class PreviewService {
  constructor(
    private readonly database: Database,
    private readonly resources: ResourcesService,
    private readonly store: ResourceStore,
    private readonly bindings: BindingKind,
    private readonly loader: BindingLoader,
    private readonly judge: Judge,
    private readonly recorder: EvaluationRecorder,
  ) {}

  async try(scope: Scope, name: string, request: TryBindingDto, signal: AbortSignal): Promise<Evaluation> {
    const member: Member = await this.resources.member(scope, request.spec === undefined ? 'read' : 'update');
    const content: BindingContent =
      request.spec === undefined
        ? (await this.resources.get(BINDINGS, scope, name)).resource
        : await this.edited(member, name, request.spec);
    const binding: LoadedBinding = await this.loader.load(content);
    if ([...binding.steps.values()].some(({ decision }) => !DECISIONS.isVisibleTo!(decision, member))) {
      throw forbidden('This binding asks a decision that you cannot see');
    }
    requireMayRun(member, binding.steps.values());

    const platform: string =
      (await this.store.findById(CONNECTORS, binding.state.connectorId ?? 0))?.state.platform ?? 'preview';
    const { evaluations, holds } = await this.judge.plan(sampleEvent(binding, request, platform), {
      signal,
      waits: 'never',
    });
    const { record } = evaluations[0] ?? holds[0]!.evaluation!;
    const evaluation: Evaluation = await this.database.write((transaction) =>
      this.recorder.record(transaction, {
        ...record,
        isHeld: holds.length > 0,
        source: 'preview',
        askedBy: scope.user.userName,
        title: request.sample.text,
      }),
    );
    // Shown to its author even where the namespace keeps no text.
    return { ...evaluation, input: record.asked?.state.text };
  }

  private async edited(member: Member, name: string, json: object): Promise<BindingContent> {
    const { spec, state } = await this.bindings.check(member, json).catch((error: unknown) => {
      throw error instanceof InvalidInput ? error.under(['spec']) : error;
    });
    return { namespaceId: member.namespace.id, name: Array.from(name).slice(0, MAX_NAME_LENGTH).join(''), spec, state };
  }
}
