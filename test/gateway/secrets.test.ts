import { Database } from '../../src/platform/database/database.js';
import { succeeded } from '../support/client.js';
import { PROVIDER_KEY, SECRET_KEY, useVerdict, YES_NO } from '../support/verdict.js';
import { failure, NO_CREDENTIAL, OWN_MODELS, PUBLIC_MODELS, statusAndBody, withEnv } from './fixtures.js';

const verdict = useVerdict({
  env: { ACME_API_KEY: ' sk-from-variable ', BLANK_API_KEY: ' ', BROKEN_API_KEY: 'sk\r\nx: y', ACME_TOKEN: 'token' },
});

const HEADER = { custom_headers: { 'x-tenant': 'planted-header' } };
const execute = (id) => verdict.admin.execute(id, { q: YES_NO });

async function keySentFor(id) {
  await succeeded(execute(id));
  return verdict.provider.lastCall.headers.authorization.replace('Bearer ', '');
}

async function storedRow(id) {
  return (await verdict.app.get(Database).query('SELECT * FROM models WHERE catalog_id = ?', [id]))[0];
}

describe.each([
  {
    type: 'personal',
    refusal: 400,
    add: (options) => verdict.addModel(verdict.admin, options),
    read: async ({ path }) => (await verdict.admin.get(path)).body,
    write: ({ path }, json) => verdict.admin.put(path, json),
  },
  {
    type: 'public',
    refusal: 422,
    add: (options) => verdict.publishModel(options),
    read: async ({ name }) => (await verdict.admin.get(`${PUBLIC_MODELS}?search=${name}`)).body.items[0].json,
    write: ({ path }, json) => verdict.admin.put(path, { json }),
  },
])('the secrets of a $type model', ({ refusal, add, read, write }) => {
  it('read as ***, and are stored under a key id and a fresh nonce', async () => {
    const [model, twin] = [await add({ env: { ...HEADER, aws_secret: 'planted-other' } }), await add({})];
    expect((await read(model)).spec.modelConfig.env).toMatchObject({
      api_key: '***',
      aws_secret: '***',
      custom_headers: { 'x-tenant': '***' },
    });

    const rows = [await storedRow(model.id), await storedRow(twin.id)];
    expect(JSON.stringify(rows)).not.toContain('planted');
    const [key, sameKey] = rows.map(({ secrets }) => Object.values(JSON.parse(secrets).sealed)[0]);
    expect(key).toMatch(/^v1\.[0-9a-f]{12}\.[\w-]+$/);
    expect(sameKey).not.toBe(key);
  });

  it('survive being read and written back, even with the same endpoint spelt another way', async () => {
    const model = await add({ env: HEADER });
    const document = withEnv(await read(model), { base_url: `${verdict.provider.url}/v1/` });
    await succeeded(write(model, { ...document, metadata: { ...document.metadata, displayName: 'Renamed' } }));
    expect(await keySentFor(model.id)).toBe(PROVIDER_KEY);
    expect(verdict.provider.lastCall.headers['x-tenant']).toBe('planted-header');
  });

  const MOVED = 'must be entered again, because the address changed';

  it.each([
    ['another host', () => ({ base_url: 'https://models.invalid' }), {}, `api_key ${MOVED}`],
    ['another path', (url) => ({ base_url: `${url}/other/v1` }), {}, `api_key ${MOVED}`],
    ['another protocol', () => ({}), { protocol: 'openai' }, `api_key ${MOVED}`],
    ['another type of model', () => ({ base_url: 'https://models.invalid' }), { modelType: 'llm' }, `api_key ${MOVED}`],
    ['a new key alone', (url) => ({ base_url: `${url}/other/v1`, api_key: 'sk-new' }), {}, `x-tenant ${MOVED}`],
    ['another header', () => ({ custom_headers: { 'x-copy': '***' } }), {}, 'x-copy is ***, but there is no stored'],
  ])('do not follow %s', async (_name, envFor, spec, cause) => {
    const model = await add({ env: HEADER });
    const { status, body } = await write(model, withEnv(await read(model), envFor(verdict.provider.url), spec));
    expect([status, body.detail]).toEqual([refusal, expect.stringContaining(cause)]);
    expect(await keySentFor(model.id)).toBe(PROVIDER_KEY);
  });

  it('cannot be *** from the start', async () => {
    await expect(add({ env: { api_key: '***' } })).rejects.toThrow(
      'api_key is ***, but there is no stored value to keep',
    );
  });

  it('are sent trimmed', async () => {
    expect(await keySentFor((await add({ env: { api_key: '  sk-padded\n' } })).id)).toBe('sk-padded');
  });
});

it('needs no key for a model of another type', async () => {
  const document = verdict.modelDocument({ spec: { modelType: 'llm' }, env: { api_key: '' } });
  expect((await verdict.admin.post(OWN_MODELS, document)).body.spec.modelConfig.env.api_key).toBe('');
});

