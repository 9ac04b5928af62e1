import { Injectable } from '@nestjs/common';
import { Settings } from '../../../platform/settings/settings.js';
import { credentialOf, envText, type ProtocolName } from '../../catalog/model-document.js';
import { EMBEDDED_ENDPOINT, type Model } from '../../catalog/model.entity.js';
import { CredentialsService, type SealedCredential } from '../../credentials/credentials.service.js';
import { Admission } from '../admission/admission.js';
import { type ProviderAccount, ProviderPauses } from '../admission/provider-pauses.js';
import { withModelDeadline } from '../execution-error.js';
import { type ExecutionOrder, signalOf, requesterOf } from '../execution-order.js';
import type { UncheckedReply } from '../unchecked-reply.js';
import { ProviderClient, type Relay } from '../provider-client.js';
import { ProviderRejection } from '../provider-failure.js';
import type { ExecutionStrategy, ModelCall } from './execution-strategy.js';

type CredentialHeaders = Readonly<Record<string, string>>;

/** A model at an address, asked in its protocol with its key, from the server or through a relay. */
@Injectable()
export class ProviderStrategy implements ExecutionStrategy {
  constructor(
    private readonly credentials: CredentialsService,
    private readonly providers: ProviderClient,
    private readonly admission: Admission,
    private readonly pauses: ProviderPauses,
    private readonly settings: Settings,
  ) {}

  serves({ endpoint }: Model): boolean {
    return endpoint !== EMBEDDED_ENDPOINT;
  }

  async prepare(order: ExecutionOrder): Promise<ModelCall> {
    const { request, stored, signal } = order;
    const enter: ModelCall['enter'] = () =>
      this.admission.enter(endpointOf(order), request.state.text.length, requesterOf(order), signal);
    if (stored === undefined) return { enter, ask: (onSent) => this.askForCaller(order, onSent) };

    // A pause belongs to a key, which may differ from one user to the next.
    const headers: CredentialHeaders = await withModelDeadline(stored.timeoutMs, signal, (timed) =>
      this.headersFor(order, timed),
    );
    await this.pauses.throwIfPaused(accountOf(order, headers));
    return { enter, ask: (onSent) => this.askForStored(order, stored.timeoutMs, headers, onSent) };
  }

  private askForCaller(order: ExecutionOrder, onSent: () => void): Promise<UncheckedReply> {
    return withModelDeadline(this.settings.VERDICT_DECISION_TIMEOUT_MS, order.signal, async (signal) =>
      this.send(order, await this.headersFor(order, signal), signal, onSent),
    );
  }

  private async askForStored(
    order: ExecutionOrder,
    timeoutMs: number,
    headers: CredentialHeaders,
    onSent: () => void,
  ): Promise<UncheckedReply> {
    // A call ahead of this one may have been told to wait since.
    await this.pauses.throwIfPaused(accountOf(order, headers));
    // A relay keeps the time itself, from when it has room.
    if (relayOf(order) !== undefined) return this.send(order, headers, signalOf(order), onSent);
    return withModelDeadline(timeoutMs, order.signal, (signal) => this.send(order, headers, signal, onSent));
  }

  private headersFor(order: ExecutionOrder, signal: AbortSignal): Promise<CredentialHeaders> {
    const { caller, model, ownKey, relay } = order;
    const credential: SealedCredential = ownKey
      ? { ...ownKey, leavesServer: relay !== undefined }
      : credentialOf(model);
    return this.credentials.headersFor(credential, caller, signal);
  }

  private async send(
    order: ExecutionOrder,
    headers: CredentialHeaders,
    signal: AbortSignal,
    onSent: () => void,
  ): Promise<UncheckedReply> {
    const { model, request, requestId, stored } = order;
    try {
      return await this.providers.ask(
        {
          protocol: model.document.spec.protocol as ProtocolName,
          endpoint: endpointOf(order),
          modelId: envText(model.document, 'model_id')!,
          headers,
          requestId,
          signal,
          onSent,
          relay: relayOf(order),
          relayTimeoutMs: stored?.timeoutMs,
        },
        request,
      );
    } catch (error: unknown) {
      if (error instanceof ProviderRejection && error.retryAfterSeconds !== undefined) {
        await this.pauses.begin(accountOf(order, headers), error.retryAfterSeconds);
      }
      throw error;
    }
  }
}

function endpointOf({ model, ownKey }: ExecutionOrder): string {
  return ownKey?.endpoint ?? model.secrets.destination;
}

function relayOf({ ownKey, relay }: ExecutionOrder): Relay | undefined {
  return ownKey && relay;
}

function accountOf(order: ExecutionOrder, { authorization }: CredentialHeaders): ProviderAccount {
  return { endpoint: endpointOf(order), authorization, relayedFor: relayOf(order) && order.namespaceId };
}
