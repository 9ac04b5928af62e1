import { withDeadline } from '../../platform/deadline.js';
import { ApiError } from '../../platform/errors/api-error.js';
import type { Subcode } from '../../platform/errors/subcode.js';

export type ExecutionFailure = keyof typeof FAILURES;

/** `input` if this one input was refused or cannot fit, and `model` if any input would have failed. */
export type FailureScope = 'input' | 'model';

interface FailureDescription {
  readonly status: number;
  readonly code: string;
  readonly message: string;
  /** What an evaluation gives as the reason for having no answer. */
  readonly reason: string;
  readonly scope: FailureScope;
  /** Whether it may end with nobody repairing anything. */
  readonly mayPass: boolean;
}

const REJECTED = { status: 502, code: 'upstream_rejected' } as const;
const OF_INPUT = { ...REJECTED, reason: 'unsupported_input', scope: 'input', mayPass: false } as const;
const LASTING = { ...REJECTED, scope: 'model', mayPass: false } as const;
const PASSING = { ...REJECTED, scope: 'model', mayPass: true } as const;

/** What each failure means. A caller hears these words and never the provider's, which may quote the key or the state. */
export const FAILURES = {
  inputTooLong: { ...OF_INPUT, message: 'Decision input is too long for the model' },
  inputRejected: { ...OF_INPUT, message: 'Decision upstream rejected the request' },
  inputBlocked: { ...OF_INPUT, message: "Decision input was refused by the provider's firewall or content filter" },

  keyRejected: { ...LASTING, reason: 'credentials', message: 'Decision upstream rejected the API key' },
  noCredit: {
    ...LASTING,
    reason: 'insufficient_balance',
    message: 'Decision upstream has no credit left for this key',
  },
  wrongAddress: { ...LASTING, reason: 'provider', message: 'Decision upstream is not at this address. Check base_url' },
  unknownModel: { ...LASTING, reason: 'provider', message: 'Decision upstream has no such model. Check model_id' },
  rejected: { ...LASTING, reason: 'provider', message: 'Decision upstream rejected the request' },
  addressRefused: {
    ...LASTING,
    status: 503,
    code: 'invalid_model_config',
    reason: 'credentials',
    message: 'Decision model configuration is unusable',
  },

  outage: { ...PASSING, reason: 'provider', message: 'Decision upstream is unavailable' },
  timeout: {
    ...PASSING,
    status: 504,
    code: 'upstream_timeout',
    reason: 'timeout',
    message: 'Decision upstream timed out',
  },
  rateLimited: {
    ...PASSING,
    status: 429,
    code: 'upstream_rate_limited',
    reason: 'capacity',
    message: 'Decision upstream is rate limited',
  },
  invalidReply: {
    ...PASSING,
    code: 'upstream_invalid_response',
    reason: 'invalid_response',
    message: 'Decision upstream response is unusable',
  },
} as const satisfies Record<string, FailureDescription>;

/** For the failures that share the code `upstream_rejected`. */
const SUBCODES: Readonly<Partial<Record<ExecutionFailure, Subcode>>> = {
  inputTooLong: 'input_too_long',
  inputRejected: 'input_rejected',
  inputBlocked: 'input_blocked',
  keyRejected: 'key_rejected',
  noCredit: 'no_credit',
  wrongAddress: 'wrong_address',
  unknownModel: 'unknown_model',
  outage: 'provider_outage',
};

export class ExecutionError extends ApiError {
  constructor(
    readonly failure: ExecutionFailure,
    { detail, retryAfterSeconds }: { detail?: string; retryAfterSeconds?: number } = {},
  ) {
    const { status, code, message, mayPass } = FAILURES[failure];
    // An unusable reply has been paid for, so a client is not asked to send the same request straight back.
    const retryable: boolean = mayPass && failure !== 'invalidReply';
    super(status, code, detail === undefined ? message : `${message}. ${detail}`, {
      subcode: SUBCODES[failure],
      retryable,
      retryAfterSeconds,
    });
  }
}

/** Gives a model so much time, after which it has timed out. */
export function withModelDeadline<Result>(
  ms: number,
  outer: AbortSignal | undefined,
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  return withDeadline({ ms, outer, onTimeout: () => new ExecutionError('timeout') }, work);
}
