import type { HistoryEntry } from '../../../evaluations/context/context-parts.js';
import type { RepositoryFacts } from '../../incoming-event.js';
import type { Posted } from '../../platform-exchanges.js';
import type { Payload } from '../payload.js';
import { identityOf } from './activity.js';
import { withoutMark } from './reply-mark.js';

/** Each kind is numbered on its own. */
export type CommentKind = 'comment' | 'review' | 'review-comment';

/** The same from a hook, from the API and from posting, so that one comment is never held twice. */
export function commentId(comment: Payload, kind: CommentKind = 'comment'): string {
  return `${kind}-${comment.at('id').id}`;
}

/** The host's own number for a message, if that is a comment of this kind. */
export function commentNumber(messageId: string, kind: CommentKind): string | undefined {
  return new RegExp(`^${kind}-(\\d+)$`).exec(messageId)?.[1];
}

/** A comment as a host's API lists it. */
export function entryOf(comment: Payload, author: Payload, kind?: CommentKind): HistoryEntry {
  return {
    id: commentId(comment, kind),
    sender: { id: author.label ?? 'unknown' },
    text: withoutMark(comment.at('body').text ?? '').text,
    time: comment.at('created_at').time,
  };
}

export function postedAs(repository: RepositoryFacts, comment: Payload, kind?: CommentKind): Posted {
  if (comment.at('id').number === undefined) return {};
  const messageId: string = commentId(comment, kind);
  return { messageId, identity: identityOf(repository, messageId) };
}
