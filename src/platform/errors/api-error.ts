export interface ApiErrorOptions {
  /** Whether the same request may succeed later. */
  readonly retryable?: boolean;
  readonly retryAfterSeconds?: number;
  /** Further fields for the body of a management error. */
  readonly details?: object;
}

/** A failure that the caller is meant to read. Its message never holds a secret or a provider's words. */
export class ApiError extends Error {
  readonly retryable: boolean;
  readonly retryAfterSeconds: number | undefined;
  readonly details: object | undefined;

  constructor(
    readonly status: number,
    readonly code: string,
    message: string,
    options: ApiErrorOptions = {},
  ) {
    super(message);
    this.retryable = options.retryable ?? false;
    this.retryAfterSeconds = options.retryAfterSeconds;
    this.details = options.details;
  }
}

export const badRequest = (message: string): ApiError => new ApiError(400, 'invalid_request', message);
export const unauthenticated = (message: string): ApiError => new ApiError(401, 'unauthenticated', message);
export const forbidden = (message: string): ApiError => new ApiError(403, 'forbidden', message);
export const notFound = (message: string): ApiError => new ApiError(404, 'not_found', message);
export const conflict = (message: string): ApiError => new ApiError(409, 'conflict', message);

export function rateLimited(cause: string, waitMs: number): ApiError {
  const retryAfterSeconds: number = Math.ceil(waitMs / 1000);
  const message: string = `${cause}. Try again in ${retryAfterSeconds} seconds`;
  return new ApiError(429, 'rate_limited', message, { retryable: true, retryAfterSeconds });
}

export function overloaded(cause: string): ApiError {
  return new ApiError(503, 'overloaded', `${cause}. Try again shortly`, { retryable: true, retryAfterSeconds: 1 });
}
