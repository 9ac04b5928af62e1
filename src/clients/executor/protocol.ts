import { parseDecisionRequest } from '../../gateway/decisions/request-validator.js';
import { ApiError } from '../../platform/errors/api-error.js';
import { InvalidInput } from '../../platform/errors/invalid-input.js';
import { isJsonObject, type JsonObject, type JsonText, objectOrEmpty } from '../../platform/json/json-text.js';
import { routerError } from './router-error.js';

// What may pass between an app and the server. A newer server's extra fields stop here.

export const PROTOCOL_VERSION = 1 as const;
/** The bearer value that apps send. It is no secret: the token in the route's address is. */
export const LOCAL_MARKER: string = 'wework-local-router';

const MODEL_ID: RegExp = /^[\w./:-]{1,128}$/;
const REQUEST_FIELDS: readonly string[] = ['model', 'state', 'questions', 'metadata'];
const REPLY_FIELDS: readonly string[] = ['model', 'request_id', 'latency_ms', 'usage', 'answers'];
const ENTRY_FIELDS: readonly string[] = ['id', 'displayName', 'modelId', 'protocol', 'type', 'namespace'];

/** The request's fields, as the app wrote them. */
export function checkedRequest(body: JsonText): ReadonlyMap<string, JsonText> {
  if (body.kind !== 'object') throw InvalidInput.at([], 'must be an object');
  const fields: Map<string, JsonText> = new Map(body.members());
  const stray: string | undefined = [...fields.keys()].find((name) => !REQUEST_FIELDS.includes(name));
  if (stray !== undefined) throw InvalidInput.at([stray], 'is not a known field');

  const model: unknown = fields.get('model')?.value;
  if (typeof model !== 'string') throw InvalidInput.at(['model'], 'must be text');
  if (!MODEL_ID.test(model)) throw new ApiError(400, 'invalid_model', 'model must be an id from the catalog');
  parseDecisionRequest(fields.get('state'), fields.get('questions'));
  return fields;
}

export function checkedReply(body: JsonText): ReadonlyMap<string, JsonText> {
  if (!isJsonObject(objectOrEmpty(body.value).answers)) throw routerError('upstream_invalid_response');
  return new Map(body.members().filter(([name]) => REPLY_FIELDS.includes(name)));
}

export function checkedCatalog(body: JsonText): object {
  const { protocolVersion, defaultModel, models }: JsonObject = objectOrEmpty(body.value);
  if (protocolVersion !== PROTOCOL_VERSION || !Array.isArray(models)) throw routerError('upstream_invalid_response');

  const entries: JsonObject[] = models.map(checkedEntry);
  const ids: Set<unknown> = new Set(entries.map(({ id }) => id));
  const hasDefault: boolean = ids.size === 0 ? defaultModel === '' : ids.has(defaultModel);
  if (ids.size < entries.length || !hasDefault) throw routerError('upstream_invalid_response');
  return { protocolVersion, defaultModel, models: entries };
}

function checkedEntry(json: unknown): JsonObject {
  const entry: JsonObject = Object.fromEntries(ENTRY_FIELDS.map((name) => [name, objectOrEmpty(json)[name]]));
  const isValid: boolean =
    Object.values(entry).every((value) => typeof value === 'string') &&
    MODEL_ID.test(entry.id as string) &&
    ['systemone', 'openai'].includes(entry.protocol as string) &&
    ['user', 'group', 'public'].includes(entry.type as string);
  if (!isValid) throw routerError('upstream_invalid_response');
  return entry;
}
