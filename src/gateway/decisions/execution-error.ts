import { ApiError } from '../../platform/errors/api-error.js';
import type { OutboundReply } from '../../platform/outbound/outbound-client.js';
import type { OutboundError } from '../../platform/outbound/outbound-error.js';

export type Failure = keyof typeof FAILURES;

/** A caller hears these fixed words and never the provider's, which may quote the key or the state. */
const FAILURES = {
  timeout: [504, 'upstream_timeout', true, 'Decision upstream timed out'],
  rateLimited: [429, 'upstream_rate_limited', true, 'Decision upstream is rate limited'],
  outage: [502, 'upstream_rejected', true, 'Decision upstream is unavailable'],
  keyRejected: [502, 'upstream_rejected', false, 'Decision upstream rejected the API key'],
  inputTooLong: [502, 'upstream_rejected', false, 'Decision input is too long for the model'],
  inputRejected: [502, 'upstream_rejected', false, 'Decision upstream rejected the request'],
  rejected: [502, 'upstream_rejected', false, 'Decision upstream rejected the request'],
  invalidReply: [502, 'upstream_invalid_response', false, 'Decision upstream response is unusable'],
  addressRefused: [503, 'invalid_model_config', false, 'Decision model configuration is unusable'],
} as const satisfies Record<string, [status: number, code: string, retryable: boolean, message: string]>;

/** How TypeSafe and OpenAI each say that the context limit was passed. */
const TOO_LONG: RegExp = /max_tokens_exceeded|exceeds the token limit|context_length_exceeded/;

export class ExecutionError extends ApiError {
  constructor(
    readonly failure: Failure,
    cause?: string,
  ) {
    const [status, code, retryable, message] = FAILURES[failure];
    super(status, code, cause === undefined ? message : `${message}. ${cause}`, { retryable });
  }

  static ofStatus({ status, body }: OutboundReply): ExecutionError {
    if (status === 429) return new ExecutionError('rateLimited');
    if (status >= 500) return new ExecutionError('outage');
    if (status === 401 || status === 403) return new ExecutionError('keyRejected');
    if (status === 413 || (status === 400 && TOO_LONG.test(body.toString()))) return new ExecutionError('inputTooLong');
    return new ExecutionError(status === 400 || status === 422 ? 'inputRejected' : 'rejected');
  }

  static ofConnection({ kind, message }: OutboundError): ExecutionError {
    if (kind === 'address refused') return new ExecutionError('addressRefused', message);
    return new ExecutionError(kind === 'unreachable' ? 'outage' : 'invalidReply');
  }
}
