import { MAX_HISTORY } from '../../../evaluations/context/context-builder.js';
import type { ChangedFile, HistoryEntry } from '../../../evaluations/context/context-parts.js';
import type { IncomingEvent, RepositoryFacts } from '../../incoming-event.js';
import type { OutgoingReply, Posted } from '../../platform-exchanges.js';
import type { HookRequest } from '../hook-request.js';
import type { Payload } from '../payload.js';
import { type PlatformClient, rootAt, segment } from '../platform-client.js';
import type { Changes, Platform } from '../platform.js';
import { requireProof, verifyStandardWebhook } from '../signatures.js';
import { commentNumber, entryOf, postedAs } from './comments.js';
import { fileStatus } from './file-status.js';
import { readGitlab } from './gitlab-events.js';
import { withoutQuickActions } from './quick-actions.js';
import { withMark } from './reply-mark.js';

/** The lowest role that may push. */
const DEVELOPER: number = 30;

export const GITLAB: Platform = {
  carries: 'repositories',
  fields: ['botUserId', 'baseUrl', 'token'],
  api: {
    root: (baseUrl = 'https://gitlab.com') => rootAt(baseUrl, '/api/v4'),
    headers: (token) => ({ 'private-token': token }),
  },
  host: { comments, changes, hasWriteAccess },
  replies: { render: withoutQuickActions, isDeleted, post },
  verify,
  read: readGitlab,
};

/** A signing token, which newer versions offer, starts `whsec_`. A secret token is sent as it is. */
function verify(request: HookRequest, secret: string): void {
  if (secret.startsWith('whsec_') && request.header('webhook-signature')) verifyStandardWebhook(request, secret);
  else requireProof(request, 'X-Gitlab-Token', secret);
}

function subjectPath({ id, events, subject }: RepositoryFacts): string {
  return `/projects/${segment(id)}/${events === 'issues' ? 'issues' : 'merge_requests'}/${subject.number}`;
}

/** GitLab sends no event when a note is deleted. */
async function isDeleted(client: PlatformClient, { repository, message }: IncomingEvent): Promise<boolean> {
  const number: string | undefined = commentNumber(message.id, 'comment');
  const subject: string = subjectPath(repository!);
  return number !== undefined && client.isMissing(`${subject}/notes/${number}`, subject);
}

async function post(client: PlatformClient, reply: OutgoingReply): Promise<Posted> {
  const { repository, commentThreadId } = reply.to;
  const thread: string = commentThreadId === undefined ? '' : `/discussions/${segment(commentThreadId)}`;
  const { payload } = await client.post(`${subjectPath(repository!)}${thread}/notes`, { body: withMark(reply) });
  return postedAs(repository!, payload);
}

async function comments(client: PlatformClient, repository: RepositoryFacts): Promise<HistoryEntry[]> {
  const { payload } = await client.get(
    `${subjectPath(repository)}/notes?order_by=created_at&sort=desc&per_page=${MAX_HISTORY}`,
  );
  return payload.list
    .filter((note) => !note.at('system').flag && !note.at('internal').flag)
    .map((note) => entryOf(note, note.at('author', 'username')))
    .toReversed();
}

async function changes(client: PlatformClient, repository: RepositoryFacts): Promise<Changes> {
  const path: string = subjectPath(repository);
  const [{ payload: request }, commits, diffs] = await Promise.all([
    client.get(path),
    client.get(`${path}/commits?per_page=100`),
    client.get(`${path}/diffs?per_page=100`),
  ]);
  const files: Payload[] = diffs.payload.list;
  // GitLab works out a new merge request's diff in the background.
  const isPending: boolean = files.length === 0 && !request.at('diff_refs', 'head_sha').present;
  return {
    baseSha: request.at('diff_refs', 'base_sha').label,
    headSha: request.at('diff_refs', 'head_sha').label,
    commitMessages: commits.payload.list.flatMap((commit) => commit.at('message').text ?? []).toReversed(),
    files: files.map(changedFile),
    filesTruncated: Boolean(diffs.headers['x-next-page']),
    lacksPatches: isPending || files.some((file) => file.at('too_large').flag || file.at('collapsed').flag),
  };
}

function changedFile(file: Payload): ChangedFile {
  const patch: string | undefined = file.at('diff').text;
  const count = (sign: RegExp): number | undefined =>
    patch === undefined ? undefined : (patch.match(sign)?.length ?? 0);
  return {
    path: file.at('new_path').label ?? '',
    status: fileStatus({
      isNew: file.at('new_file').flag,
      isDeleted: file.at('deleted_file').flag,
      isRenamed: file.at('renamed_file').flag,
    }),
    additions: count(/^\+/gm),
    deletions: count(/^-/gm),
    patch,
  };
}

/** The query also finds names that only resemble the login, which can fill pages. */
async function hasWriteAccess(client: PlatformClient, { id }: RepositoryFacts, login: string): Promise<boolean> {
  const path: string = `/projects/${segment(id)}/members/all?per_page=100&query=${encodeURIComponent(login)}`;
  for (let page: number = 1; ; page++) {
    const { payload, headers } = await client.get(`${path}&page=${page}`);
    const member: Payload | undefined = payload.list.find((each) => each.at('username').text === login);
    if (member !== undefined) return member.at('access_level').whole >= DEVELOPER;
    if (!headers['x-next-page']) return false;
  }
}
