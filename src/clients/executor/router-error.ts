import { ApiError } from '../../platform/errors/api-error.js';
import { type JsonObject, objectOrEmpty } from '../../platform/json/json-text.js';

type RouterFailure = readonly [status: number, retryable: boolean, message: string];

/** The server's error codes that are passed on to an app. Its messages never are. */
const RELAYED = {
  invalid_request: [400, false, 'Invalid decision request'],
  insufficient_balance: [402, false, 'The balance is used up'],
  budget_exceeded: [402, false, "The App's budget does not cover this call"],
  model_not_found: [404, false, 'Decision model is not available'],
  upstream_rate_limited: [429, true, 'Decision upstream is rate limited'],
  upstream_invalid_response: [502, false, 'Decision upstream response is unusable'],
  invalid_model_config: [503, false, 'Decision model configuration is unusable'],
  upstream_timeout: [504, true, 'Decision upstream timed out'],
} as const satisfies Record<string, RouterFailure>;

const FAILURES = {
  ...RELAYED,
  invalid_local_authorization: [401, false, 'Send the header "Authorization: Bearer wework-local-router"'],
  route_not_found: [404, false, 'This route does not exist, or was released, or has expired'],
  internal_error: [500, false, 'The decision router failed'],
  upstream_rejected: [502, true, 'Decision upstream is unavailable'],
  credential_unavailable: [503, true, 'The user is not logged in to a Verdict server'],
} as const satisfies Record<string, RouterFailure>;

export function routerError(
  code: keyof typeof FAILURES,
  status: number = FAILURES[code][0],
  retryAfterSeconds?: number,
): ApiError {
  const [, retryable, message] = FAILURES[code];
  return new ApiError(status, code, message, { retryable, retryAfterSeconds });
}

export function refusalOfBackend(status: number, body: unknown, retryAfter: unknown): ApiError {
  if (status === 401 || status === 403) return routerError('credential_unavailable');
  if (status < 400) return rejected(502);

  const { code, retryable }: JsonObject = objectOrEmpty(objectOrEmpty(body).error);
  const seconds: number | undefined = /^\d{1,5}$/.test(String(retryAfter)) ? Number(retryAfter) : undefined;
  // To an app the server is the upstream, so the server's own limit goes by the code that apps know.
  if (code === 'rate_limited') return routerError('upstream_rate_limited', status, seconds);
  if (code === 'overloaded') return routerError('upstream_rejected', status, seconds);
  if (typeof code === 'string' && Object.hasOwn(RELAYED, code))
    return routerError(code as keyof typeof RELAYED, status);
  // A provider that refused its key or the input will do so again, though the server reports that as a 502.
  const isFinal: boolean = status < 500 || (code === 'upstream_rejected' && retryable === false);
  return isFinal ? rejected(status) : routerError('upstream_rejected', status);
}

function rejected(status: number): ApiError {
  return new ApiError(status, 'upstream_rejected', 'Decision upstream rejected the request');
}
