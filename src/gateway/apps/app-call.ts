import type { CallingApp } from './app.js';

/** What is known of an App's call before it is made. */
export interface AppCall {
  readonly app: CallingApp;
  readonly userId?: number;
  readonly decisionId?: number;
  /** As JSON text. */
  readonly metadata?: string;
  /** Drawn before the answer is known, so the calls that keep their text are a random sample. */
  readonly keepsText: boolean;
}

/** What its record says of how it ended. */
export interface CallOutcome {
  readonly latencyMs?: number;
  readonly answeredBy?: string;
  readonly answers?: string;
  readonly error?: string;
  readonly state?: string;
}
