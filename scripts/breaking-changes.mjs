import { apiCompare } from 'api-smart-diff';

/** The differences between two OpenAPI documents that would break a client of the first. */
export function breakingChanges(before, after) {
  return apiCompare(before, after)
    .diffs.filter(({ type }) => type === 'breaking')
    .map(({ action, path }) => `${action} ${path.join(' ')}`);
}
