import { type JsonObject, objectOrEmpty } from '../../platform/json/json-text.js';
import { sealedAt, type SecretPath } from '../../platform/secrets/stored-secrets.js';
import type { SealedCredential } from '../credentials/credentials.service.js';
import type { HeaderEntry } from '../credentials/custom-headers.js';
import { modelConfigValues } from '../credentials/placeholders.js';
import type { Model } from './model.entity.js';

export type ProtocolName = 'systemone' | 'openai';
export const PROTOCOL_NAMES: readonly ProtocolName[] = ['systemone', 'openai'];
export const MODEL_TYPES: readonly string[] = [
  'llm',
  'tts',
  'stt',
  'embedding',
  'rerank',
  'video',
  'image',
  'decision',
];

/** A `kind: Model` resource. Fields that Verdict does not know are kept for the clients that do. */
export interface ModelDocument extends JsonObject {
  readonly metadata?: JsonObject & { readonly displayName?: string | null };
  readonly spec: ModelSpec;
}

export interface ModelSpec extends JsonObject {
  readonly modelConfig?: JsonObject;
  readonly modelType?: string | null;
  readonly protocol?: string | null;
  readonly allowedUsers?: readonly unknown[] | null;
}

export const ENV_PATH: SecretPath = ['spec', 'modelConfig', 'env'];
export const API_KEY_PATH: SecretPath = [...ENV_PATH, 'api_key'];

export interface HeaderBlock {
  readonly path: SecretPath;
  readonly headers: unknown;
}

export function envOf({ spec }: ModelDocument): JsonObject {
  return objectOrEmpty(spec.modelConfig?.env);
}

export function envText(document: ModelDocument, name: string): string | undefined {
  const value: unknown = envOf(document)[name];
  return typeof value === 'string' ? value : undefined;
}

/** Old clients put the type inside `modelConfig`. */
export function modelTypeOf({ spec }: ModelDocument): string {
  return spec.modelType ?? MODEL_TYPES.find((type) => type === spec.modelConfig?.modelType) ?? 'llm';
}

export function displayNameOf({ document, name }: Model): string {
  return document.metadata?.displayName || name;
}

/** The three places where a Model may hold headers: two for defaults, then its own. */
export function headerBlocksOf(document: ModelDocument): [HeaderBlock, HeaderBlock, HeaderBlock] {
  const env: JsonObject = envOf(document);
  return [
    { path: ['spec', 'modelConfig', 'DEFAULT_HEADERS'], headers: document.spec.modelConfig?.DEFAULT_HEADERS },
    { path: [...ENV_PATH, 'DEFAULT_HEADERS'], headers: env.DEFAULT_HEADERS },
    { path: [...ENV_PATH, 'custom_headers'], headers: env.custom_headers },
  ];
}

export function credentialOf({ document, secrets, type }: Model): SealedCredential {
  const sealedHeaders = ({ path, headers }: HeaderBlock): HeaderEntry[] =>
    Object.keys(objectOrEmpty(headers)).map((name) => [name, sealedAt(secrets, [...path, name]) ?? '']);
  const [defaults = [], envDefaults = [], custom = []] = headerBlocksOf(document).map(sealedHeaders);

  return {
    isPublic: type === 'public',
    endpoint: secrets.destination,
    key: sealedAt(secrets, API_KEY_PATH),
    headers: [...(defaults.length > 0 ? defaults : envDefaults), ...custom],
    modelConfig: modelConfigValues(envOf(document)),
  };
}
