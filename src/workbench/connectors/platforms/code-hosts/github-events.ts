import { head } from '../../../evaluations/context/cut.js';
import type { Subject } from '../../../evaluations/context/context-parts.js';
import type { Payload } from '../payload.js';
import { type HookContent, unused } from '../platform.js';
import { type Activity, fingerprint, isAccount, opening, type HostComment, remark, update } from './activity.js';
import { commentId, type CommentKind } from './comments.js';

const MAX_QUOTE_BYTES: number = 2048;
const REMARK_CHANGES: ReadonlyMap<string, HostComment['change']> = new Map([
  ['created', 'created'],
  ['submitted', 'created'],
  ['reviewed', 'created'],
  ['edited', 'edited'],
  ['deleted', 'deleted'],
]);

/** What each of a host's events is about, by the name in its header. */
export type EventKinds = ReadonlyMap<string, 'subject' | CommentKind>;

/** Reads GitHub's events, and Gitea's, which follow them. */
export function readGithubStyle(
  kinds: EventKinds,
  name: string | undefined,
  payload: Payload,
  account: string | undefined,
): HookContent {
  const kind: 'subject' | CommentKind | undefined = kinds.get(name ?? '');
  if (kind === undefined) return unused(name);

  const activity: Activity = activityIn(payload, name!, account);
  const { action } = activity.repository.event;
  if (kind === 'subject') return action === 'opened' ? opening(activity) : updateIn(payload, activity);
  const change: HostComment['change'] | undefined = REMARK_CHANGES.get(action);
  if (change === undefined) return updateIn(payload, activity);
  if (change === 'created' && isOnlyInlineComments(payload.at('review')))
    return {
      kind: 'ignored',
      cause: 'It is the empty review around inline comments, which come as events of their own',
    };
  return remark(activity, { ...(kind === 'review' ? reviewIn(payload, activity) : commentIn(payload, kind)), change });
}

function isOnlyInlineComments(review: Payload): boolean {
  return review.at('state').text?.toLowerCase() === 'commented' && review.at('body').text === undefined;
}

function activityIn(payload: Payload, name: string, account: string | undefined): Activity {
  // A comment on a pull request comes with an `issue` that points to it. Gitea adds the pull request itself.
  const subject: Payload = payload.at('pull_request').present ?? payload.at('issue');
  const isPullRequest: boolean = Boolean(payload.at('pull_request').present ?? subject.at('pull_request').present);
  const written: Payload = payload.at('comment').present ?? payload.at('review').present ?? subject;
  const login: string = payload.at('sender', 'login').id;
  return {
    sender: { id: login, isBot: payload.at('sender', 'type').text === 'Bot' || undefined },
    isOwn: isAccount(login, account),
    time: written.at('updated_at').time ?? written.at('submitted_at').time ?? subject.at('updated_at').time,
    repository: {
      id: payload.at('repository', 'id').id,
      name: payload.at('repository', 'full_name').id,
      events: isPullRequest ? 'pull_requests' : 'issues',
      event: { name, action: payload.at('action').id },
      subject: subjectOf(subject, isPullRequest),
      baseSha: subject.at('base', 'sha').label,
      headSha: subject.at('head', 'sha').label,
      isCollaborator: provesWriteAccess(payload.at('repository', 'owner'), written, login) || undefined,
    },
  };
}

/** A person's repository has no read-only collaborators. An organization's has, so there only the API can say. */
function provesWriteAccess(owner: Payload, written: Payload, login: string): boolean {
  if (owner.at('login').text === login) return true;
  // The association is that of whoever wrote the text, who need not be the sender.
  const association: string | undefined =
    written.at('user', 'login').text === login ? written.at('author_association').text : undefined;
  return association === 'OWNER' || (association === 'COLLABORATOR' && owner.at('type').text === 'User');
}

function subjectOf(subject: Payload, isPullRequest: boolean): Subject {
  return {
    kind: isPullRequest ? 'pull_request' : 'issue',
    number: subject.at('number').whole,
    title: subject.at('title').label ?? '',
    url: subject.at('html_url').label,
    author: subject.at('user', 'login').label,
    labels: subject.at('labels').items.flatMap((label) => label.at('name').label ?? []),
    state: subject.at('merged').flag ? 'merged' : subject.at('state').label,
    draft: isPullRequest ? subject.at('draft').flag : undefined,
    body: subject.at('body').text ?? '',
  };
}

function updateIn(payload: Payload, activity: Activity): HookContent {
  const detail: string | undefined =
    payload.at('label', 'name').label ??
    payload.at('assignee', 'login').label ??
    payload.at('requested_reviewer', 'login').label ??
    payload.at('requested_team', 'name').label ??
    payload.at('milestone', 'title').label;
  // Gitea does not say who was assigned, only who now is.
  const assignees: Payload[] = (payload.at('pull_request').present ?? payload.at('issue')).at('assignees').items;
  return update(activity, detail, [assignees.map((user) => user.at('login').text), payload.at('review', 'id').number]);
}

function commentIn(payload: Payload, kind: CommentKind): Omit<HostComment, 'change'> {
  const comment: Payload = payload.at('comment');
  // An inline comment is about the last line of its hunk.
  const lines: string[] | undefined = comment.at('diff_hunk').text?.split('\n').slice(-5);
  const quote: string | undefined = lines && head([comment.at('path').label, ...lines].join('\n'), MAX_QUOTE_BYTES);
  // GitHub takes a reply only under the first comment of a thread.
  const first: Payload = comment.at('in_reply_to_id').present ?? comment.at('id');
  const threadId: string | undefined = kind === 'review-comment' ? first.id : undefined;
  return { id: commentId(comment, kind), text: comment.at('body').text ?? '', quote, threadId };
}

function reviewIn(payload: Payload, { repository, sender, time }: Activity): Omit<HostComment, 'change'> {
  const review: Payload = payload.at('review');
  const body: string | undefined = review.at('body').text ?? review.at('content').text;
  const result: string = review.at('state').label ?? repository.event.name.replace('pull_request_', '');
  return {
    // Gitea's reviews come without an id.
    id: review.at('id').present ? commentId(review, 'review') : `review-${fingerprint(sender.id, time, result, body)}`,
    text: [`Review: ${result.toLowerCase().replaceAll('_', ' ')}`, body].filter(Boolean).join('\n\n'),
  };
}
