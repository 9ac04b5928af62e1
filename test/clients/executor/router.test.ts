import { once } from 'node:events';
import { request } from 'node:http';
import { DecisionRouter } from '../../../src/clients/executor/index.js';
import { Client } from '../../support/client.js';
import { MockProvider } from '../../support/mock-provider.js';

const MARKER = 'wework-local-router';
const ENTRY = {
  id: 'abc',
  displayName: '判定',
  modelId: 'jev-latest',
  protocol: 'systemone',
  type: 'public',
  namespace: 'default',
};
const CATALOG = { protocolVersion: 1, defaultModel: 'abc', models: [ENTRY] };
const REQUEST = { model: 'abc', state: { note: 'Stuck' }, questions: { a: { type: 'noul', instructions: 'Risk?' } } };
const DECISION = {
  model: 'abc',
  request_id: 'decision_1',
  latency_ms: 3,
  usage: { input_tokens: 4 },
  answers: { a: { type: 'refusal' } },
};
const HOUR = 3_600_000;

let server;
let router;
let login;
let route;
let app;
let registrations;

const appOn = ({ baseUrl }) => new Client(baseUrl, MARKER);
const decide = (body = REQUEST, options?) => app.post('/v1/decisions', body, options);
const both = (options?) => Promise.all([app.get('/status', options), decide(REQUEST, options)]);
const failure = ({ status, body }) => [status, body.error?.code, body.error?.retryable];
const statusOn = async (each) => (await appOn(each).get('/status')).status;

beforeAll(async () => void (server = await MockProvider.start()));
afterAll(() => server.stop());
beforeEach(async () => {
  server.reset();
  server.handle(({ method }) => (method === 'GET' ? CATALOG : DECISION));
  login = () => ({ url: server.url, token: 'login-1' });
  registrations = [];
  router = await DecisionRouter.start({ backend: () => login(), onRegister: (entry) => registrations.push(entry) });
  route = router.register('first app');
  app = appOn(route);
});
afterEach(() => {
  vi.useRealTimers();
  return router.close();
});

describe('the status', () => {
  it("is the user's catalog, without extra fields", async () => {
    server.reply({ ...CATALOG, debug: 1, models: [{ ...ENTRY, apiKey: 'secret' }] });
    const { body, headers } = await app.get('/status');

    expect(body).toEqual(CATALOG);
    expect(headers.get('cache-control')).toBe('no-store');
    expect(server.calls).toMatchObject([{ method: 'GET', headers: { authorization: 'Bearer login-1' } }]);
  });

  it('is never cached', async () => {
    await app.get('/status');
    server.reply({ protocolVersion: 1, defaultModel: '', models: [] });

    expect((await app.get('/status')).body).toEqual({ protocolVersion: 1, defaultModel: '', models: [] });
    expect(server.calls).toHaveLength(2);
  });

  it.each([
    ['version 2 and no default', { protocolVersion: 2, defaultModel: undefined }],
    ['version 2', { protocolVersion: 2 }],
    ['no list', { models: null }],
    ['a default that is not listed', { defaultModel: 'other' }],
    ['no default beside models', { defaultModel: '' }],
    ['a default and no models', { models: [] }],
    ['one id twice', { models: [ENTRY, ENTRY] }],
    ['a malformed id', { defaultModel: 'a?', models: [{ ...ENTRY, id: 'a?' }] }],
    ['a field that is not text', { models: [{ ...ENTRY, displayName: null }] }],
    ['an unknown protocol', { models: [{ ...ENTRY, protocol: 'claude' }] }],
    ['an unknown type', { models: [{ ...ENTRY, type: 'shared' }] }],
  ])('fails on a catalog with %s', async (_name, fields) => {
    server.reply({ ...CATALOG, ...fields });

    expect(failure(await app.get('/status'))).toEqual([502, 'upstream_invalid_response', false]);
  });
});

