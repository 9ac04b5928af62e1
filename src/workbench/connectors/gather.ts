import type { HistoryEntry, PullRequest } from '../evaluations/context/context-parts.js';
import type { IncomingEvent, RepositoryFacts } from './incoming-event.js';
import type { Gathered } from './platform-exchanges.js';
import type { PlatformClient } from './platforms/platform-client.js';
import type { Changes, CodeHost } from './platforms/platform.js';

/** For a call that the work can go on without, whatever the cause of its failure. */
export function orNothing<Result>(call: Promise<Result>): Promise<Result | undefined> {
  return call.catch(() => undefined);
}

/** Reads what surrounds an issue or a pull request, and says what is missing. */
export async function gather(host: CodeHost, client: PlatformClient, event: IncomingEvent): Promise<Gathered> {
  const repository: RepositoryFacts = event.repository!;
  const isPullRequest: boolean = repository.events === 'pull_requests';
  const [comments, changes] = await Promise.all([
    orNothing(host.comments(client, repository)),
    isPullRequest ? orNothing(host.changes(client, repository)) : undefined,
  ]);

  const gaps: string[] = comments === undefined ? ['discussion_unavailable'] : [];
  const discussion: HistoryEntry[] | undefined = comments && earlierThan(event, comments);
  if (!isPullRequest) return { discussion, gaps };
  if (changes === undefined) return { discussion, gaps: [...gaps, 'pull_request_unavailable'] };

  const { lacksPatches, ...pullRequest } = changes;
  if (hasMoved(repository, changes))
    return { discussion, pullRequest: outline(pullRequest, repository), gaps: [...gaps, 'pull_request_moved'] };
  return { discussion, pullRequest, gaps: lacksPatches ? [...gaps, 'diff_truncated'] : gaps };
}

/** An event that has waited must not be judged by what was said after it. Hosts give times only to the second. */
function earlierThan({ message }: IncomingEvent, comments: readonly HistoryEntry[]): HistoryEntry[] {
  const own: number = comments.findIndex(({ id }) => id === message.id);
  if (own !== -1) return comments.slice(0, own);
  return comments.filter(({ time }) => !(Date.parse(time ?? '') >= Date.parse(message.time ?? '')));
}

function hasMoved(event: RepositoryFacts, now: Changes): boolean {
  return (['baseSha', 'headSha'] as const).some((side) => event[side] && now[side] && event[side] !== now[side]);
}

/** The commits and patches are those of another revision than the event's. */
function outline({ files, filesTruncated }: PullRequest, { baseSha, headSha }: RepositoryFacts): PullRequest {
  return {
    baseSha,
    headSha,
    commitMessages: [],
    files: files.map((file) => ({ ...file, patch: undefined })),
    filesTruncated,
  };
}
