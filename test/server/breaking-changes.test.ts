import { breakingChanges } from '../../scripts/breaking-changes.mjs';

const json = (schema) => ({ content: { 'application/json': { schema } } });
const object = (names, required = []) => ({
  type: 'object',
  properties: Object.fromEntries(names.map((name) => [name, { type: 'string' }])),
  required,
});

function document({ path = '/ask', request = object(['a', 'b'], ['a']), reply = object(['x'], ['x']) } = {}) {
  const post = { requestBody: json(request), responses: { 200: { description: '', ...json(reply) } } };
  return { openapi: '3.0.0', info: { title: '', version: '1' }, paths: { [path]: { post } } };
}

it.each([
  ['a route that moved', { path: '/other' }, true],
  ['a request field that became required', { request: object(['a', 'b'], ['a', 'b']) }, true],
  ['a request field that went', { request: object(['a'], ['a']) }, true],
  ['a reply field that went', { reply: object([]) }, true],
  ['a new optional request field', { request: object(['a', 'b', 'c'], ['a']) }, false],
  ['a new reply field', { reply: object(['x', 'y'], ['x', 'y']) }, false],
])('judges whether %s breaks a client', (_name, change, breaks) => {
  expect(breakingChanges(document(), document(change)).length > 0).toBe(breaks);
});
