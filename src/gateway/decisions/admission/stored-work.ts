/** Work that has been acknowledged and has no caller waiting. Our own load must not change its outcome. */
export interface StoredWork {
  /** Events get room before experiments, which take in a shadow's work. */
  readonly priority: 'event' | 'experiment';
  /** The time that the model has, from when there is room to ask it. */
  readonly timeoutMs: number;
}

/** However long a provider says to wait, it is asked again after this. */
export const LONGEST_PAUSE_SECONDS: number = 60;

/**
 * Stored work that must come back later: a rate limit is used up, or the provider has said to wait. It is no
 * `ApiError`, so that nothing takes it for the model's failure.
 */
export class AskLater extends Error {
  readonly waitMs: number;

  constructor(message: string, waitMs: number) {
    super(message);
    this.waitMs = Math.min(Math.ceil(waitMs), LONGEST_PAUSE_SECONDS * 1000);
  }
}
