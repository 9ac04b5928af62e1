import { hash } from 'node:crypto';
import { headAndTail } from '../../../evaluations/context/cut.js';
import type { Subject } from '../../../evaluations/context/context-parts.js';
import type { IncomingEvent, Message, RepositoryFacts, Sender } from '../../incoming-event.js';
import type { HookContent } from '../platform.js';
import { withoutMark } from './reply-mark.js';

/** The current message is never cut to fit, so it holds only this much of a description. The subject holds it all. */
const MAX_OPENING_BYTES: number = 2048;

/** Something that happened to an issue or a pull request, in terms that all code hosts share. */
export interface Activity {
  readonly repository: RepositoryFacts;
  readonly sender: Sender;
  /** Whether the sender is the account that our agents speak as. */
  readonly isOwn: boolean;
  readonly time?: string;
}

/** A comment or a review. */
export interface HostComment extends Pick<Message, 'id' | 'quote'> {
  readonly text: string;
  readonly threadId?: string;
  readonly change: 'created' | 'edited' | 'deleted';
}

export function isAccount(login: string, account: string | undefined): boolean {
  return login.toLowerCase() === account?.toLowerCase();
}

function conversationOf({ id, events, subject }: RepositoryFacts): string {
  // GitLab numbers issues and merge requests apart.
  return `${id}/${events}/${subject.number}`;
}

export function identityOf(repository: RepositoryFacts, messageId: string): string {
  return `${conversationOf(repository)} ${messageId}`;
}

/** An id for what has none on its host. A delivery's id will not do: a replay, or a second hook, has another. */
export function fingerprint(...facts: unknown[]): string {
  return hash('sha256', JSON.stringify(facts)).slice(0, 24);
}

/** Never an echo: what one of our agents opens is work like any other. */
export function opening(activity: Activity): HookContent {
  const { title, body } = activity.repository.subject;
  const text: string = `${title}\n\n${headAndTail(body, MAX_OPENING_BYTES)}`.trim();
  return { kind: 'event', event: eventOf(activity, { id: 'opened', text }) };
}

/** Any other change. `particulars` is what tells two of one kind apart within a second, such as the label added. */
export function update(activity: Activity, detail: string | undefined, particulars: unknown): HookContent {
  const { repository, sender, isOwn, time } = activity;
  const { event, subject, headSha } = repository;
  const id: string = `update-${fingerprint(event, sender.id, time, subject, headSha, detail, particulars)}`;
  const what: string = `${event.action.replaceAll('_', ' ')}${detail === undefined ? '' : ` (${detail})`}`;
  const text: string = `${nameOf(subject)} ${what}: ${subject.title}`;
  return { kind: 'event', event: { ...eventOf(activity, { id, text }), isEcho: isOwn } };
}

export function remark(activity: Activity, { id, text: marked, quote, threadId, change }: HostComment): HookContent {
  const { text, replyId } = withoutMark(marked);
  if (change !== 'created')
    return {
      kind: 'amendment',
      identity: identityOf(activity.repository, id),
      text: change === 'edited' ? text : null,
    };
  const event: IncomingEvent = eventOf(activity, { id, text, quote });
  return { kind: 'event', event: { ...event, commentThreadId: threadId, isEcho: activity.isOwn, replyId } };
}

function nameOf({ kind, number }: Subject): string {
  return `${kind === 'issue' ? 'Issue' : 'Pull request'} #${number}`;
}

function eventOf(
  { repository, sender, time }: Activity,
  message: Pick<Message, 'id' | 'text' | 'quote'>,
): IncomingEvent {
  return {
    identity: identityOf(repository, message.id),
    conversation: { id: conversationOf(repository), name: `${repository.name}#${repository.subject.number}` },
    message: { ...message, sender, time },
    repository,
  };
}
