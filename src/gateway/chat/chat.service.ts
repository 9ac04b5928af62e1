import { addAbortSignal, Readable } from 'node:stream';
import { Injectable, Logger } from '@nestjs/common';
import type { User } from '../../identity/teams/user.entity.js';
import { withDeadline } from '../../platform/deadline.js';
import { MEBIBYTE, readPayload } from '../../platform/http/payload.js';
import { type JsonText, stringifyJson } from '../../platform/json/json-text.js';
import { OutboundClient, type OutboundRequest } from '../../platform/outbound/outbound-client.js';
import { OutboundError } from '../../platform/outbound/outbound-error.js';
import { Settings } from '../../platform/settings/settings.js';
import { credentialOf, envText } from '../catalog/model-document.js';
import type { Model } from '../catalog/model.entity.js';
import { CredentialsService, type SealedCredential } from '../credentials/credentials.service.js';
import { Admission } from '../decisions/admission/admission.js';
import type { Leave } from '../decisions/admission/capacity.js';
import { ExecutionError } from '../decisions/execution-error.js';
import { ProviderClient } from '../decisions/provider-client.js';
import { connectionFailureOf } from '../decisions/provider-failure.js';
import { MAX_CHAT_BYTES } from './chat.dto.js';

export const EVENT_STREAM: string = 'text/event-stream';

/** As long as OpenAI's SDK waits. A stream must only begin by then. */
const REPLY_TIMEOUT_MS: number = 600_000;
const BROKEN_STREAM: string = `\n\ndata: ${JSON.stringify({
  error: { message: 'Chat upstream broke off its answer', type: 'server_error', code: 'upstream_rejected' },
})}\n\n`;

export interface ChatOrder {
  readonly caller: User;
  readonly model: Model;
  readonly body: JsonText;
  readonly requestId: string;
  readonly signal: AbortSignal;
}

/** One attempt at one chat model, with the caller's credential for it. Only `model` is rewritten. */
@Injectable()
export class ChatService {
  private readonly logger: Logger = new Logger('chat');

  constructor(
    private readonly credentials: CredentialsService,
    private readonly outbound: OutboundClient,
    private readonly providers: ProviderClient,
    private readonly admission: Admission,
    private readonly settings: Settings,
  ) {}

  async complete(order: ChatOrder): Promise<JsonText> {
    const leave: Leave = await this.admit(order);
    return this.wholeReply(order).finally(leave);
  }

  /** A stream keeps its place until it ends. */
  async stream(order: ChatOrder): Promise<Readable> {
    const leave: Leave = await this.admit(order);
    try {
      return (await this.events(order)).once('close', leave);
    } catch (error: unknown) {
      leave();
      throw error;
    }
  }

  private admit({ caller, model, body }: ChatOrder): Promise<Leave> {
    return this.admission.admit(caller, model, model.secrets.destination, body.text.length);
  }

  private wholeReply(order: ChatOrder): Promise<JsonText> {
    return this.call(order, 'application/json', (request) =>
      this.providers.read(this.outbound.send(request, MAX_CHAT_BYTES), 'choices', {
        endpoint: request.url,
        requestId: order.requestId,
      }),
    );
  }

  private events(order: ChatOrder): Promise<Readable> {
    return this.call(order, EVENT_STREAM, async (request) => {
      const { status, headers, body } = await this.outbound.open(request);
      if (status < 300 && headers['content-type']?.includes(EVENT_STREAM)) {
        return Readable.from(relayed(addAbortSignal(order.signal, body)), { objectMode: false });
      }
      const complaint: Buffer = await readPayload(body, headers, MEBIBYTE).catch(() => Buffer.alloc(0));
      body.destroy();
      const call = { endpoint: request.url, requestId: order.requestId };
      await this.providers.read(Promise.resolve({ status, headers, body: complaint }), 'choices', call);
      throw new ExecutionError('invalidReply');
    });
  }

  private async call<Reply>(
    { caller, model, body, requestId, signal: outer }: ChatOrder,
    accept: string,
    send: (request: OutboundRequest) => Promise<Reply>,
  ): Promise<Reply> {
    const onTimeout = (): Error => new ExecutionError('timeout');
    const credential: SealedCredential = credentialOf(model);
    const own: Record<string, string> = await withDeadline(
      { ms: this.settings.VERDICT_DECISION_TIMEOUT_MS, outer, onTimeout },
      (signal) => this.credentials.headersFor(credential, caller, signal),
    );
    const fields: Map<string, unknown> = new Map(body.members());
    const request: Omit<OutboundRequest, 'signal'> = {
      method: 'POST',
      url: completionsUrl(credential.endpoint),
      headers: { ...own, 'content-type': 'application/json', accept, 'x-request-id': requestId },
      body: stringifyJson(fields.set('model', envText(model.document, 'model_id'))),
    };
    try {
      return await withDeadline({ ms: REPLY_TIMEOUT_MS, outer, onTimeout }, (signal) => send({ ...request, signal }));
    } catch (error: unknown) {
      if (!(error instanceof OutboundError)) throw error;
      this.logger.warn({ msg: error.message, requestId });
      throw connectionFailureOf(error);
    }
  }
}

/** For a service's root, its base or the endpoint itself. What is no address is left for the address policy to refuse. */
function completionsUrl(baseUrl: string): string {
  if (!URL.canParse(baseUrl)) return baseUrl;
  const url: URL = new URL(baseUrl);
  const path: string = url.pathname.replace(/\/$/, '') || '/v1';
  url.pathname = path.endsWith('/chat/completions') ? path : `${path}/chat/completions`;
  return url.href;
}

/** The status is long gone when a stream breaks, so an error event tells the caller that the answer is not whole. */
async function* relayed(events: Readable): AsyncGenerator<Buffer | string> {
  try {
    yield* events as AsyncIterable<Buffer>;
  } catch {
    yield BROKEN_STREAM;
  }
}
