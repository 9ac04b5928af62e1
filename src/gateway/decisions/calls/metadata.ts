import { InvalidInput } from '../../../platform/errors/invalid-input.js';
import { type JsonMember, type JsonText, objectOrEmpty, stringifyJson } from '../../../platform/json/json-text.js';
import { FreeForm } from '../../../platform/validation/fields.js';

const MAX_METADATA_KEYS: number = 16;
const MAX_METADATA_BYTES: number = 1024;

export function MetadataField(): PropertyDecorator {
  return FreeForm({ optional: true, description: "Your own few values, kept in the record of an App's call" });
}

/** The `metadata` of a body, as the JSON text to keep. A user's is checked too, so that an App's token changes nothing. */
export function metadataIn(body: JsonText): string | undefined {
  if ((objectOrEmpty(body.value).metadata ?? null) === null) return undefined;
  const metadata: JsonText = body.member('metadata')!;
  const members: JsonMember[] = metadata.members();
  // Texts are escaped in one way, so that a filter finds them. Numbers stay as written, since they may be long ids.
  const text: string = stringifyJson(
    new Map(members.map(([key, each]) => [key, each.kind === 'string' ? each.value : each])),
  );
  const isFlat: boolean =
    metadata.kind === 'object' && members.every(([, { kind }]) => kind !== 'object' && kind !== 'array');
  if (isFlat && members.length <= MAX_METADATA_KEYS && Buffer.byteLength(text) <= MAX_METADATA_BYTES) return text;
  throw InvalidInput.at(
    ['metadata'],
    `must be an object of at most ${MAX_METADATA_KEYS} texts, numbers or flags, in ${MAX_METADATA_BYTES} bytes`,
  );
}
