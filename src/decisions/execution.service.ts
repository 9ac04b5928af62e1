import { Injectable } from '@nestjs/common';
import { UsageTotalsService } from '../billing/usage-totals.service.js';
import { isEmbedded } from '../catalog/access-policy.js';
import { credentialOf, envText, type ProtocolName } from '../catalog/model-document.js';
import type { Model } from '../catalog/model.entity.js';
import { CredentialsService, type SealedCredential } from '../credentials/credentials.service.js';
import { withDeadline } from '../platform/deadline.js';
import { Settings } from '../platform/settings/settings.js';
import type { User } from '../teams/user.entity.js';
import type { Answer } from './answer.js';
import { EmbeddedModel } from './embedded/embedded-model.js';
import { ExecutionError } from './execution-error.js';
import { type ModelReply, validAnswers } from './model-reply.js';
import { ProviderClient } from './provider-client.js';
import type { DecisionRequest } from './question.js';

export interface ExecutionOrder {
  readonly caller: User;
  /** As the catalog gave it for this caller, just now. */
  readonly model: Model;
  readonly request: DecisionRequest;
  readonly requestId: string;
  /** Ends the call early, with the signal's reason. */
  readonly signal?: AbortSignal;
  /** On whose behalf the call is made, if not the caller's own. */
  readonly namespaceId?: number;
  /** A team's own key and endpoint, used in place of everything that the model has. */
  readonly ownKey?: SealedCredential;
  /** Leaves invalid answers out instead of failing, for a caller that may not need them all. */
  readonly acceptsPartial?: boolean;
}

export interface Execution extends Omit<ModelReply, 'candidates'> {
  readonly answers: ReadonlyMap<string, Answer>;
  readonly latencyMs: number;
  /** In billionths of a dollar. Undefined when it is unknown, which is not the same as free. */
  readonly costNanos?: number;
}

export function executionIdOf(httpRequestId: string): string {
  return `decision_${httpRequestId}`;
}

/** The one execution path: one model, one attempt, one deadline, and answers that are checked but never repaired. */
@Injectable()
export class ExecutionService {
  constructor(
    private readonly credentials: CredentialsService,
    private readonly providers: ProviderClient,
    private readonly embedded: EmbeddedModel,
    private readonly usageTotals: UsageTotalsService,
    private readonly settings: Settings,
  ) {}

  async execute(order: ExecutionOrder): Promise<Execution> {
    const { caller, model, request, namespaceId = caller.namespaceId } = order;
    const startedAt: number = performance.now();
    let reply: ModelReply | undefined;
    let failed: boolean = true;
    try {
      reply = await withDeadline(
        {
          ms: this.settings.VERDICT_DECISION_TIMEOUT_MS,
          outer: order.signal,
          onTimeout: () => new ExecutionError('timeout'),
        },
        (signal) => (isEmbedded(model) ? this.askEmbedded(request, signal) : this.askProvider(order, signal)),
      );
      const answers: Map<string, Answer> = validAnswers(request.questions, reply);
      failed = answers.size < request.questions.size;
      if (failed && !order.acceptsPartial) throw new ExecutionError('invalidReply');

      const { answeredBy, usage, notes } = reply;
      return { answers, answeredBy, usage, notes, latencyMs: Math.round(performance.now() - startedAt) };
    } finally {
      // A provider bills a bad answer like a good one.
      this.usageTotals.record({ namespaceId, userId: caller.id, model, usage: reply?.usage, failed });
    }
  }

  private async askProvider(
    { caller, model, request, requestId, ownKey }: ExecutionOrder,
    signal: AbortSignal,
  ): Promise<ModelReply> {
    const credential: SealedCredential = ownKey ?? credentialOf(model);
    const headers: Record<string, string> = await this.credentials.headersFor(credential, caller, signal);
    const protocol: ProtocolName = model.document.spec.protocol as ProtocolName;
    const modelId: string = envText(model.document, 'model_id')!;
    return this.providers.ask(
      { protocol, endpoint: credential.endpoint, modelId, headers, requestId, signal },
      request,
    );
  }

  private async askEmbedded(request: DecisionRequest, signal: AbortSignal): Promise<ModelReply> {
    const { model, answers, notes } = await this.embedded.answer(request, signal);
    return { answeredBy: model, candidates: [...answers], notes };
  }
}
