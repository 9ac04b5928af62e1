import { type Kind, KINDS } from '../../../resources/kinds.js';
import type { ApiClient } from '../api-client.js';
import { usageError } from '../exit.js';
import { namespacedRoutes, publicModelRoutes, type KindRoutes, teamRoutes } from './kind-routes.js';

/** Takes the singular or the plural, in any letter case. `subject` starts the message if there is no such kind. */
export function kindNamed(text: unknown, subject: string = 'The kind'): Kind {
  const bare = (word: string): string =>
    word
      .normalize('NFKC')
      .toLowerCase()
      .replace(/[\s.-]|s$/g, '');
  const kind: Kind | undefined = KINDS.find(({ name }) => typeof text === 'string' && bare(name) === bare(text));
  if (kind === undefined) throw usageError(`${subject} must be one of ${KINDS.map(({ name }) => name).join(', ')}`);
  return kind;
}

export function routesFor(api: ApiClient, kind: Kind, place: { namespace: string; public?: boolean }): KindRoutes {
  if (kind.name === 'Team') return teamRoutes(api);
  return kind.name === 'Model' && place.public
    ? publicModelRoutes(api)
    : namespacedRoutes(api, place.namespace, kind.plural);
}
