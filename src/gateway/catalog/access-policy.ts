import type { User } from '../../identity/teams/user.entity.js';
import { EMBEDDED_ENDPOINT, type Model } from './model.entity.js';

// Who sees and executes which model. Each function takes models from the user's own namespace, their teams' or the
// public one; a site admin gets no exemption.

export function isOpenTo(user: User, model: Model): boolean {
  if (!model.isActive) return false;
  if (model.type !== 'public') return model.document.spec.isCustomConfig !== true;
  return model.document.spec.isVisible !== false && isWhitelisted(user, model);
}

export function isWhitelisted({ userName }: User, { document: { spec } }: Model): boolean {
  if (spec.allowedUsersEnabled !== true) return true;
  return spec.allowedUsers?.some((entry) => typeof entry === 'string' && entry.trim() === userName) ?? false;
}

export function belongsInCatalog({ endpoint, document }: Model): boolean {
  return endpoint !== null && document.spec.isWeworkAvailable === true;
}

/**
 * The wanted models that a user is offered, by name with the embedded one last. A personal model hides a team's of
 * the same name, and so does one in a team whose name comes first. Nothing hides a public model.
 */
export function offeredTo<Row extends Model>(
  user: User,
  reachable: readonly Row[],
  wanted: (model: Row) => boolean,
): Row[] {
  const taken: Set<string> = new Set();
  const isFirstOfItsName = ({ name }: Row): boolean => !taken.has(name) && Boolean(taken.add(name));
  return reachable
    .filter((model) => isOpenTo(user, model) && wanted(model))
    .toSorted((a, b) => PRECEDENCE[a.type] - PRECEDENCE[b.type] || byCodePoint(a.namespace, b.namespace))
    .filter((model) => model.type === 'public' || isFirstOfItsName(model))
    .toSorted((a, b) => Number(isEmbedded(a)) - Number(isEmbedded(b)) || byCodePoint(a.name, b.name));
}

export function isEmbedded({ endpoint }: Model): boolean {
  return endpoint === EMBEDDED_ENDPOINT;
}

const PRECEDENCE: Readonly<Record<Model['type'], number>> = { user: 0, group: 1, public: 2 };

/** `<` compares UTF-16 units, which puts an emoji before some Chinese punctuation. UTF-8 bytes sort as code points. */
export function byCodePoint(a: string, b: string): number {
  return Buffer.compare(Buffer.from(a), Buffer.from(b));
}
