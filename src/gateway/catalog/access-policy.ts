import type { User } from '../../identity/teams/user.entity.js';
import { envText, modelTypeOf } from './model-document.js';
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

export function speaksChatCompletions({ document }: Model): boolean {
  return (
    modelTypeOf(document) === 'llm' &&
    (document.spec.protocol ?? envText(document, 'model')) === 'openai' &&
    (document.spec.apiFormat ?? 'chat/completions') === 'chat/completions' &&
    ['base_url', 'model_id'].every((name) => envText(document, name)?.trim())
  );
}

export function canBeCalled(model: Model): boolean {
  return belongsInCatalog(model) || speaksChatCompletions(model);
}

export function isEmbedded({ endpoint }: Model): boolean {
  return endpoint === EMBEDDED_ENDPOINT;
}

/** The wanted models that a user is offered, by name with the embedded one last. None hides another. */
export function offeredTo<Row extends Model>(
  user: User,
  reachable: readonly Row[],
  wanted: (model: Row) => boolean,
): Row[] {
  return reachable.filter((model) => isOpenTo(user, model) && wanted(model)).sort(inListOrder);
}

export function inListOrder(a: Model, b: Model): number {
  return (
    Number(isEmbedded(a)) - Number(isEmbedded(b)) ||
    byCodePoint(a.name, b.name) ||
    LISTED_SOURCES.indexOf(a.type) - LISTED_SOURCES.indexOf(b.type) ||
    byCodePoint(a.namespace, b.namespace)
  );
}

const LISTED_SOURCES: readonly Model['type'][] = ['user', 'group', 'public'];

/** `<` compares UTF-16 units, which puts an emoji before some Chinese punctuation. */
export function byCodePoint(a: string, b: string): number {
  let index: number = 0;
  while (index < a.length && a.charCodeAt(index) === b.charCodeAt(index)) index++;
  return (a.codePointAt(index) ?? -1) - (b.codePointAt(index) ?? -1);
}
