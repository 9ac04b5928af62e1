import { Injectable } from '@nestjs/common';
import type { User } from '../../identity/teams/user.entity.js';
import { withDeadline } from '../../platform/deadline.js';
import { stringifyJson } from '../../platform/json/json-text.js';
import { Settings } from '../../platform/settings/settings.js';
import { Meter, type Settle } from '../billing/meter.js';
import type { RequestSize } from '../billing/price.js';
import { isEmbedded } from '../catalog/access-policy.js';
import { credentialOf, envText, type ProtocolName } from '../catalog/model-document.js';
import type { Model } from '../catalog/model.entity.js';
import { CredentialsService, type SealedCredential } from '../credentials/credentials.service.js';
import { Admission } from './admission/admission.js';
import type { Leave } from './admission/capacity.js';
import type { StoredWork } from './admission/stored-work.js';
import type { Answer } from './answer.js';
import { EmbeddedModel } from './embedded/embedded-model.js';
import { ExecutionError } from './execution-error.js';
import { ExecutionMetrics, outcomeOf } from './execution-metrics.js';
import { type ModelReply, validAnswers } from './model-reply.js';
import { ProviderClient, type Relay } from './provider-client.js';
import type { DecisionRequest } from './question.js';

export interface ExecutionOrder {
  readonly caller: User;
  /** As the catalog gave it for this caller, just now. */
  readonly model: Model;
  readonly request: DecisionRequest;
  readonly requestId: string;
  /** When a gateway request arrived, by `performance.now()`. */
  readonly receivedAt?: number;
  /** Ends the call early, with the signal's reason. */
  readonly signal?: AbortSignal;
  /** On whose behalf the call is made, if not the caller's own. */
  readonly namespaceId?: number;
  /** A team's own key and endpoint, used in place of everything that the model has. */
  readonly ownKey?: SealedCredential;
  /** Where the call is made from, if it uses the team's own key. No other key ever leaves the server. */
  readonly relay?: Relay;
  /** For work that is stored, which waits for room where a caller would be refused. */
  readonly stored?: StoredWork;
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

export function sizeOf(request: DecisionRequest): RequestSize {
  return { bytes: Buffer.byteLength(stringifyJson(request)), questions: request.questions.size };
}

/** The one execution path: one model, one attempt, one deadline, and answers that are checked but never repaired. */
@Injectable()
export class ExecutionService {
  constructor(
    private readonly credentials: CredentialsService,
    private readonly providers: ProviderClient,
    private readonly embedded: EmbeddedModel,
    private readonly meter: Meter,
    private readonly admission: Admission,
    private readonly metrics: ExecutionMetrics,
    private readonly settings: Settings,
  ) {}

  async execute(order: ExecutionOrder): Promise<Execution> {
    const { caller, model, request, ownKey } = order;
    let leave: Leave | undefined;
    try {
      leave = await this.admission.admit({
        caller,
        model: ownKey ? undefined : model,
        endpoint: ownKey?.endpoint ?? model.secrets.destination,
        characters: request.state.text.length,
      });
      const execution: Execution = await this.run(order);
      this.metrics.ended(execution.answers.size < request.questions.size ? 'partly_answered' : 'answered');
      return execution;
    } catch (error: unknown) {
      this.metrics.ended(outcomeOf(error));
      throw error;
    } finally {
      leave?.();
    }
  }

  private async run(order: ExecutionOrder): Promise<Execution> {
    const { caller, model, request, requestId, namespaceId = caller.namespaceId } = order;
    const startedAt: number = performance.now();
    const settle: Settle = await this.meter.open({
      namespaceId,
      userId: caller.id,
      model,
      requestId,
      hasOwnKey: order.ownKey !== undefined,
      size: () => sizeOf(request),
    });

    const askedAt: number = performance.now();
    let reply: ModelReply;
    try {
      reply = await withDeadline(
        {
          ms: this.settings.VERDICT_DECISION_TIMEOUT_MS,
          outer: order.signal,
          onTimeout: () => new ExecutionError('timeout'),
        },
        (signal) => (isEmbedded(model) ? this.askEmbedded(request, signal) : this.askProvider(order, signal)),
      );
    } catch (error: unknown) {
      this.metrics.waited(performance.now() - askedAt);
      await settle({ wasAnswered: false, failed: true });
      throw error;
    }

    const waitedMs: number = performance.now() - askedAt;
    this.metrics.waited(waitedMs);

    const { answeredBy, usage, notes } = reply;
    const answers: Map<string, Answer> = validAnswers(request.questions, reply);
    const failed: boolean = answers.size < request.questions.size;
    const costNanos: number | undefined = await settle({ wasAnswered: true, usage, failed });
    if (failed && !order.acceptsPartial) throw new ExecutionError('invalidReply');
    const endedAt: number = performance.now();
    if (order.receivedAt !== undefined) this.metrics.worked(endedAt - order.receivedAt - waitedMs);
    return { answers, answeredBy, usage, notes, costNanos, latencyMs: Math.round(endedAt - startedAt) };
  }

  private async askProvider(
    { caller, model, request, requestId, ownKey, relay }: ExecutionOrder,
    signal: AbortSignal,
  ): Promise<ModelReply> {
    const credential: SealedCredential = ownKey
      ? { ...ownKey, leavesServer: relay !== undefined }
      : credentialOf(model);
    const headers: Record<string, string> = await this.credentials.headersFor(credential, caller, signal);
    const protocol: ProtocolName = model.document.spec.protocol as ProtocolName;
    const modelId: string = envText(model.document, 'model_id')!;
    return this.providers.ask(
      { protocol, endpoint: credential.endpoint, modelId, headers, requestId, signal, relay: ownKey && relay },
      request,
    );
  }

  private async askEmbedded(request: DecisionRequest, signal: AbortSignal): Promise<ModelReply> {
    const { model, answers, notes } = await this.embedded.answer(request, signal);
    return { answeredBy: model, candidates: [...answers], notes };
  }
}
