import { isJsonObject } from '../../platform/json/json-text.js';

/** What a dotted path such as `annotations.0.result` or `annotations[0].result` names, if anything. */
export function valueAt(item: unknown, path: string): unknown {
  const found: unknown = path
    .replace(/\[(\d+)\]/g, '.$1')
    .split('.')
    .reduce(memberOf, item);
  // Labelling tools write a single choice as a list of one.
  return Array.isArray(found) && found.length <= 1 && typeof found[0] !== 'object' ? found[0] : found;
}

/** The paths of the texts, numbers and flags that are nested in these items. Of a list, only the first is looked at. */
export function pathsIn(items: readonly unknown[], limit: number): string[] {
  const paths: Set<string> = new Set();
  const visit = (value: unknown, steps: readonly string[]): void => {
    if (paths.size + 1 > limit) return;
    if (Array.isArray(value)) visit(value[0], [...steps, '0']);
    else if (isJsonObject(value)) for (const [name, member] of Object.entries(value)) visit(member, [...steps, name]);
    else if (steps.length > 1 && value !== undefined && value !== null) paths.add(steps.join('.'));
  };
  for (const item of items) visit(item, []);
  return [...paths];
}

function memberOf(value: unknown, step: string): unknown {
  if (Array.isArray(value)) return /^\d+$/.test(step) ? value[Number(step)] : undefined;
  return isJsonObject(value) && Object.hasOwn(value, step) ? value[step] : undefined;
}
