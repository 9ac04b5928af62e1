import { once } from 'node:events';
import { join } from 'node:path';
import { CREDENTIAL_RESOLVER } from '../../src/gateway/credentials/credential-resolver.js';
import { succeeded } from '../support/client.js';
import { PROVIDER_KEY, useVerdict, YES_NO } from '../support/verdict.js';
import { NO_CREDENTIAL, statusAndBody, TIMED_OUT } from './fixtures.js';

const resolver = vi.fn();
const verdict = useVerdict({
  env: { SHARED_API_KEY: 'sk-shared' },
  providers: [{ provide: CREDENTIAL_RESOLVER, useValue: resolver }],
});

let model;
beforeAll(async () => void (model = await verdict.publishModel({ env: { api_key: '${SHARED_API_KEY}' } })));
beforeEach(() => void resolver.mockReset().mockResolvedValue(null));

const execute = (id = model.id, user = verdict.admin) => user.execute(id, { q: YES_NO });
const keysSent = () => verdict.provider.calls.map(({ headers }) => headers.authorization.replace('Bearer ', ''));

it('gets the raw template and the caller each time, and its key is sent trimmed', async () => {
  resolver.mockResolvedValueOnce(' sk-first\n').mockResolvedValueOnce('sk-second');
  const replies = [await succeeded(execute()), await succeeded(execute())];

  expect(keysSent()).toEqual(['sk-first', 'sk-second']);
  const caller = { id: verdict.admin.id, name: 'admin', user_name: 'admin', email: null, role: 'admin' };
  const call = ['${SHARED_API_KEY}', caller, expect.any(AbortSignal)];
  expect(resolver.mock.calls).toEqual([call, call]);
  expect(JSON.stringify([replies, verdict.provider.calls])).not.toMatch(/SHARED_API_KEY|sk-shared/);
});

it('gives two users at once a key each', async () => {
  const users = [await verdict.user('first'), await verdict.user('second')];
  resolver.mockImplementation(async (_template, { name }) => {
    await vi.waitUntil(() => resolver.mock.calls.length === 2, { timeout: 10_000, interval: 5 });
    return `sk-${name}`;
  });
  await Promise.all(users.map((user) => succeeded(user.execute(model.id, { q: YES_NO }, user.name))));
  expect(
    Object.fromEntries(verdict.provider.calls.map(({ body, headers }) => [body.state, headers.authorization])),
  ).toEqual({
    first: 'Bearer sk-first',
    second: 'Bearer sk-second',
  });
});

it('may decline, and the variable is used', async () => {
  await succeeded(execute());
  expect(keysSent()).toEqual(['sk-shared']);
});

it('outranks a literal key, which stays as it was', async () => {
  const { id } = await verdict.publishModel();
  resolver.mockResolvedValueOnce('sk-resolved');
  await succeeded(execute(id));
  await succeeded(execute(id));
  expect(keysSent()).toEqual(['sk-resolved', PROVIDER_KEY]);
});

it.each(['', '  ', 7, false, undefined, { key: 'sk' }, '${SHARED_API_KEY}', 'sk\r\nx: y'])(
  'blocks the call by giving %j, with no fallback',
  async (result) => {
    resolver.mockResolvedValue(result);
    expect(statusAndBody(await execute())).toEqual(NO_CREDENTIAL);
    expect(keysSent()).toEqual([]);
  },
);

it('blocks the call by declining a template that nothing else fills', async () => {
  const { id } = await verdict.publishModel({ env: { api_key: '${vault.key}' } });
  expect(statusAndBody(await execute(id))).toEqual(NO_CREDENTIAL);
  expect(keysSent()).toEqual([]);
});

it.each([
  ['rejecting', () => Promise.reject(new Error('vault said sk-hush'))],
  ['throwing', () => assert.fail('vault said sk-hush')],
])('blocks the call by %s, and its words reach neither the caller nor the log', async (_name, fail) => {
  resolver.mockImplementation(fail);
  expect(statusAndBody(await execute())).toEqual(NO_CREDENTIAL);
  expect(keysSent()).toEqual([]);
  expect(verdict.logs.join('')).toContain('the resolver threw');
  expect(verdict.logs.join('')).not.toContain('sk-hush');
});

it('is not called for the catalog, a list or a connection test', async () => {
  await verdict.admin.catalog();
  await succeeded(verdict.admin.get('/api/models/unified'));
  const test = (api_key) =>
    verdict.admin.post('/api/models/test-connection', {
      ...model.document.spec.modelConfig.env,
      api_key,
      provider_type: 'systemone',
      model_category_type: 'decision',
    });
  expect([(await test('${SHARED_API_KEY}')).body.success, (await test(' sk-typed ')).body.success]).toEqual([
    false,
    true,
  ]);
  expect(keysSent()).toEqual(['sk-typed']);
  expect(resolver).not.toHaveBeenCalled();
});

it("is called for a user's model only at an origin that the operator lists", async () => {
  resolver.mockResolvedValue('sk-resolved');
  const { id } = await verdict.addModel(verdict.admin);
  const addTemplate = (env = {}) => verdict.addModel(verdict.admin, { env: { api_key: '${vault.key}', ...env } });
  await succeeded(execute(id));
  await expect(addTemplate()).rejects.toThrow('others reach a resolver only at VERDICT_RESOLVER_ORIGINS');

  await verdict.restart({ VERDICT_RESOLVER_ORIGINS: verdict.provider.url });
  await succeeded(execute(id));
  await succeeded(execute((await addTemplate()).id));
  await expect(addTemplate({ base_url: 'https://models.invalid' })).rejects.toThrow('VERDICT_RESOLVER_ORIGINS');
  expect(keysSent()).toEqual([PROVIDER_KEY, 'sk-resolved', 'sk-resolved']);
});

it("may be a module that the operator names, which is asked after the host app's", async () => {
  await verdict.restart({ VERDICT_CREDENTIAL_RESOLVER: join(import.meta.dirname, 'operator-resolver.mjs') });
  const { id } = await verdict.publishModel({ env: { api_key: '${vault.key}' } });
  resolver.mockResolvedValueOnce('sk-host');
  for (const each of [id, id, model.id]) await succeeded(execute(each));
  expect(keysSent()).toEqual(['sk-host', 'sk-operator-admin', 'sk-shared']);
});

it('is told when the deadline passes, and a key that comes after it is never sent', async () => {
  await verdict.restart({ VERDICT_DECISION_TIMEOUT_MS: '300' });
  resolver.mockImplementationOnce(async (_template, _user, signal) => {
    await once(signal, 'abort');
    return 'sk-late';
  });
  expect(statusAndBody(await execute())).toEqual(TIMED_OUT);
  expect(await resolver.mock.results[0].value).toBe('sk-late');

  resolver.mockImplementationOnce(() => new Promise(() => {}));
  expect(statusAndBody(await execute())).toEqual(TIMED_OUT);
  expect(keysSent()).toEqual([]);
});
