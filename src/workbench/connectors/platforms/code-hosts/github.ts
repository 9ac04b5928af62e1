import { MAX_HISTORY } from '../../../evaluations/context/context-builder.js';
import type { ChangedFile, HistoryEntry } from '../../../evaluations/context/context-parts.js';
import type { RepositoryFacts } from '../../incoming-event.js';
import { CallFailed, hasStatus } from '../call-failed.js';
import type { Payload } from '../payload.js';
import { type PlatformClient, type PlatformReply, rootAt } from '../platform-client.js';
import type { Changes, Platform } from '../platform.js';
import { hexHmac, requireProof } from '../signatures.js';
import { entryOf } from './comments.js';
import { type EventKinds, readGithubStyle } from './github-events.js';
import { issuePath, permissionPath, pullPath, repositoryPath } from './github-paths.js';
import { GITHUB_STYLE_REPLIES } from './github-replies.js';

const PUBLIC_API: string = 'https://api.github.com';

const EVENTS: EventKinds = new Map([
  ['issues', 'subject'],
  ['pull_request', 'subject'],
  ['issue_comment', 'comment'],
  ['pull_request_review', 'review'],
  ['pull_request_review_comment', 'review-comment'],
]);

export const GITHUB: Platform = {
  carries: 'repositories',
  fields: ['botUserId', 'baseUrl', 'token'],
  api: {
    root: (baseUrl = PUBLIC_API) => (rootAt(baseUrl) === 'https://github.com' ? PUBLIC_API : rootAt(baseUrl)),
    headers: (token) => ({ authorization: `Bearer ${token}` }),
  },
  host: { comments, changes, hasWriteAccess },
  replies: GITHUB_STYLE_REPLIES,
  verify: (request, secret) => requireProof(request, 'X-Hub-Signature-256', `sha256=${hexHmac(secret, request.body)}`),
  read: (request, account) => readGithubStyle(EVENTS, request.header('X-GitHub-Event'), request.payload, account),
};

/** `permission` counts teams and the organization, and gives the base of any role: `maintain` is `write`. */
async function hasWriteAccess(client: PlatformClient, repository: RepositoryFacts, login: string): Promise<boolean> {
  try {
    const answer: PlatformReply | undefined = await client.find(
      permissionPath(repository, login),
      repositoryPath(repository),
    );
    return answer !== undefined && ['admin', 'write'].includes(answer.payload.at('permission').id);
  } catch (error: unknown) {
    if (!hasStatus(error, 403, 404) || error.attempt.result === 'away') throw error;
    const cause: string = `${error.message}. The token must reach the repository, and its account must be able to push`;
    throw new CallFailed({ result: 'failed', cause });
  }
}

async function comments(client: PlatformClient, repository: RepositoryFacts): Promise<HistoryEntry[]> {
  const [plain, inline] = await Promise.all([
    lastPages(client, `${issuePath(repository)}/comments?per_page=${MAX_HISTORY}`),
    repository.events === 'pull_requests'
      ? client.get(`${pullPath(repository)}/comments?sort=created&direction=desc&per_page=${MAX_HISTORY}`)
      : undefined,
  ]);
  return [
    ...plain.map((comment) => entryOf(comment, comment.at('user', 'login'))),
    ...(inline?.payload.list ?? [])
      .toReversed()
      .map((comment) => entryOf(comment, comment.at('user', 'login'), 'review-comment')),
  ].toSorted((a, b) => (a.time ?? '').localeCompare(b.time ?? ''));
}

/** GitHub lists an issue's comments only oldest first, and its last page may hold just one. */
async function lastPages(client: PlatformClient, path: string): Promise<Payload[]> {
  const first: PlatformReply = await client.get(path);
  const last: number = Number(/[?&]page=(\d+)[^>]*>; rel="last"/.exec(String(first.headers.link))?.[1] ?? 1);
  const pages: PlatformReply[] = await Promise.all(
    [last - 1, last]
      .filter((page) => page > 0)
      .map(async (page) => (page === 1 ? first : client.get(`${path}&page=${page}`))),
  );
  return pages.flatMap(({ payload }) => payload.list);
}

async function changes(client: PlatformClient, repository: RepositoryFacts): Promise<Changes> {
  const path: string = pullPath(repository);
  const [{ payload: pull }, commits, listed] = await Promise.all([
    client.get(path),
    client.get(`${path}/commits?per_page=30`),
    client.get(`${path}/files?per_page=100`),
  ]);
  const files: ChangedFile[] = listed.payload.list.map((file) => ({
    path: file.at('filename').label ?? '',
    status: file.at('status').label,
    additions: file.at('additions').number,
    deletions: file.at('deletions').number,
    patch: file.at('patch').text,
  }));
  return {
    baseSha: pull.at('base', 'sha').label,
    headSha: pull.at('head', 'sha').label,
    commitMessages: commits.payload.list.flatMap((commit) => commit.at('commit', 'message').text ?? []),
    files,
    filesTruncated: (pull.at('changed_files').number ?? 0) > files.length,
    // A binary file has no patch either, but then no changed lines.
    lacksPatches: files.some(
      ({ patch, additions, deletions }) => patch === undefined && Boolean(additions || deletions),
    ),
  };
}
