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
