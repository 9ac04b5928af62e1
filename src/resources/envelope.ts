import { InvalidInput, within } from '../platform/errors/invalid-input.js';
import { JsonText } from '../platform/json/json-text.js';
import { parseDto } from '../platform/validation/parse-dto.js';
import { EnvelopeDto, type MetadataDto } from './resource.dto.js';

export const MAX_RESOURCE_BYTES: number = 512 * 1024;

export interface ParsedEnvelope {
  readonly metadata: Omit<MetadataDto, 'resourceVersion'> & { readonly resourceVersion?: string };
  readonly spec: JsonText;
}

export function parseEnvelope(kind: string, body: JsonText): ParsedEnvelope {
  const { kind: given = kind, metadata, spec } = parseDto(EnvelopeDto, body.value);
  if (given !== kind) throw InvalidInput.at(['kind'], `must be ${kind}`);
  if (Buffer.byteLength(body.text) > MAX_RESOURCE_BYTES)
    throw InvalidInput.at([], `must be at most ${MAX_RESOURCE_BYTES} bytes`);

  const { name, displayName, labels, resourceVersion } = metadata;
  return {
    metadata: { name, displayName, labels, resourceVersion: within(['metadata'], () => versionText(resourceVersion)) },
    spec: spec === undefined ? JsonText.of({}) : body.member('spec')!,
  };
}

/** A `resourceVersion` field as text. YAML reads an unquoted one as a number. */
export function versionText(given: unknown): string | undefined {
  if (given === undefined || typeof given === 'string' || typeof given === 'number') return given?.toString();
  throw InvalidInput.at(['resourceVersion'], 'must be the text that the server gave');
}
