import type { Subcode } from './subcode.js';

export interface ApiErrorOptions {
  readonly subcode?: Subcode;
  /** Whether the same request may succeed later. */
  readonly retryable?: boolean;
  readonly retryAfterSeconds?: number;
  /** Further fields for the body of a management error. */
  readonly details?: object;
}

/** A failure that the caller is meant to read. Its message never holds a secret or a provider's words. */
export class ApiError extends Error {
  readonly subcode: Subcode | undefined;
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
    this.subcode = options.subcode;
    this.retryable = options.retryable ?? false;
    this.retryAfterSeconds = options.retryAfterSeconds;
    this.details = options.details;
  }
}

export const badRequest = (message: string, subcode?: Subcode): ApiError =>
  new ApiError(400, 'invalid_request', message, { subcode });
export const unauthenticated = (message: string): ApiError => new ApiError(401, 'unauthenticated', message);
export const forbidden = (message: string, subcode?: Subcode): ApiError =>
  new ApiError(403, 'forbidden', message, { subcode });
export const notFound = (message: string, subcode?: Subcode): ApiError =>
  new ApiError(404, 'not_found', message, { subcode });
export const conflict = (message: string, subcode?: Subcode): ApiError =>
  new ApiError(409, 'conflict', message, { subcode });

export function rateLimited(cause: string, waitMs: number): ApiError {
  const retryAfterSeconds: number = Math.ceil(waitMs / 1000);
  const message: string = `${cause}. Try again in ${retryAfterSeconds} seconds`;
  return new ApiError(429, 'rate_limited', message, { retryable: true, retryAfterSeconds });
}

export function overloaded(cause: string): ApiError {
  return new ApiError(503, 'overloaded', `${cause}. Try again shortly`, { retryable: true, retryAfterSeconds: 1 });
}
