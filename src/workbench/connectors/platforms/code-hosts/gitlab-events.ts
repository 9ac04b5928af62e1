import type { Subject } from '../../../evaluations/context/context-parts.js';
import type { HookRequest } from '../hook-request.js';
import type { Payload } from '../payload.js';
import { type HookContent, unused } from '../platform.js';
import { type Activity, isAccount, opening, remark, update } from './activity.js';
import { commentId } from './comments.js';

const BOOKKEEPING: readonly string[] = ['updated_at', 'updated_by_id', 'last_edited_at', 'last_edited_by_id'];

export function readGitlab({ payload }: HookRequest, account: string | undefined): HookContent {
  const kind: string | undefined = payload.at('object_kind').text;
  if (kind === 'note') return noteIn(payload, account);
  // An epic is a work item too, but belongs to no project.
  const isIssue: boolean =
    kind === 'issue' || (kind === 'work_item' && payload.at('project', 'id').present !== undefined);
  if (!isIssue && kind !== 'merge_request') return unused(kind);

  const activity: Activity = activityIn(payload, payload.at('object_attributes'), !isIssue, account);
  if (activity.repository.event.action === 'open') return opening(activity);
  const changed: string[] = Object.keys(payload.at('changes').value ?? {}).filter(
    (field) => !BOOKKEEPING.includes(field),
  );
  const detail: string = payload.at('object_attributes', 'oldrev').present
    ? 'new commits'
    : changed.slice(0, 10).join(', ');
  return update(activity, detail || undefined, payload.at('changes').value);
}

function noteIn(payload: Payload, account: string | undefined): HookContent {
  const note: Payload = payload.at('object_attributes');
  const subject: Payload | undefined = payload.at('merge_request').present ?? payload.at('issue').present;
  if (note.at('system').flag) return unused('system note');
  // A reply to it would have more readers than it has. Older versions tell only by the type of the event.
  const isConfidential: boolean = payload.at('event_type').text === 'confidential_note';
  if (note.at('internal').flag || (isConfidential && !subject?.at('confidential').flag)) return unused('internal note');
  if (subject === undefined || !payload.at('project', 'id').present)
    return unused(`${note.at('noteable_type').text} note`);

  const activity: Activity = activityIn(payload, subject, payload.at('merge_request').present !== undefined, account);
  const isEdit: boolean = note.at('action').text === 'update';
  const quote: string | undefined = note.at('position', 'new_path').label;
  // A lone comment has no type. Replying under it would make a thread, and an unresolved one can block a merge.
  const threadId: string | undefined = note.at('type').present && note.at('discussion_id').label;
  const text: string = note.at('note').text ?? '';
  return remark(activity, { id: commentId(note), text, quote, threadId, change: isEdit ? 'edited' : 'created' });
}

function activityIn(
  payload: Payload,
  subject: Payload,
  isMergeRequest: boolean,
  account: string | undefined,
): Activity {
  const attributes: Payload = payload.at('object_attributes');
  const name: string = payload.at('object_kind').id;
  const login: string = payload.at('user', 'username').id;
  // The author is given only by number.
  const isAuthor: boolean = subject.at('author_id').value === payload.at('user', 'id').value;
  return {
    sender: { id: login, name: payload.at('user', 'name').label },
    isOwn: isAccount(login, account),
    time: attributes.at('updated_at').time,
    repository: {
      id: payload.at('project', 'id').id,
      name: payload.at('project', 'path_with_namespace').id,
      events: isMergeRequest ? 'pull_requests' : 'issues',
      // Older notes, and the hook's Test button, name no action.
      event: { name, action: attributes.at('action').label ?? (name === 'note' ? 'create' : 'update') },
      subject: { ...subjectOf(subject, isMergeRequest), author: isAuthor ? login : undefined },
      headSha: subject.at('last_commit', 'id').label,
    },
  };
}

function subjectOf(subject: Payload, isMergeRequest: boolean): Subject {
  return {
    kind: isMergeRequest ? 'pull_request' : 'issue',
    number: subject.at('iid').whole,
    title: subject.at('title').label ?? '',
    url: subject.at('url').label,
    labels: subject.at('labels').items.flatMap((label) => label.at('title').label ?? []),
    state: subject.at('state').label,
    draft: subject.at('draft').flag,
    body: subject.at('description').text ?? '',
  };
}
