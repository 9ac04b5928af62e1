export type OutboundFailure = 'address refused' | 'unreachable' | 'unusable reply';

/** All that callers learn of a failed call. The library's own errors carry the request's headers, key included. */
export class OutboundError extends Error {
  constructor(
    readonly kind: OutboundFailure,
    message: string,
  ) {
    super(message);
  }
}
