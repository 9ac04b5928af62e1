import type { Subject } from '../evaluations/context/context-parts.js';
import type { RepositoryEvents } from '../rules/situation.js';

export interface Sender {
  /** The platform's id for a chat user, and the login on a code host. */
  readonly id: string;
  readonly name?: string;
  readonly isBot?: boolean;
}

/** A file that came with a message. Verdict does not fetch it. */
export interface MessageFile {
  readonly id?: string;
  readonly name?: string;
  /** Its media type, such as `image/png`. */
  readonly type?: string;
  readonly url?: string;
}

export interface Message {
  /** As the platform's API gives it too, so that a fetched comment is recognised. */
  readonly id: string;
  readonly text: string;
  readonly sender: Sender;
  readonly quote?: string;
  readonly time?: string;
  readonly files?: readonly MessageFile[];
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
  /** True where the payload itself proves that the sender may write to the repository. */
  readonly isCollaborator?: boolean;
}

/** What every connector turns its platform's events into. Plain JSON. */
export interface IncomingEvent {
  /** The same for one message, however often and in whatever form it arrives. */
  readonly identity: string;
  readonly conversation: Conversation;
  /** For a reply in a chat thread, the id of the message that began it. */
  readonly threadId?: string;
  /** For a comment in a thread within an issue or a pull request, the host's id for that thread. */
  readonly commentThreadId?: string;
  readonly message: Message;
  /** The platform's ids of the users that a chat message mentions. */
  readonly mentions?: readonly string[];
  /** The account that our agents speak as, where the event itself says. */
  readonly account?: string;
  /** Whether that account wrote it. */
  readonly isEcho?: boolean;
  /** The reply of ours that it claims to be, coming back from the platform. */
  readonly replyId?: string;
  /** For a reply of ours that was split, what all its parts share. */
  readonly partOf?: string;
  readonly repository?: RepositoryFacts;
}

/** An earlier message has a new text, or with null has been deleted. */
export interface Amendment {
  readonly identity: string;
  readonly text: string | null;
  /** The platform's ids of the users that the new text mentions. */
  readonly mentions?: readonly string[];
}

/** What stands for a file in a message's text, which is all that the model reads. */
export function fileLine({ name }: MessageFile): string {
  return `[file: ${name ?? 'unnamed'}]`;
}

export const REPLY_ID_PREFIX: string = 'reply_';

/** A top-level chat message begins a thread of its own. An issue, or a direct conversation, is all one thread. */
export function threadOf({ conversation, threadId, message, repository }: IncomingEvent): string {
  return repository !== undefined || conversation.isDirect ? conversation.id : (threadId ?? message.id);
}
