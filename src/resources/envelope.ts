import { InvalidInput } from '../platform/errors/invalid-input.js';
import { JsonText } from '../platform/json/json-text.js';
import { parseDto } from '../platform/validation/parse-dto.js';
import { EnvelopeDto, type MetadataDto } from './resource.dto.js';

export const MAX_RESOURCE_BYTES: number = 512 * 1024;

export interface Envelope {
  readonly metadata: Omit<MetadataDto, 'resourceVersion'> & { readonly resourceVersion?: string };
  readonly spec: JsonText;
}

export function parseEnvelope(kind: string, body: JsonText): Envelope {
  const { kind: given = kind, metadata, spec } = parseDto(EnvelopeDto, body.value);
  if (given !== kind) throw InvalidInput.at(['kind'], `must be ${kind}`);
  if (Buffer.byteLength(body.text) > MAX_RESOURCE_BYTES)
    throw InvalidInput.at([], `must be at most ${MAX_RESOURCE_BYTES} bytes`);

  const { name, displayName, labels, resourceVersion } = metadata;
  // YAML reads an unquoted version as a number.
  if (resourceVersion !== undefined && typeof resourceVersion !== 'string' && typeof resourceVersion !== 'number') {
    throw InvalidInput.at(['metadata', 'resourceVersion'], 'must be the text that the server gave');
  }
  return {
    metadata: { name, displayName, labels, resourceVersion: resourceVersion?.toString() },
    spec: spec === undefined ? JsonText.of({}) : body.member('spec')!,
  };
}
