import type { RepositoryFacts } from '../../incoming-event.js';
import { CallFailed, hasStatus } from '../call-failed.js';
import type { Payload } from '../payload.js';
import { type PlatformClient, segment } from '../platform-client.js';
import { permissionPath, repositoryPath } from './github-paths.js';

const WRITING: readonly (string | undefined)[] = ['write', 'admin', 'owner'];
const CANNOT_TELL: string =
  "A team may read this repository but not write to it, and Gitea tells only an owner of the organization who is in which team. Use an owner's token with the scope read:organization";

/**
 * No one call of Gitea's says it. Its assignees are those who may write, and the members of teams that only read. Its
 * `permission` leaves out what a team may do to the code.
 */
export async function hasWriteAccess(
  client: PlatformClient,
  repository: RepositoryFacts,
  login: string,
): Promise<boolean> {
  const { payload: assignees } = await client.get(`${repositoryPath(repository)}/assignees`);
  if (!assignees.list.some((user) => user.at('login').text === login)) return false;

  const teams: Payload[] = await teamsOf(client, repository);
  const writers: Payload[] = teams.filter((team) =>
    [team.at('permission'), team.at('units_map', 'repo.code')].some(({ text }) => WRITING.includes(text)),
  );
  if (writers.length === teams.length) return true;

  const answers: (boolean | undefined)[] = await Promise.all(
    [
      client
        .get(permissionPath(repository, login))
        .then(({ payload }) => WRITING.includes(payload.at('permission').id)),
      ...writers.map((team) => isMember(client, team, login)),
    ].map(unlessHidden),
  );
  if (answers.includes(true)) return true;
  if (answers.includes(undefined)) throw new CallFailed({ result: 'failed', cause: CANNOT_TELL });
  return false;
}

async function teamsOf(client: PlatformClient, repository: RepositoryFacts): Promise<Payload[]> {
  try {
    return (await client.get(`${repositoryPath(repository)}/teams`)).payload.list;
  } catch (error: unknown) {
    // The repository is a person's.
    if (hasStatus(error, 405)) return [];
    throw error;
  }
}

async function isMember(client: PlatformClient, team: Payload, login: string): Promise<boolean> {
  const path: string = `/teams/${team.at('id').whole}`;
  return !(await client.isMissing(`${path}/members/${segment(login)}`, path));
}

/** Gives nothing if the token may not see the answer. */
function unlessHidden(answer: Promise<boolean>): Promise<boolean | undefined> {
  return answer.catch((error: unknown) => {
    if (hasStatus(error, 403, 404)) return undefined;
    throw error;
  });
}
