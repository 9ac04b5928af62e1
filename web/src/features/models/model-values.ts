import { type JsonObject, JsonText, objectOrEmpty } from '../../../../src/platform/json/json-text';
import type { Schemas } from '../../api/client';
import { checkedAt } from '../../api/json';
import { type HeaderRow, headerRows, headersOf, STORED_SECRET } from '../../ui/credential-inputs';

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
  price: { input: number | string; output: number | string };
  contextBytes: number | string;
  isVisible: boolean;
  allowedUsersEnabled: boolean;
  allowedUsers: string[];
  json?: string;
  /** All that the form has no input for is taken from here. */
  base: ModelDocument;
}

export const BLANK_MODEL: ModelDocument = {
  kind: 'Model',
  spec: { modelType: 'decision', protocol: 'systemone', isWeworkAvailable: true },
};

export function envOf({ spec }: ModelDocument): JsonObject {
  return objectOrEmpty(spec.modelConfig?.env);
}

export function envText(document: ModelDocument, name: string): string {
  const value: unknown = envOf(document)[name];
  return typeof value === 'string' ? value : '';
}

export function valuesOf(name: string, document: ModelDocument): ModelValues {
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
    price: { input: spec.price?.input ?? '', output: spec.price?.output ?? '' },
    contextBytes: spec.contextBytes ?? '',
    isVisible: spec.isVisible !== false,
    allowedUsersEnabled: spec.allowedUsersEnabled === true,
    allowedUsers: Array.isArray(spec.allowedUsers) ? spec.allowedUsers.map(String) : [],
    json: spec.modelType === 'decision' ? undefined : JSON.stringify(document, null, 2),
    base: document,
  };
}

export function hasStoredKey({ base }: ModelValues): boolean {
  return envText(base, 'api_key') === STORED_SECRET;
}

export function keyOf(values: ModelValues): string | undefined {
  return values.api_key || (hasStoredKey(values) ? STORED_SECRET : undefined);
}

export function documentOf(values: ModelValues, isPublic: boolean): ModelDocument {
  const { json, base, name, displayName, protocol, price, isVisible, allowedUsersEnabled, allowedUsers } = values;
  if (json !== undefined) {
    const typed: JsonObject = objectOrEmpty(checkedAt(['json'], () => JsonText.parse(json)).value);
    return { ...typed, metadata: { ...objectOrEmpty(typed.metadata), name } } as ModelDocument;
  }
  const env: JsonObject = {
    ...envOf(base),
    model: protocol,
    model_id: values.model_id.trim(),
    base_url: values.base_url.trim(),
    api_key: keyOf(values),
    custom_headers: headersOf(values.custom_headers),
  };
  return {
    ...base,
    metadata: { ...base.metadata, name, displayName: displayName || undefined },
    spec: {
      ...base.spec,
      protocol,
      isWeworkAvailable: values.isWeworkAvailable,
      contextBytes: numberOf(values.contextBytes),
      price:
        price.input === '' && price.output === ''
          ? undefined
          : { input: Number(price.input), output: numberOf(price.output) },
      modelConfig: { ...base.spec.modelConfig, env },
      ...(isPublic && { isVisible, allowedUsersEnabled, allowedUsers }),
    },
  };
}

function numberOf(typed: number | string): number | undefined {
  return typed === '' ? undefined : Number(typed);
}
