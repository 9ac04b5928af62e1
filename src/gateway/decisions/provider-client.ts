import { Injectable, Logger } from '@nestjs/common';
import { MEBIBYTE, utf8 } from '../../platform/http/payload.js';
import {
  type JsonMember,
  type JsonObject,
  JsonText,
  objectOrEmpty,
  stringifyJson,
} from '../../platform/json/json-text.js';
import { OutboundClient, type OutboundReply, type OutboundRequest } from '../../platform/outbound/outbound-client.js';
import { OutboundError } from '../../platform/outbound/outbound-error.js';
import { parseUsage } from '../billing/usage.js';
import type { ProtocolName } from '../catalog/model-document.js';
import { ExecutionError } from './execution-error.js';
import type { UncheckedReply } from './unchecked-reply.js';
import type { DecisionProtocol, NamedCandidate } from './protocols/decision-protocol.js';
import { Protocols } from './protocols/protocols.js';
import { connectionFailureOf, holdsError, rejectionOf } from './provider-failure.js';
import type { DecisionRequest, Question } from './question.js';

export const MODEL_ID: RegExp = /^[\w./:~@-]{1,128}$/;

/** Another machine that makes the call, and hands back the provider's reply to be read and checked here. */
export interface Relay {
  readonly name: string;
  /**
   * With `timeoutMs` it waits until that machine has room, and the time starts only then: the request's signal must hold
   * no deadline of its own. It rejects with the `timeout` failure when the time is up.
   */
  send(request: OutboundRequest, timeoutMs?: number): Promise<OutboundReply>;
}

export interface ProviderCall {
  readonly protocol: ProtocolName;
  readonly endpoint: string;
  readonly modelId: string;
  /** `authorization`, and the model's own headers. */
  readonly headers: Readonly<Record<string, string>>;
  readonly requestId: string;
  readonly signal: AbortSignal;
  readonly onSent?: () => void;
  readonly relay?: Relay;
  /** For stored work, which waits for the relay's room. */
  readonly relayTimeoutMs?: number;
}

export type LoggedCall = Pick<ProviderCall, 'endpoint' | 'requestId'>;

/** One request to one provider, in its own protocol. */
@Injectable()
export class ProviderClient {
  private readonly logger: Logger = new Logger('provider');

  constructor(
    private readonly protocols: Protocols,
    private readonly outbound: OutboundClient,
  ) {}

  async ask(call: ProviderCall, { state, questions }: DecisionRequest): Promise<UncheckedReply> {
    const protocol: DecisionProtocol = this.protocols.named(call.protocol);
    const answeredHere: Map<string, object> = protocol.acceptsOneOption
      ? new Map<string, object>()
      : oneOptionAnswers(questions);
    const toAsk: Map<string, Question> = new Map([...questions].filter(([name]) => !answeredHere.has(name)));
    if (toAsk.size === 0) return { candidates: [...answeredHere], usage: { input_tokens: 0, output_tokens: 0 } };

    const reply: JsonText = await this.post(call, protocol.encode(call.modelId, { state, questions: toAsk }));
    const { model, usage }: JsonObject = objectOrEmpty(reply.value);
    const answers: JsonMember[] = reply.members().filter(([name]) => name === 'answers');
    const candidates: NamedCandidate[] = answers.length === 1 ? protocol.decode(answers[0]![1]) : [];
    return {
      answeredBy: typeof model === 'string' && MODEL_ID.test(model) ? model : undefined,
      usage: parseUsage(usage),
      candidates: [...answeredHere, ...candidates],
    };
  }

  private post(call: ProviderCall, body: object): Promise<JsonText> {
    const { endpoint: url, requestId, signal, onSent, relay } = call;
    const headers: Record<string, string> = {
      'content-type': 'application/json',
      accept: 'application/json',
      'x-request-id': requestId,
      ...call.headers,
    };
    const request: OutboundRequest = { method: 'POST', url, headers, body: stringifyJson(body), signal };
    return this.read(
      relay?.send(request, call.relayTimeoutMs) ?? this.outbound.send({ ...request, onSent }, MEBIBYTE),
      'answers',
      call,
    );
  }

  /** The JSON of a reply that has an answer. Any other end of a call is logged, and thrown with its cause. */
  async read(
    replying: Promise<OutboundReply>,
    answerField: 'answers' | 'choices',
    call: LoggedCall,
  ): Promise<JsonText> {
    return this.answerIn(await replying.catch((error: unknown) => this.throwCause(error, call)), answerField, call);
  }

  answerIn(reply: OutboundReply, answerField: 'answers' | 'choices', call: LoggedCall): JsonText {
    const json: JsonText | undefined = reply.status < 300 ? parseReply(reply.body) : undefined;
    if (json !== undefined && !holdsError(json.value, answerField)) return json;
    const rejection: ExecutionError = rejectionOf(reply);
    this.logger.warn({ msg: 'The provider refused', ...logged(call), status: reply.status, cause: rejection.failure });
    throw rejection;
  }

  throwCause(error: unknown, call: LoggedCall): never {
    if (!(error instanceof OutboundError)) throw error;
    this.logger.warn({ msg: error.message, ...logged(call) });
    throw connectionFailureOf(error);
  }
}

function logged({ requestId, endpoint }: LoggedCall): object {
  return { requestId, host: URL.parse(endpoint)?.host };
}

/** A choice with one option needs no model. It is answered as System One would answer it. */
function oneOptionAnswers(questions: ReadonlyMap<string, Question>): Map<string, object> {
  const answers: Map<string, object> = new Map();
  for (const [name, question] of questions) {
    if (question.type !== 'choice' || question.criteria.size > 1) continue;
    const [choice = ''] = question.criteria.keys();
    answers.set(name, { type: 'choice', choice, confidence: 1, probabilities: { [choice]: 1 } });
  }
  return answers;
}

function parseReply(body: Buffer): JsonText {
  try {
    return JsonText.parse(utf8.decode(body));
  } catch {
    throw new ExecutionError('invalidReply');
  }
}
