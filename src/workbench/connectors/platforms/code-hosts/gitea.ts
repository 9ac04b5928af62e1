import parseDiff from 'parse-diff';
import { MEBIBYTE } from '../../../../platform/http/payload.js';
import type { ChangedFile, HistoryEntry } from '../../../evaluations/context/context-parts.js';
import type { RepositoryFacts } from '../../incoming-event.js';
import { type PlatformClient, rootAt } from '../platform-client.js';
import type { Changes, Platform } from '../platform.js';
import { hexHmac, requireProof } from '../signatures.js';
import { entryOf } from './comments.js';
import { fileStatus } from './file-status.js';
import { hasWriteAccess } from './gitea-access.js';
import { type EventKinds, readGithubStyle } from './github-events.js';
import { issuePath, pullPath } from './github-paths.js';
import { GITHUB_STYLE_REPLIES } from './github-replies.js';

/** Far more than a model is sent, so that one long file at the start does not hide the rest. */
const MAX_DIFF_BYTES: number = MEBIBYTE;

const EVENTS: EventKinds = new Map([
  ['issues', 'subject'],
  ['pull_request', 'subject'],
  ['issue_comment', 'comment'],
  ['pull_request_approved', 'review'],
  ['pull_request_rejected', 'review'],
  ['pull_request_comment', 'review'],
]);

export const GITEA: Platform = {
  carries: 'repositories',
  fields: ['botUserId', 'baseUrl', 'token'],
  api: {
    root: (baseUrl) => baseUrl && rootAt(baseUrl, '/api/v1'),
    headers: (token) => ({ authorization: `token ${token}` }),
  },
  host: { comments, changes, hasWriteAccess },
  replies: GITHUB_STYLE_REPLIES,
  // Unlike GitHub, Gitea signs the JSON inside a form.
  verify: (request, secret) => requireProof(request, 'X-Gitea-Signature', hexHmac(secret, request.json)),
  read: (request, account) => readGithubStyle(EVENTS, request.header('X-Gitea-Event'), request.payload, account),
};

async function comments(client: PlatformClient, repository: RepositoryFacts): Promise<HistoryEntry[]> {
  const { payload } = await client.get(`${issuePath(repository)}/comments`);
  return payload.list.map((comment) => entryOf(comment, comment.at('user', 'login')));
}

async function changes(client: PlatformClient, repository: RepositoryFacts): Promise<Changes> {
  const path: string = pullPath(repository);
  const [{ payload: pull }, commits, diff] = await Promise.all([
    client.get(path),
    client.get(`${path}/commits?limit=50&verification=false&files=false&stat=false`),
    client.getStart(`${path}.diff`, MAX_DIFF_BYTES),
  ]);
  return {
    baseSha: pull.at('base', 'sha').label,
    // For a moment after a push, the pull request names a head that its commits and its diff have not reached.
    headSha: commits.payload.list[0]?.at('sha').label ?? pull.at('head', 'sha').label,
    commitMessages: commits.payload.list.flatMap((commit) => commit.at('commit', 'message').text ?? []).toReversed(),
    files: parseDiff(diff.text).map(changedFile),
    filesTruncated: !diff.isWhole,
    lacksPatches: !diff.isWhole,
  };
}

function changedFile({ from, to, new: isNew, deleted, additions, deletions, chunks }: parseDiff.File): ChangedFile {
  const lines: string[] = chunks.flatMap((chunk) => [chunk.content, ...chunk.changes.map(({ content }) => content)]);
  return {
    path: (deleted ? from : to) ?? '',
    status: fileStatus({ isNew, isDeleted: deleted, isRenamed: from !== to }),
    additions,
    deletions,
    patch: lines.join('\n'),
  };
}