it('sends a sealed value that is saved as a key as it is, and does not open it', async () => {
  const { secrets } = await storedRow((await verdict.publishModel()).id);
  const [sealed] = Object.values(JSON.parse(secrets).sealed);
  expect(await keySentFor((await verdict.addModel(verdict.admin, { env: { api_key: sealed } })).id)).toBe(sealed);
});

describe('a placeholder in a key', () => {
  it("takes an allowed variable in a public model, and the caller's name in any", async () => {
    expect(await keySentFor((await verdict.publishModel({ env: { api_key: '${ACME_API_KEY}' } })).id)).toBe(
      'sk-from-variable',
    );
    expect(await keySentFor((await verdict.addModel(verdict.admin, { env: { api_key: 'sk-${user.name}' } })).id)).toBe(
      'sk-admin',
    );
  });

  it.each(['${UNSET_API_KEY}', 'sk-${UNSET_API_KEY}', '${BLANK_API_KEY}', '${BROKEN_API_KEY}'])(
    'blocks the call when %s gives no usable key',
    async (template) => {
      const { id } = await verdict.publishModel({ env: { api_key: template } });
      expect(statusAndBody(await execute(id))).toEqual(NO_CREDENTIAL);
      expect(verdict.provider.calls).toEqual([]);
    },
  );

  it.each(['${VERDICT_SECRET_KEY}', '${ACME_TOKEN}', '${vault.key}', 'sk-${open'])(
    'is refused in a public model when nothing would fill %s',
    async (template) => {
      await expect(verdict.publishModel({ env: { api_key: template } })).rejects.toThrow(
        'api_key holds a placeholder that nothing would fill. Name a variable that VERDICT_KEY_VARIABLES allows',
      );
    },
  );

  it("never takes a variable in a user's model or in a header", async () => {
    await expect(verdict.addModel(verdict.admin, { env: { api_key: '${ACME_API_KEY}' } })).rejects.toThrow(
      'Only public models may name a variable',
    );
    await keySentFor((await verdict.publishModel({ env: { custom_headers: { 'x-a': '<${ACME_API_KEY}>' } } })).id);
    expect(verdict.provider.lastCall.headers['x-a']).toBe('<>');
  });

  it("follows the operator's list of variables as it is now", async () => {
    const before = await verdict.publishModel({ env: { api_key: '${ACME_API_KEY}' } });
    await verdict.restart({ VERDICT_KEY_VARIABLES: 'ACME_TOKEN' });
    expect(await keySentFor((await verdict.publishModel({ env: { api_key: '${ACME_TOKEN}' } })).id)).toBe('token');
    expect(statusAndBody(await execute(before.id))).toEqual(NO_CREDENTIAL);
  });
});

describe('a secret that cannot be decrypted', () => {
  const UNDECRYPTABLE = failure(503, 'invalid_model_config', false, expect.stringContaining('cannot be decrypted'));

  it('is noticed when its bytes were changed', async () => {
    const { id } = await verdict.addModel(verdict.admin);
    const { secrets } = await storedRow(id);
    const changed = secrets.replace(
      /(v1\.\w{12}\..{45})(.)/,
      (_all, head, letter) => head + (letter === 'A' ? 'B' : 'A'),
    );
    await verdict.app
      .get(Database)
      .write((transaction) => transaction.query('UPDATE models SET secrets = ? WHERE catalog_id = ?', [changed, id]));
    expect(statusAndBody(await execute(id))).toEqual(UNDECRYPTABLE);
  });

  it('fails only its own use, until it is entered again or the old server key is named', async () => {
    const [repaired, waiting] = [await verdict.addModel(verdict.admin), await verdict.addModel(verdict.admin)];
    await verdict.restart({ VERDICT_SECRET_KEY: 'another secret key, also long enough' });

    expect(await verdict.admin.catalog()).toContainEqual(expect.objectContaining({ id: repaired.id }));
    await succeeded(verdict.admin.put(waiting.path, await succeeded(verdict.admin.get(waiting.path))));
    expect(statusAndBody(await execute(repaired.id))).toEqual(UNDECRYPTABLE);
    expect(verdict.provider.calls).toEqual([]);

    await succeeded(verdict.admin.put(repaired.path, repaired.document));
    expect(await keySentFor(repaired.id)).toBe(PROVIDER_KEY);
    expect(statusAndBody(await execute(waiting.id))).toEqual(UNDECRYPTABLE);

    await verdict.restart({ VERDICT_PREVIOUS_SECRET_KEYS: JSON.stringify([SECRET_KEY]) });
    expect([await keySentFor(repaired.id), await keySentFor(waiting.id)]).toEqual([PROVIDER_KEY, PROVIDER_KEY]);
  });
});
