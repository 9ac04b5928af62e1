import { apiCompare } from 'api-smart-diff';

/** The library lets a request lose a field. Verdict refuses unknown fields, so a client that sends it would fail. */
const removesField = ({ action, path }) => action === 'remove' && path.at(-2) === 'properties';

/** The differences between two OpenAPI documents that would break a client of the first. */
export function breakingChanges(before, after) {
  return apiCompare(before, after)
    .diffs.filter((change) => change.type === 'breaking' || removesField(change))
    .map(({ action, path }) => `${action} ${path.join(' ')}`);
}
