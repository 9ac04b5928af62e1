import { addAbortSignal, Readable } from 'node:stream';
import { Injectable } from '@nestjs/common';
import { MEBIBYTE, readPayload } from '../../platform/http/payload.js';
import { type JsonObject, type JsonText, objectOrEmpty, stringifyJson } from '../../platform/json/json-text.js';
import { OutboundClient, type OutboundRequest } from '../../platform/outbound/outbound-client.js';
import { Settings } from '../../platform/settings/settings.js';
import type { CallOutcome } from '../apps/app-call.js';
import type { CallResult } from '../billing/meter.js';
import { priceOf } from '../billing/price.js';
import { parseUsage } from '../billing/usage.js';
import type { CallableModel } from '../catalog/granted-models.js';
import { credentialOf, envText } from '../catalog/model-document.js';
import { CredentialsService } from '../credentials/credentials.service.js';
import { errorCodeOf } from '../decisions/calls/app-calls.js';
import { ExecutionError, withModelDeadline } from '../decisions/execution-error.js';
import type { IncomingCall } from '../decisions/incoming-call.js';
import { type LoggedCall, ProviderClient } from '../decisions/provider-client.js';
import { billingOf } from '../decisions/provider-failure.js';
import { ChatAccounting, type EndChat } from './chat-accounting.js';
import { writtenTokensIn } from './chat-forecast.js';
import { ChatStream } from './chat-stream.js';
import { MAX_CHAT_BYTES } from './chat.dto.js';

export const EVENT_STREAM: string = 'text/event-stream';

/** As long as OpenAI's SDK waits. A stream must only begin by then. */
const REPLY_TIMEOUT_MS: number = 600_000;

export interface ChatOrder extends IncomingCall, CallableModel {
  readonly body: JsonText;
}

/** A call that the provider has begun to answer. It keeps its place and its reservation until it is ended. */
interface BegunCall<Reply> {
  readonly reply: Reply;
  readonly end: EndChat;
}

/** One attempt at one chat model, with the caller's credential for it, counted and charged as an execution is. */
@Injectable()
export class ChatService {
  constructor(
    private readonly credentials: CredentialsService,
    private readonly outbound: OutboundClient,
    private readonly providers: ProviderClient,
    private readonly accounting: ChatAccounting,
    private readonly settings: Settings,
  ) {}

  async complete(order: ChatOrder): Promise<JsonText> {
    const { reply, end } = await this.begin(order, 'application/json', fieldsOf(order), (request, logged) =>
      this.providers.read(this.outbound.send(request, MAX_CHAT_BYTES), 'choices', logged),
    );
    const completion: JsonObject = objectOrEmpty(reply.value);
    const likelyOutputTokens: number = Math.ceil(writtenTokensIn(completion));
    const outcome: CallOutcome = { answeredBy: typeof completion.model === 'string' ? completion.model : undefined };
    await end({ isPayable: true, failed: false, usage: parseUsage(completion.usage), likelyOutputTokens, outcome });
    return reply;
  }

  async stream(order: ChatOrder): Promise<Readable> {
    const fields: Map<string, unknown> = fieldsOf(order);
    const options: JsonObject = objectOrEmpty(order.body.member('stream_options')?.value);
    // A provider reports a stream's usage only if it is asked to.
    const addsUsage: boolean = priceOf(order.model) !== undefined && options.include_usage !== true;
    if (addsUsage) fields.set('stream_options', { ...options, include_usage: true });

    const { reply, end } = await this.begin(order, EVENT_STREAM, fields, (request, logged) =>
      this.open(request, logged),
    );
    const stream: ChatStream = new ChatStream(addAbortSignal(order.signal, reply), addsUsage);
    const endOfStream = (): CallResult => stream.end(order.signal.aborted);
    async function* relayAndPay(): AsyncGenerator<string> {
      yield* stream.relay();
      await end(endOfStream());
    }
    return Readable.from(relayAndPay(), { objectMode: false }).once('close', () => void end(endOfStream()));
  }

  private async begin<Reply>(
    order: ChatOrder,
    accept: string,
    fields: Map<string, unknown>,
    send: (request: OutboundRequest, logged: LoggedCall) => Promise<Reply>,
  ): Promise<BegunCall<Reply>> {
    const { user, model, requestId, signal: hangup } = order;
    const end: EndChat = await this.accounting.admit(order);
    let wasSent: boolean = false;
    try {
      const own: Record<string, string> = await withModelDeadline(
        this.settings.VERDICT_DECISION_TIMEOUT_MS,
        hangup,
        (signal) => this.credentials.headersFor(credentialOf(model), user, signal),
      );
      const request: Omit<OutboundRequest, 'signal'> = {
        method: 'POST',
        url: completionsUrl(model.secrets.destination),
        headers: { ...own, 'content-type': 'application/json', accept, 'x-request-id': requestId },
        body: stringifyJson(fields),
        onSent: () => (wasSent = true),
      };
      const reply: Reply = await withModelDeadline(REPLY_TIMEOUT_MS, hangup, (signal) =>
        send({ ...request, signal }, { endpoint: request.url, requestId }),
      );
      return { reply, end };
    } catch (error: unknown) {
      await end({ ...billingOf(error, wasSent), outcome: { error: errorCodeOf(error) } });
      throw error;
    }
  }

  private async open(request: OutboundRequest, logged: LoggedCall): Promise<Readable> {
    const { status, headers, body } = await this.outbound
      .open(request)
      .catch((error: unknown) => this.providers.throwCause(error, logged));
    if (status < 300 && headers['content-type']?.includes(EVENT_STREAM)) return body;

    const errorBody: Buffer = await readPayload(body, headers, MEBIBYTE).catch(() => Buffer.alloc(0));
    body.destroy();
    this.providers.answerIn({ status, headers, body: errorBody }, 'choices', logged);
    throw new ExecutionError('invalidReply');
  }
}

/** As the caller wrote them, with the provider's own id for the model. */
function fieldsOf({ body, model }: ChatOrder): Map<string, unknown> {
  return new Map<string, unknown>(body.members()).set('model', envText(model.document, 'model_id'));
}

/** For a service's root, its base or the endpoint itself. What is no address is left for the address policy to refuse. */
function completionsUrl(baseUrl: string): string {
  if (!URL.canParse(baseUrl)) return baseUrl;
  const url: URL = new URL(baseUrl);
  const path: string = url.pathname.replace(/\/$/, '') || '/v1';
  url.pathname = path.endsWith('/chat/completions') ? path : `${path}/chat/completions`;
  return url.href;
}
