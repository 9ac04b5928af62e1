import type { IncomingEvent, RepositoryFacts } from '../../incoming-event.js';
import type { OutgoingReply, Posted } from '../../platform-exchanges.js';
import { type PlatformClient, segment } from '../platform-client.js';
import type { Replies } from '../platform.js';
import { commentNumber, postedAs } from './comments.js';
import { issuePath, pullPath, repositoryPath } from './github-paths.js';
import { withMark } from './reply-mark.js';

/** For GitHub, and for Gitea, which follows it. */
export const GITHUB_STYLE_REPLIES: Replies = { isDeleted, post };

async function isDeleted(client: PlatformClient, { repository, message }: IncomingEvent): Promise<boolean> {
  const inline: string | undefined = commentNumber(message.id, 'review-comment');
  const number: string | undefined = inline ?? commentNumber(message.id, 'comment');
  if (number === undefined) return false;
  const path: string = `${repositoryPath(repository!)}/${inline ? 'pulls' : 'issues'}/comments/${number}`;
  return client.isMissing(path, issuePath(repository!));
}

async function post(client: PlatformClient, reply: OutgoingReply): Promise<Posted> {
  const repository: RepositoryFacts = reply.to.repository!;
  const thread: string | undefined = reply.to.commentThreadId;
  const path: string =
    thread === undefined
      ? `${issuePath(repository)}/comments`
      : `${pullPath(repository)}/comments/${segment(thread)}/replies`;
  const { payload } = await client.post(path, { body: withMark(reply) });
  return postedAs(repository, payload, thread === undefined ? 'comment' : 'review-comment');
}
