import type { ModelPointer } from '../../../gateway/apps/app.js';
import { fieldName, type FieldPath } from '../../../platform/errors/invalid-input.js';
import { JsonText } from '../../../platform/json/json-text.js';
import { readableText } from '../../../platform/json/readable-text.js';
import type { ModelReferenceDto } from '../decision.dto.js';
import type { DecisionContent } from '../decision.js';

export interface Change {
  readonly field: string;
  readonly kind: 'added' | 'removed' | 'changed' | 'reordered';
  readonly before?: unknown;
  readonly after?: unknown;
}

/** What a model would read differently. The order of options counts, since it can sway one; spacing does not. */
export function changesBetween(before: DecisionContent, after: DecisionContent): Change[] {
  const changes: Change[] = [
    ...differences(JsonText.parse(before.question), JsonText.parse(after.question), ['question']),
  ];
  if (before.model.namespaceId === after.model.namespaceId && before.model.name === after.model.name) return changes;
  return [
    { field: 'model', kind: 'changed', before: referenceTo(before.model), after: referenceTo(after.model) },
    ...changes,
  ];
}

/** A `model` field that names this model and no other. */
export function referenceTo({ name, type, namespace }: ModelPointer): ModelReferenceDto {
  return type === 'group' ? { name, type, namespace } : { name, type };
}

export function* differences(before: JsonText, after: JsonText, path: FieldPath): Generator<Change> {
  if (before.text === after.text) return;
  if (before.kind !== after.kind || (before.kind !== 'object' && before.kind !== 'array')) {
    if (before.kind !== after.kind || readableText(before) !== readableText(after)) {
      yield { field: fieldName(path), kind: 'changed', before, after };
    }
    return;
  }

  const [old, current] = [partsOf(before), partsOf(after)];
  for (const [key, value] of old) {
    const counterpart: JsonText | undefined = current.get(key);
    if (counterpart === undefined) yield { field: fieldName([...path, key]), kind: 'removed', before: value };
    else yield* differences(value, counterpart, [...path, key]);
  }
  for (const [key, value] of current) {
    if (!old.has(key)) yield { field: fieldName([...path, key]), kind: 'added', after: value };
  }

  const oldOrder: (string | number)[] = [...old.keys()].filter((key) => current.has(key));
  const newOrder: (string | number)[] = [...current.keys()].filter((key) => old.has(key));
  if (oldOrder.some((key, index) => key !== newOrder[index])) {
    yield { field: fieldName(path), kind: 'reordered', before: oldOrder, after: newOrder };
  }
}

function partsOf(container: JsonText): Map<string | number, JsonText> {
  return new Map<string | number, JsonText>(
    container.kind === 'array' ? container.items().entries() : container.members(),
  );
}
