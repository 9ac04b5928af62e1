import { apiCompare } from 'api-smart-diff';

/** The library lets a request lose a field. Verdict refuses unknown fields, so a client that sends it would fail. */
const removesField = ({ action, path }) => action === 'remove' && path.at(-2) === 'properties';

/** A schema counts where a route uses it. A resource may be sent back with its `status`, which is ignored. */
const reachesClients = (change) =>
  /^\w+ paths /.test(change) && !/ requestBody .* schema properties status /.test(change);

/** The differences between two OpenAPI documents that would break a client of the first. */
export function breakingChanges(before, after) {
  return apiCompare(before, after)
    .diffs.filter((change) => change.type === 'breaking' || removesField(change))
    .map(({ action, path }) => `${action} ${path.join(' ')}`)
    .filter(reachesClients);
}
