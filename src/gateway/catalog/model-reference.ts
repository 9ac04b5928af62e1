import { ApiError } from '../../platform/errors/api-error.js';
import { envText } from './model-document.js';
import { type Model, nameKeyOf } from './model.entity.js';

const MAX_CANDIDATES_IN_MESSAGE: number = 10;

export function isCatalogId(reference: string): boolean {
  return /^[0-9a-f]{64}$/.test(reference);
}

/** The one model with this catalog id, name or provider id. */
export function referredModel(models: readonly Model[], reference: string): Model {
  const matches: Model[] = matcherOf(models)(reference);
  if (matches.length > 1) throw ambiguous(matches);
  if (matches.length === 1) return matches[0]!;
  const message: string = 'No model that you may call here has this id or name. GET /v1/models lists yours';
  throw new ApiError(404, 'model_not_found', message, { details: { param: 'model' } });
}

/** For each model, the most readable text that `referredModel` takes for it alone. */
export function referencesTo(models: readonly Model[]): string[] {
  const matching: Matcher = matcherOf(models);
  return models.map((model) => {
    const [first, second] = matching(model.name);
    return first === model && second === undefined ? model.name : model.catalogId;
  });
}

type Matcher = (reference: string) => Model[];

/**
 * A user's own model wins over a team's. Nothing else outranks anything: a model that somebody else adds could then take
 * over the calls, and the text in them, that were going to an old one.
 */
function matcherOf(models: readonly Model[]): Matcher {
  const byName: Map<unknown, Model[]> = groupedBy(models, ({ nameKey }) => nameKey);
  const byProviderId: Map<unknown, Model[]> = groupedBy(models, ({ document }) => envText(document, 'model_id'));
  return (reference) => {
    if (isCatalogId(reference)) return models.filter(({ catalogId }) => catalogId === reference);
    const matches: Model[] = [
      ...new Set([...(byName.get(nameKeyOf(reference)) ?? []), ...(byProviderId.get(reference) ?? [])]),
    ];
    return matches.some(({ type }) => type === 'user') ? matches.filter(({ type }) => type !== 'group') : matches;
  };
}

function groupedBy(models: readonly Model[], keyOf: (model: Model) => unknown): Map<unknown, Model[]> {
  const groups: Map<unknown, Model[]> = new Map();
  for (const model of models) {
    const group: Model[] | undefined = groups.get(keyOf(model));
    if (group === undefined) groups.set(keyOf(model), [model]);
    else group.push(model);
  }
  return groups;
}

export function sourceOf({ type, namespace }: Model): string {
  return { user: 'personal', group: `team ${namespace}`, public: 'public' }[type];
}

export function ambiguous(matches: readonly Model[]): ApiError {
  const shown: string = matches
    .slice(0, MAX_CANDIDATES_IN_MESSAGE)
    .map((model) => `${model.catalogId} (${model.name}, ${sourceOf(model)})`)
    .join('; ');
  const candidates: object[] = matches.map(({ catalogId: id, name, type, namespace }) => ({
    id,
    name,
    type,
    namespace,
  }));
  return new ApiError(400, 'ambiguous_model', `model matches ${matches.length} models. Send the id of one: ${shown}`, {
    details: { param: 'model', candidates },
  });
}
