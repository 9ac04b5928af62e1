import { ExecutionError, FAILURES, type FailureScope } from '../../gateway/decisions/execution-error.js';
import { ApiError } from '../../platform/errors/api-error.js';
import type { Unavailable, UnavailableReason } from '../rules/result.js';

/** With the cause in words that any member may read. A result that was stored may lack `scope` and `mayPass`. */
export interface ExplainedUnavailable extends Unavailable {
  readonly message: string;
  /** `input` if this one input was refused or cannot fit, and `model` if any input would have failed. */
  readonly scope?: FailureScope;
  /** Whether it may end with nobody repairing anything. */
  readonly mayPass?: boolean;
}

/** For the failures that are not a provider's. None of them depends on the input. */
const BY_CODE: Readonly<Record<string, UnavailableReason>> = {
  upstream_rate_limited: 'capacity',
  rate_limited: 'capacity',
  overloaded: 'capacity',
  credential_unavailable: 'credentials',
  invalid_model_config: 'credentials',
  insufficient_balance: 'insufficient_balance',
  // A question that the embedded model cannot take.
  invalid_request: 'unsupported_input',
};

/** For what is known without asking a model, and lasts until somebody changes it. */
export function explained(reason: UnavailableReason, message: string): ExplainedUnavailable {
  const scope: FailureScope = reason === 'unsupported_input' || reason === 'refused' ? 'input' : 'model';
  return { type: 'unavailable', reason, message, scope, mayPass: false };
}

/** Why an execution gave no answer. A fault of the server's own is not an answer of any kind, and is thrown on. */
export function unavailabilityOf(error: unknown): ExplainedUnavailable {
  if (!(error instanceof ApiError)) throw error;
  const { reason, scope, mayPass } =
    error instanceof ExecutionError
      ? FAILURES[error.failure]
      : { reason: BY_CODE[error.code] ?? 'provider', scope: 'model' as const, mayPass: error.retryable };
  return { type: 'unavailable', reason, message: error.message, scope, mayPass };
}
