import type { Subject } from '../evaluations/context/material.js';

export type RepositoryEvents = 'issues' | 'pull_requests';

export interface Sender {
  /** The platform's id for a chat user, and the login on a code host. */
  readonly id: string;
  readonly name?: string;
  readonly isBot?: boolean;
}

export interface Message {
  /** As the platform's API gives it too, so that a fetched comment is recognised. */
  readonly id: string;
  readonly text: string;
  readonly sender: Sender;
  readonly quote?: string;
  readonly time?: string;
}

/** A channel, a direct conversation, or one issue or pull request. */
export interface Conversation {
  readonly id: string;
  readonly name?: string;
  readonly topic?: string;
  readonly isDirect?: boolean;
}

export interface RepositoryFacts {
  /** The host's own id, which a rename keeps. */
  readonly id: string;
  /** `owner/name`. */
  readonly name: string;
  readonly events: RepositoryEvents;
  readonly event: { readonly name: string; readonly action: string };
  readonly subject: Subject;
  readonly baseSha?: string;
  readonly headSha?: string;
  /** Whether the sender is a collaborator, where the payload itself says. */
  readonly isCollaborator?: boolean;
}

/** What every connector turns its platform's events into. Plain JSON. */
export interface IncomingEvent {
  /** The same for one message, however often and in whatever form it arrives. */
  readonly identity: string;
  readonly conversation: Conversation;
  /** For a reply in a chat thread, the id of the message that began it. */
  readonly threadId?: string;
  readonly message: Message;
  /** The platform's ids of the users that a chat message mentions. */
  readonly mentions?: readonly string[];
  /** The account that our agents speak as, where the event itself says. */
  readonly account?: string;
  /** Whether that account wrote it. */
  readonly isEcho?: boolean;
  /** The reply of ours that it claims to be, coming back from the platform. */
  readonly replyId?: string;
  readonly repository?: RepositoryFacts;
}

export const REPLY_ID_PREFIX: string = 'reply_';

/** A top-level chat message begins a thread of its own. An issue, or a direct conversation, is all one thread. */
export function threadOf({ conversation, threadId, message, repository }: IncomingEvent): string {
  return repository !== undefined || conversation.isDirect ? conversation.id : (threadId ?? message.id);
}
