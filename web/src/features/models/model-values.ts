import { type JsonObject, JsonText, objectOrEmpty } from '../../../../src/platform/json/json-text';
import type { Schemas } from '../../api/client';
import { checkedAt } from '../../api/json';
import { type HeaderRow, headerRows, headersOf, STORED_SECRET } from '../../ui/credential-inputs';
import { amountText, typedAmount } from '../../ui/money-input';

export type ModelDocument = Schemas['ModelDto'];

/** Named as in the document, so that the server's errors find their inputs. While `json` is set, that is the model. */
export interface ModelValues {
  name: string;
  displayName: string;
  protocol: Schemas['BaseUrlDto']['protocol'];
  base_url: string;
  model_id: string;
  /** Empty keeps the stored key. */
  api_key: string;
  custom_headers: HeaderRow[];
  isWeworkAvailable: boolean;
  price: { input: string; output: string };
  contextBytes: number | string;
  isVisible: boolean;
  allowedUsersEnabled: boolean;
  allowedUsers: string[];
  json?: string;
  /** What the form has no input for, and whether a key is stored. */
  rest: ModelDocument;
}

export const BLANK_MODEL: ModelDocument = {
  kind: 'Model',
  spec: { modelType: 'decision', protocol: 'systemone', isWeworkAvailable: true },
};

export const EMBEDDED_URL: string = 'verdict://embedded';

const SPEC_INPUTS: readonly string[] =
  'protocol isWeworkAvailable price contextBytes isVisible allowedUsersEnabled allowedUsers'.split(' ');
const ENV_INPUTS: readonly string[] = ['model', 'model_id', 'base_url', 'custom_headers'];

function envOf({ spec }: ModelDocument): JsonObject {
  return objectOrEmpty(spec.modelConfig?.env);
}

export function envText(document: ModelDocument, name: string): string {
  const value: unknown = envOf(document)[name];
  return typeof value === 'string' ? value : '';
}

export function valuesOf(name: string, { status: _status, ...stored }: ModelDocument): ModelValues {
  const document: ModelDocument = withVersion(stored, undefined);
  const { metadata, spec } = document;
  const key: string = envText(document, 'api_key');
  return {
    name,
    displayName: metadata?.displayName ?? '',
    protocol: spec.protocol === 'openai' ? 'openai' : 'systemone',
    base_url: envText(document, 'base_url'),
    model_id: envText(document, 'model_id'),
    api_key: key === STORED_SECRET ? '' : key,
    custom_headers: headerRows(envOf(document).custom_headers),
    isWeworkAvailable: spec.isWeworkAvailable === true,
    price: { input: amountText(spec.price?.input), output: amountText(spec.price?.output) },
    contextBytes: spec.contextBytes ?? '',
    isVisible: spec.isVisible !== false,
    allowedUsersEnabled: spec.allowedUsersEnabled === true,
    allowedUsers: Array.isArray(spec.allowedUsers) ? spec.allowedUsers.map(String) : [],
    json: spec.modelType === 'decision' ? undefined : JSON.stringify(document, null, 2),
    rest: {
      ...document,
      metadata: without(metadata, ['displayName']),
      spec: {
        ...without(spec, SPEC_INPUTS),
        modelConfig: { ...spec.modelConfig, env: without(envOf(document), ENV_INPUTS) },
      },
    },
  };
}

function without<Fields extends object>(fields: Fields | undefined, names: readonly string[]): Fields {
  return Object.fromEntries(Object.entries(fields ?? {}).filter(([name]) => !names.includes(name))) as Fields;
}

/** With the version that a save builds on, so that it cannot undo a newer one. */
export function withVersion(document: ModelDocument, resourceVersion: string | undefined): ModelDocument {
  return { ...document, metadata: { ...document.metadata, resourceVersion } };
}

export function isEmbedded({ base_url }: Pick<ModelValues, 'base_url'>): boolean {
  return base_url === EMBEDDED_URL;
}

export function hasStoredKey({ rest }: ModelValues): boolean {
  return envText(rest, 'api_key') === STORED_SECRET;
}

function keyOf(values: ModelValues): string | undefined {
  return values.api_key || (hasStoredKey(values) ? STORED_SECRET : undefined);
}

export function documentOf(values: ModelValues, isPublic: boolean): ModelDocument {
  const { json, rest, name, displayName, protocol, price, isVisible, allowedUsersEnabled, allowedUsers } = values;
  if (json !== undefined) {
    const typed: JsonObject = objectOrEmpty(checkedAt(['json'], () => JsonText.parse(json)).value);
    return { ...typed, metadata: { ...objectOrEmpty(typed.metadata), name } } as ModelDocument;
  }
  const env: JsonObject = {
    ...envOf(rest),
    model: protocol,
    model_id: values.model_id.trim(),
    base_url: values.base_url.trim(),
    api_key: keyOf(values),
    custom_headers: headersOf(values.custom_headers, 'custom_headers'),
  };
  return {
    ...rest,
    metadata: { ...rest.metadata, name, displayName: displayName || undefined },
    spec: {
      ...rest.spec,
      protocol,
      isWeworkAvailable: values.isWeworkAvailable,
      contextBytes: numberOf(values.contextBytes),
      price:
        price.input === '' && price.output === ''
          ? undefined
          : {
              input: typedAmount(price.input, ['price', 'input']) ?? 0,
              output: typedAmount(price.output, ['price', 'output']),
            },
      modelConfig: { ...rest.spec.modelConfig, env },
      ...(isPublic && { isVisible, allowedUsersEnabled, allowedUsers }),
    },
  };
}

function numberOf(typed: number | string): number | undefined {
  return typed === '' ? undefined : Number(typed);
}
