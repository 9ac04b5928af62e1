import { succeeded } from '../support/client.js';
import { routesOf } from '../support/everything.js';
import { useVerdict } from '../support/verdict.js';
import { useFakeDns } from './fake-dns.js';

// Every route in the OpenAPI document is tried, so a new one is covered without being listed here.

const verdict = useVerdict();
useFakeDns();

/** The routes that answer a caller with no token. */
const OPEN = [
  'GET /healthz',
  'GET /readyz',
  'POST /api/auth/admin-password/setup',
  'POST /api/auth/login',
  'POST /api/auth/oauth2',
  // A platform proves itself by a signature, and an unknown hook is a 404.
  'POST /api/v1/hooks/{id}',
];

let document, routes;
beforeAll(async () => {
  document = await succeeded(verdict.anonymous.get('/docs-json'));
  routes = routesOf(document);
  expect(routes.length).toBeGreaterThan(50);
});

const nameOf = ({ method, path }) => `${method} ${path}`;
const filled = (path, value = '999') => path.replace('{namespace}', 'default').replace(/\{\w+\}/g, () => value);

async function routesThat(isOdd, requestsOf, client = verdict.admin) {
  const odd = new Set<string>();
  for (const route of routes) {
    const replies = await Promise.all(
      requestsOf(route).map(async ([path, body, options]) => [
        path,
        body,
        await client.request(route.method, path, body, options),
      ]),
    );
    for (const [path, body, { status }] of replies) {
      if (isOdd(status, route))
        odd.add(status >= 500 ? `${route.method} ${path} ${JSON.stringify(body)}`.slice(0, 200) : nameOf(route));
    }
  }
  return [...odd].toSorted();
}

const plainly = ({ method, path }) => [[filled(path), method === 'GET' ? undefined : {}]];
const crashes = (status) => status >= 500;

it('serves a page for the document', async () => {
  expect((await verdict.anonymous.get('/docs')).text).toContain('<title>Verdict API</title>');
});

it('refuses a caller with no token everywhere else', async () => {
  expect(await routesThat((status) => status !== 401, plainly, verdict.anonymous)).toEqual(OPEN);
});

it('refuses a user every admin route', async () => {
  const isOdd = (status, { path }) => path.startsWith('/api/admin/') && status !== 403;
  expect(await routesThat(isOdd, plainly, await verdict.user())).toEqual([]);
});

it('refuses a dry run on exactly the changes that have none, and deletes no model in one', async () => {
  for (const route of routes.filter(({ method }) => method !== 'GET')) {
    const { text } = await verdict.admin.request(route.method, `${filled(route.path)}?dryRun=true`, {});
    expect(text.includes('has no dryRun'), nameOf(route)).toBe(!route.parameters.some(({ name }) => name === 'dryRun'));
  }
  const models = [await verdict.addModel(verdict.admin), await verdict.publishModel()];
  for (const { path } of models) await succeeded(verdict.admin.delete(`${path}?dryRun=true`));
  expect(await verdict.admin.catalog()).toMatchObject(models.map(({ id }) => ({ id })));
});

it('never crashes on a body that is garbage', async () => {
  const bodies = [
    '',
    '{',
    'null',
    '7',
    '[]',
    '{"__proto__":{"a":1},"constructor":null}',
    '['.repeat(9999),
    Buffer.from([0xff]),
  ];
  const requestsOf = ({ method, path }) =>
    method === 'GET'
      ? []
      : [
          ...bodies.map((body) => [filled(path), body]),
          [filled(path), '{}', { headers: { 'content-type': 'multipart/form-data' } }],
          [filled(path), '{}', { headers: { 'content-encoding': 'gzip' } }],
        ];
  expect(await routesThat(crashes, requestsOf)).toEqual([]);
});

it('never crashes when every field that it documents has the wrong type', async () => {
  const values = [null, -1e30, '\u0000\ud800', [null], { toString: null, length: -1 }];
  const fieldsOf = (schema) =>
    document.components.schemas[(schema?.$ref ?? schema?.allOf?.[0].$ref)?.split('/').at(-1)]?.properties;
  const spoilt = (schema, value, depth) =>
    depth > 0 && fieldsOf(schema)
      ? Object.fromEntries(
          Object.entries(fieldsOf(schema)).map(([name, field]) => [name, spoilt(field, value, depth - 1)]),
        )
      : value;
  const requestsOf = ({ path, requestBody }) => {
    const schema = requestBody?.content['application/json']?.schema;
    return schema ? values.flatMap((value) => [1, 2].map((depth) => [filled(path), spoilt(schema, value, depth)])) : [];
  };
  expect(await routesThat(crashes, requestsOf)).toEqual([]);
});

it('never crashes on a path or a query that is garbage', async () => {
  const requestsOf = ({ path, parameters }) =>
    ['%00', '%ED%A0%80', "'%22%5C", '9'.repeat(30), '__proto__', '😀'.repeat(101)].flatMap((value) => {
      const query = parameters.filter((each) => each.in === 'query').map(({ name }) => `${name}=${value}`);
      return [
        ...(path.includes('{') ? [[filled(path, value)]] : []),
        ...(query.length > 0 ? [[`${filled(path)}?${query.join('&')}`]] : []),
      ];
    });
  expect(await routesThat(crashes, requestsOf)).toEqual([]);
});
