// The one place where a provider's failure, in any status or envelope, is given its cause.
import { type JsonObject, objectOrEmpty } from '../../platform/json/json-text.js';
import { requestedWait } from '../../platform/outbound/attempt.js';
import type { OutboundReply } from '../../platform/outbound/outbound-client.js';
import type { OutboundError } from '../../platform/outbound/outbound-error.js';
import type { CallResult } from '../billing/meter.js';
import { parseUsage, type Usage } from '../billing/usage.js';
import { ExecutionError, type ExecutionFailure } from './execution-error.js';

const SHORTEST_WAIT_MS: number = 1000;
const LONGEST_WAIT_MS: number = 24 * 3_600_000;
const MAX_WORDS_LENGTH: number = 2000;

/** What a reply says went wrong, whatever its envelope. It leaves out the parts that repeat the request. */
interface ReportedError {
  /** The reply's own, or for a 200 the one that its error names. */
  readonly status: number;
  /** Its codes and types, such as `insufficient_quota`. */
  readonly codes: readonly unknown[];
  readonly words: string;
  readonly isWebPage: boolean;
}

type ErrorTest = (reported: ReportedError) => boolean;

/** The first row that fits gives the cause. */
const CAUSES: readonly (readonly [ErrorTest, ExecutionFailure])[] = [
  // OpenRouter's 402 for too much spending at once, which is temporary.
  [code('openrouter_in_flight_budget'), 'rateLimited'],
  // OpenAI says this with a 429.
  [code('insufficient_quota', 'billing_hard_limit_reached', 'billing_error'), 'noCredit'],
  [status(402), 'noCredit'],
  [status(401), 'keyRejected'],
  [code('invalid_api_key', 'authentication_error'), 'keyRejected'],
  [status(429), 'rateLimited'],
  [code('rate_limit_exceeded', 'rate_limit_error'), 'rateLimited'],

  [status(413), 'inputTooLong'],
  [code('max_tokens_exceeded', 'context_length_exceeded', 'exceed_context_size_error'), 'inputTooLong'],
  // llama.cpp says the last of these with a 500.
  [says(/max_tokens_exceeded|exceeds the token limit|maximum context length|too large to process/i), 'inputTooLong'],

  [code('content_filter', 'content_policy_violation'), 'inputBlocked'],
  [
    (reply): boolean => reply.status === 403 && (reply.isWebPage || /moderation|flagged|guardrail/i.test(reply.words)),
    'inputBlocked',
  ],
  [status(403), 'keyRejected'],

  [code('model_not_found'), 'unknownModel'],
  [
    (reply): boolean => reply.status < 500 && /unknown model|not a valid model|model \S+ not found/i.test(reply.words),
    'unknownModel',
  ],
  [(reply): boolean => reply.status >= 300 && reply.status < 400, 'wrongAddress'],
  [status(404, 405, 410), 'wrongAddress'],

  [status(408), 'timeout'],
  [status(400, 422), 'inputRejected'],
  [(reply): boolean => reply.status >= 400 && reply.status < 500, 'rejected'],
  [(reply): boolean => reply.status >= 500, 'outage'],
  // What is left is a 200 whose error names no status.
  [code('invalid_request_error'), 'inputRejected'],
  [code('server_error', 'overloaded_error'), 'outage'],
];

/** The provider answered with an error. It is paid only if that came in a 200, beside a report of usage. */
export class ProviderRejection extends ExecutionError {
  constructor(
    failure: ExecutionFailure,
    retryAfterSeconds: number | undefined,
    readonly usage: Usage | undefined,
  ) {
    super(failure, { retryAfterSeconds });
  }
}

/** Whether a successful reply's body is an error after all, as OpenRouter's is once a model has begun. */
export function holdsError(body: unknown, answerField: 'answers' | 'choices'): boolean {
  const { [answerField]: answer, error, errors, detail }: JsonObject = objectOrEmpty(body);
  return !answer && Boolean(error ?? detail ?? (Array.isArray(errors) && errors.length > 0));
}

export function rejectionOf(reply: OutboundReply): ProviderRejection {
  const text: string = reply.body.toString();
  const body: JsonObject = jsonOrWords(text);
  const isWebPage: boolean = /^\s*</.test(text) || String(reply.headers['content-type']).includes('html');
  const reported: ReportedError = errorIn(isWebPage ? {} : body, reply.status, isWebPage);
  const failure: ExecutionFailure = CAUSES.find(([fits]) => fits(reported))?.[1] ?? 'invalidReply';
  const isBusy: boolean = failure === 'rateLimited' || (failure === 'outage' && status(503, 529)(reported));
  return new ProviderRejection(
    failure,
    isBusy ? secondsToWait(reply) : undefined,
    reply.status < 300 ? parseUsage(body.usage) : undefined,
  );
}

export function connectionFailureOf({ kind, message }: OutboundError): ExecutionError {
  if (kind === 'address refused') return new ExecutionError('addressRefused', { detail: message });
  return new ExecutionError(kind === 'unreachable' ? 'outage' : 'invalidReply');
}

/** A provider that was sent a request has most likely worked on it, unless it said otherwise. */
export function billingOf(error: unknown, wasSent: boolean): CallResult {
  if (!(error instanceof ProviderRejection)) return { isPayable: wasSent, failed: true };
  return { isPayable: error.usage !== undefined, usage: error.usage, failed: true };
}

/** OpenAI, OpenRouter, Ollama and llama.cpp use `error`, TypeSafe `detail`, and Cloudflare `errors`. */
function errorIn(body: JsonObject, httpStatus: number, isWebPage: boolean): ReportedError {
  const held: unknown = body.error ?? body.detail ?? body.errors ?? body;
  const first: unknown = Array.isArray(held) ? held[0] : held;
  const error: JsonObject = typeof first === 'string' ? { message: first } : objectOrEmpty(first);
  // OpenRouter passes on what the provider behind it said.
  const { raw, limit_source: limitSource } = objectOrEmpty(error.metadata);
  const named: number | undefined = [error.code, error.status].map(Number).find((each) => each >= 400 && each < 600);
  return {
    status: httpStatus < 300 ? (named ?? httpStatus) : httpStatus,
    codes: [error.code, error.type, error.error_type, limitSource],
    words: [error.message, raw]
      .map((words) => (typeof words === 'string' ? words.slice(0, MAX_WORDS_LENGTH) : ''))
      .join('\n'),
    isWebPage,
  };
}

function jsonOrWords(text: string): JsonObject {
  try {
    return objectOrEmpty(JSON.parse(text));
  } catch {
    return { message: text };
  }
}

/** A `Retry-After` of zero, or in the past, counts as the shortest wait. */
function secondsToWait({ headers }: OutboundReply): number | undefined {
  const { 'retry-after': retryAfter, 'retry-after-ms': inMs } = headers;
  if (retryAfter === undefined && inMs === undefined) return undefined;
  const waitMs: number = Number(inMs) || Number(retryAfter) * 1000 || (requestedWait(retryAfter) ?? 0);
  return Math.ceil(Math.min(Math.max(waitMs, SHORTEST_WAIT_MS), LONGEST_WAIT_MS) / 1000);
}

function status(...statuses: number[]): ErrorTest {
  return (reported) => statuses.includes(reported.status);
}

function code(...codes: unknown[]): ErrorTest {
  return (reported) => reported.codes.some((each) => codes.includes(each));
}

function says(pattern: RegExp): ErrorTest {
  return ({ words }) => pattern.test(words);
}
