import type { RepositoryFacts } from '../../incoming-event.js';
import { segment } from '../platform-client.js';

// Gitea's API has the same paths.

export function repositoryPath({ name }: RepositoryFacts): string {
  return `/repos/${name.split('/').map(segment).join('/')}`;
}

/** A pull request is an issue too, and its main conversation is that issue's. */
export function issuePath(repository: RepositoryFacts): string {
  return `${repositoryPath(repository)}/issues/${repository.subject.number}`;
}

export function pullPath(repository: RepositoryFacts): string {
  return `${repositoryPath(repository)}/pulls/${repository.subject.number}`;
}

export function permissionPath(repository: RepositoryFacts, login: string): string {
  return `${repositoryPath(repository)}/collaborators/${segment(login)}/permission`;
}
