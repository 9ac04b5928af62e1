import { ApiError } from '../../platform/errors/api-error.js';
import { envText } from '../catalog/model-document.js';
import { type Model, nameKeyOf } from '../catalog/model.entity.js';

const MAX_CANDIDATES_IN_MESSAGE: number = 10;

export function isCatalogId(reference: string): boolean {
  return /^[0-9a-f]{64}$/.test(reference);
}

/**
 * The one model with this catalog id, name or provider id. No kind of match outranks another: a new model could then
 * take over the calls, and the text in them, that were going to an old one.
 */
export function referredModel(models: readonly Model[], reference: string): Model {
  const matches: Model[] = modelsMatching(models, reference);
  if (matches.length > 1) throw ambiguous(matches);
  if (matches.length === 1) return matches[0]!;
  const message: string = 'No model that you may call here has this id or name. GET /v1/models lists yours';
  throw new ApiError(404, 'model_not_found', message, { details: { param: 'model' } });
}

/** The most readable text that `referredModel` takes for this model alone. */
export function referenceTo(model: Model, models: readonly Model[]): string {
  const [first, second] = modelsMatching(models, model.name);
  return first === model && second === undefined ? model.name : model.catalogId;
}

function modelsMatching(models: readonly Model[], reference: string): Model[] {
  if (isCatalogId(reference)) return models.filter(({ catalogId }) => catalogId === reference);
  const key: string = nameKeyOf(reference);
  return models.filter(({ nameKey, document }) => nameKey === key || envText(document, 'model_id') === reference);
}

export function sourceOf({ type, namespace }: Model): string {
  return { user: 'personal', group: `team ${namespace}`, public: 'public' }[type];
}

function ambiguous(matches: readonly Model[]): ApiError {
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