describe('a decision', () => {
  it("carries three fields, none of the app's headers, and no extra field back", async () => {
    server.reply({ ...DECISION, debug: 'secret' });
    const { body } = await decide(REQUEST, { headers: { cookie: 'a=1', 'x-api-key': 'k', 'x-request-id': 'mine' } });
    const { headers } = server.lastCall;

    expect([server.lastCall.body, body]).toEqual([REQUEST, DECISION]);
    expect([headers.cookie, headers['x-api-key']]).toEqual([undefined, undefined]);
    expect(headers['x-request-id']).toMatch(/^[0-9a-f-]{36}$/);
  });

  it('keeps numbers and key order as written, both ways', async () => {
    const sent =
      '{"model":"abc","state":[12345678901234567890,1.0],"questions":{"b":{"type":"choice","instructions":"?","criteria":{"10":null,"2":null}}}}';
    const answered = '{"answers":{"b":{"probabilities":{"10":1.0,"2":0}}}}';
    server.reply(answered);

    expect([(await decide(sent)).text, server.lastCall.text]).toEqual([answered, sent]);
  });

  const sized = (bytes) => JSON.stringify(REQUEST).padEnd(bytes);

  it('may be exactly 1 MiB', async () => {
    expect((await decide(sized(2 ** 20))).status).toBe(200);
  });

  it.each([
    ['an empty model', { ...REQUEST, model: '' }, 400, 'invalid_model'],
    ['a blank model', { ...REQUEST, model: ' ' }, 400, 'invalid_model'],
    ['a model with a question mark', { ...REQUEST, model: 'a?b' }, 400, 'invalid_model'],
    ['a model of 129 characters', { ...REQUEST, model: 'a'.repeat(129) }, 400, 'invalid_model'],
    ['a null state', { ...REQUEST, state: null }, 400, 'invalid_request'],
    ['no questions', { ...REQUEST, questions: {} }, 400, 'invalid_request'],
    ['an extra apiKey', { ...REQUEST, apiKey: 'k' }, 400, 'invalid_request'],
    ['a missing model', { ...REQUEST, model: undefined }, 400, 'invalid_request'],
    ['a missing state', { ...REQUEST, state: undefined }, 400, 'invalid_request'],
    ['missing questions', { ...REQUEST, questions: undefined }, 400, 'invalid_request'],
    ['a list', '[]', 400, 'invalid_request'],
    ['bad JSON', '{', 400, 'invalid_request'],
    ['1 MiB and a byte', sized(2 ** 20 + 1), 413, 'request_too_large'],
    ['plain text', REQUEST, 415, 'invalid_content_type', 'text/plain'],
  ])('is refused with %s', async (_name, body, status, code, type = 'application/json') => {
    expect(failure(await decide(body, { headers: { 'content-type': type } }))).toEqual([status, code, false]);
    expect(server.calls).toEqual([]);
  });

  it.each([
    [404, 'model_not_found', [404, 'model_not_found', false]],
    [429, 'upstream_rate_limited', [429, 'upstream_rate_limited', true]],
    [400, 'invalid_request', [400, 'invalid_request', false]],
    [402, 'insufficient_balance', [402, 'insufficient_balance', false]],
    [502, 'upstream_invalid_response', [502, 'upstream_invalid_response', false]],
    [503, 'invalid_model_config', [503, 'invalid_model_config', false]],
    [504, 'upstream_timeout', [504, 'upstream_timeout', true]],
    [502, 'upstream_rejected', [502, 'upstream_rejected', false]],
    [503, 'credential_unavailable', [503, 'upstream_rejected', true]],
    [500, 'constructor', [500, 'upstream_rejected', true]],
    [409, 'conflict', [409, 'upstream_rejected', false]],
    [307, 'moved', [502, 'upstream_rejected', false]],
    [401, 'unauthenticated', [503, 'credential_unavailable', true]],
    [403, 'forbidden', [503, 'credential_unavailable', true]],
  ])("reports the server's %i %s in its own words, after one call", async (status, code, expected) => {
    server.reply({ error: { code, message: 'secret', retryable: false } }, status, { location: server.url });
    const reply = await decide();

    expect(failure(reply)).toEqual(expected);
    expect(reply.text).not.toContain('secret');
    expect(server.calls).toMatchObject([{ headers: { 'x-request-id': reply.body.error.requestId } }]);
  });

  it.each([
    ['no answers', { model: 'abc' }],
    ['a list of answers', { answers: [] }],
    ['HTML', '<p>'],
    ['over 1 MiB', JSON.stringify(DECISION).padEnd(2 ** 20 + 1)],
  ])('fails on a reply of %s', async (_name, body) => {
    server.reply(body);

    expect(failure(await decide())).toEqual([502, 'upstream_invalid_response', false]);
  });

  it('fails when the server drops the connection', async () => {
    server.handle((_call, response) => void response.destroy());

    expect(failure(await decide())).toEqual([502, 'upstream_rejected', true]);
  });

  it('times out on a slow server', async () => {
    const impatient = await DecisionRouter.start({ backend: login, timeoutMs: 50 });
    onTestFinished(() => impatient.close());
    server.handle(() => undefined);
    app = appOn(impatient.register('app'));

    expect(failure(await decide())).toEqual([504, 'upstream_timeout', true]);
  });

  it("ends the server's call when the app hangs up", async () => {
    const hangup = new AbortController();
    server.handle(() => hangup.abort());

    await expect(decide(REQUEST, { signal: hangup.signal })).rejects.toThrow('aborted');
    await server.lastCall.closed;
  });
});

