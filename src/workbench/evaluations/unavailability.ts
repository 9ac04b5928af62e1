import { ExecutionError, type Failure } from '../../gateway/decisions/execution-error.js';
import { ApiError } from '../../platform/errors/api-error.js';
import type { Unavailable, UnavailableReason } from '../rules/result.js';

/** With the cause in words that any member may read. */
export interface ExplainedUnavailable extends Unavailable {
  readonly message: string;
}

const BY_FAILURE: Readonly<Partial<Record<Failure, UnavailableReason>>> = {
  keyRejected: 'credentials',
  inputTooLong: 'unsupported_input',
  inputRejected: 'unsupported_input',
};

const BY_CODE: Readonly<Record<string, UnavailableReason>> = {
  upstream_timeout: 'timeout',
  upstream_rate_limited: 'capacity',
  rate_limited: 'capacity',
  overloaded: 'capacity',
  upstream_invalid_response: 'invalid_response',
  credential_unavailable: 'credentials',
  invalid_model_config: 'credentials',
  insufficient_balance: 'insufficient_balance',
  invalid_request: 'unsupported_input',
};

export function explained(reason: UnavailableReason, message: string): ExplainedUnavailable {
  return { type: 'unavailable', reason, message };
}

/** Why an execution gave no answer. A fault of the server's own is not an answer of any kind, and is thrown on. */
export function unavailabilityOf(error: unknown): ExplainedUnavailable {
  if (!(error instanceof ApiError)) throw error;
  const byFailure: UnavailableReason | undefined =
    error instanceof ExecutionError ? BY_FAILURE[error.failure] : undefined;
  return explained(byFailure ?? BY_CODE[error.code] ?? 'provider', error.message);
}
