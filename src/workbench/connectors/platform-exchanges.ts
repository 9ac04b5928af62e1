import type { FailedAttempt } from '../../platform/outbound/attempt.js';
import type { HistoryEntry, PullRequest } from '../evaluations/context/context-parts.js';
import type { IncomingEvent } from './incoming-event.js';

/** What a code host's API adds to an event. */
export interface Gathered {
  /** Comments from before the event, oldest first. Absent if they could not be read. */
  readonly discussion?: readonly HistoryEntry[];
  readonly pullRequest?: PullRequest;
  /** What is missing, such as `pull_request_unavailable`. */
  readonly gaps: readonly string[];
}

export interface OutgoingReply {
  /** The same on every attempt. */
  readonly id: string;
  /** The reply as an event, in the conversation and the thread where it belongs. */
  readonly to: IncomingEvent;
  /** The message that it answers, if that is still kept. */
  readonly answers?: IncomingEvent;
  readonly agent: string;
  readonly text: string;
}

/** The identity under which a post will come back as an event, and its id in a history, where the platform says. */
export interface Posted {
  readonly identity?: string;
  readonly messageId?: string;
}

export type Posting = ({ readonly result: 'accepted' } & Posted) | FailedAttempt;