describe('the login', () => {
  it('is read for each call', async () => {
    await decide();
    login = async () => ({ url: server.url, token: 'login-2' });
    await decide();

    expect(server.calls.map(({ headers }) => headers.authorization)).toEqual(['Bearer login-1', 'Bearer login-2']);
  });

  it.each([
    ['no login', () => undefined],
    ['no token', () => ({ url: server.url })],
    ['a token of two lines', () => ({ url: server.url, token: 'a\nb' })],
    ['a login that cannot be read', () => Promise.reject(new Error('Locked'))],
    ['an empty address', () => ({ url: '', token: 't' })],
    ['a file address', () => ({ url: 'file:///verdict', token: 't' })],
    ['an ftp address', () => ({ url: `ftp://${server.host}`, token: 't' })],
    ['an address with a password', () => ({ url: `http://owner:secret@${server.host}`, token: 't' })],
  ])('is unavailable with %s', async (_name, source) => {
    login = source;

    for (const reply of await both()) expect(failure(reply)).toEqual([503, 'credential_unavailable', true]);
    expect(server.calls).toEqual([]);
  });

  it.each([
    ['', '/api/models/decisions'],
    ['/api/', '/api/models/decisions'],
    ['/base', '/base/api/models/decisions'],
    ['/base/api', '/base/api/models/decisions'],
  ])('with the path "%s" goes to %s', async (path, endpoint) => {
    login = () => ({ url: server.url + path, token: 't' });
    await decide();

    expect(server.lastCall.path).toBe(endpoint);
  });

  it('travels over one pool of connections, whichever app calls', async () => {
    const sockets = new Set();
    server.handle((_call, { socket }) => sockets.add(socket) && CATALOG);
    for (const scope of ['a', 'b', 'c', 'd']) await statusOn(router.register(scope));

    expect([server.calls.length, sockets.size]).toEqual([4, 1]);
  });
});

describe('a route', () => {
  it.each(['', 'Bearer wrong', `Bearer ${MARKER} extra`, `Basic ${MARKER}`])(
    'takes "%s" for no marker, before it looks at the token',
    async (authorization) => {
      const live = await both({ headers: { authorization } });
      router.release(route.token);

      for (const reply of [...live, ...(await both({ headers: { authorization } }))]) {
        expect(failure(reply)).toEqual([401, 'invalid_local_authorization', false]);
      }
      expect(server.calls).toEqual([]);
    },
  );

  it('has a long token of its own, on loopback', () => {
    expect(route).toEqual({
      token: expect.stringMatching(/^decision-[0-9a-f]{64}$/),
      baseUrl: `http://127.0.0.1:${new URL(route.baseUrl).port}/v1/decision-router/${route.token}`,
      protocolVersion: 1,
    });
    expect(router.register('second app').token).not.toBe(route.token);
  });

  it('serves nothing but its two calls', async () => {
    const replies = [
      await app.get(''),
      await app.get('/v1/decisions'),
      await app.post('/status', {}),
      await app.get('/api/users/me'),
    ];

    expect(replies.map(({ status }) => status)).toEqual([404, 404, 404, 404]);
    expect(server.calls).toEqual([]);
  });

  it('is gone once released, and its scope then gets a new token', async () => {
    router.release(route.token);
    const again = router.register('first app');

    for (const reply of await both()) expect(failure(reply)).toEqual([404, 'route_not_found', false]);
    expect(server.calls).toEqual([]);
    expect(await statusOn(again)).toBe(200);
  });

  it('starts no call for a body that ends after the release', async () => {
    const headers = { authorization: `Bearer ${MARKER}`, 'content-type': 'application/json', expect: '100-continue' };
    const slow = request(`${route.baseUrl}/v1/decisions`, { method: 'POST', headers });
    await once(slow, 'continue');
    router.release(route.token);
    const [response] = await once(slow.end(JSON.stringify(REQUEST)), 'response');

    expect([response.resume().statusCode, server.calls]).toEqual([404, []]);
  });

  it('counts references', async () => {
    expect(router.register('first app')).toEqual(route);
    router.release(route.token);
    expect(await statusOn(route)).toBe(200);
    router.release(route.token);
    expect(await statusOn(route)).toBe(404);
  });

  it('is not touched by the release of an unknown token', async () => {
    router.release('decision-unknown');
    router.release('decision-unknown');

    expect(await statusOn(route)).toBe(200);
  });

  it('outlives idle hours, but not a day', async () => {
    const start = Date.now();
    const released = router.register('released');
    router.release(released.token);
    vi.setSystemTime(start + 23 * HOUR);
    const younger = router.register('younger');
    router.register('first app');
    expect([await statusOn(route), await statusOn(released)]).toEqual([200, 404]);

    vi.setSystemTime(start + 24 * HOUR);
    const successor = router.register('first app');
    router.release(route.token);
    expect([await statusOn(route), await statusOn(younger), await statusOn(successor)]).toEqual([404, 200, 200]);
  });

  it('is logged without its scope or token', () => {
    router.register('first app');
    const scopeHash = 'a241650bdba6f0b5';

    expect(registrations).toEqual([
      { scopeHash, references: 1, reused: false },
      { scopeHash, references: 2, reused: true },
    ]);
  });
});

it.each([
  [429, 'rate_limited', 'upstream_rate_limited'],
  [503, 'overloaded', 'upstream_rejected'],
])("passes on the server's own %i with its Retry-After, under a code that apps know", async (status, code, heard) => {
  server.reply({ error: { code, retryable: true } }, status, { 'retry-after': '17' });
  const reply = await decide();
  expect([...failure(reply), reply.headers.get('retry-after')]).toEqual([status, heard, true, '17']);
});
