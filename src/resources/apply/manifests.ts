import { DEFAULT_NAMESPACE } from '../../identity/teams/namespace.entity.js';
import { InvalidInput, within } from '../../platform/errors/invalid-input.js';
import type { JsonText } from '../../platform/json/json-text.js';
import { Nested, OneOf, Text } from '../../platform/validation/fields.js';
import { parseDto } from '../../platform/validation/parse-dto.js';
import { KINDS } from '../kinds.js';
import type { Manifest } from './applier.js';
import { MAX_APPLY_ITEMS } from './apply.dto.js';

const KIND_NAMES: readonly string[] = KINDS.map(({ name }) => name);

/** Each kind has stricter rules for a name, which it checks itself. */
class PlaceDto {
  @Text({ max: 1000 }) name!: string;
  @Text({ min: 0, max: 1000, optional: true }) namespace?: string;
}

class HeadingDto {
  @OneOf(KIND_NAMES) kind!: string;
  @Nested(PlaceDto) metadata!: PlaceDto;
}

/** The documents of a request, in an order in which each finds what it refers to. */
export function parseManifests(list: JsonText, arePublic: boolean): Manifest[] {
  const count: number = list.kind === 'array' ? (list.value as unknown[]).length : 0;
  if (count === 0 || count > MAX_APPLY_ITEMS) {
    throw InvalidInput.at(
      ['items'],
      `must be a list of 1 to ${MAX_APPLY_ITEMS} documents. Apply more in several parts`,
    );
  }
  const manifests: Map<string, Manifest> = new Map();
  for (const [index, json] of list.items().entries()) {
    const { kind, metadata } = within(['items', index], () => parseDto(HeadingDto, json.value, 'ignore'));
    const isPublic: boolean = arePublic && kind === 'Model';
    const namespace: string = (kind !== 'Team' && !isPublic && metadata.namespace) || DEFAULT_NAMESPACE;
    const identity: string = JSON.stringify([
      kind,
      namespace,
      kind === 'Model' ? metadata.name.toLowerCase() : metadata.name,
    ]);
    const twin: Manifest | undefined = manifests.get(identity);
    if (twin !== undefined) throw InvalidInput.at(['items', index], `is the same ${kind} as items[${twin.index}]`);
    manifests.set(identity, { index, kind, namespace, name: metadata.name, isPublic, json });
  }
  return [...manifests.values()].toSorted(
    (a, b) => KIND_NAMES.indexOf(a.kind) - KIND_NAMES.indexOf(b.kind) || depthOf(a) - depthOf(b),
  );
}

/** A team comes after the one that it is nested in. */
function depthOf({ kind, name }: Manifest): number {
  return kind === 'Team' ? name.split('/').length : 0;
}
