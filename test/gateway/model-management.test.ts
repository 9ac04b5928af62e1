import { succeeded } from '../support/client.js';
import { PROVIDER_KEY, useVerdict } from '../support/verdict.js';
import { OWN_MODELS, PROTOCOLS, PUBLIC_MODELS, statusAndBody, withEnv } from './fixtures.js';

const verdict = useVerdict();
let user;
beforeAll(async () => void (user = await verdict.user()));

const entryOf = async (id) => (await user.catalog()).find((entry) => entry.id === id);

const ROUTES = {
  user: {
    refusal: 400,
    deleted: 200,
    add: (options) => verdict.addModel(user, options),
    create: (json) => user.post(OWN_MODELS, json),
    update: (path, json) => user.put(path, json),
    remove: (path) => user.delete(path),
  },
  public: {
    refusal: 422,
    deleted: 204,
    add: (options) => verdict.publishModel(options),
    create: (json) => verdict.admin.post(PUBLIC_MODELS, { name: verdict.uniqueName('public'), json }),
    update: (path, json) => verdict.admin.put(path, { json }),
    remove: (path) => verdict.admin.delete(path),
  },
};

describe.each(Object.entries(ROUTES))('a %s model', (type, route) => {
  it.each(PROTOCOLS)('is created for %s, and listed under its display name', async (protocol) => {
    const document = verdict.modelDocument({ protocol });
    const displayName = verdict.uniqueName('Shown');
    const { status } = await route.create({ ...document, metadata: { ...document.metadata, displayName } });
    expect(status).toBe(201);
    expect(await user.catalog()).toContainEqual(expect.objectContaining({ type, protocol, displayName }));
  });

  it('keeps its catalog id through a change of protocol, and loses it when deleted', async () => {
    const { id, path, document } = await route.add({});
    const changed = await route.update(path, withEnv(document, { model_id: 'gpt-6-luna' }, { protocol: 'openai' }));
    expect(changed.status).toBe(200);
    expect(await entryOf(id)).toMatchObject({ protocol: 'openai', modelId: 'gpt-6-luna' });

    expect((await route.remove(path)).status).toBe(route.deleted);
    expect(await entryOf(id)).toBeUndefined();
    expect((await route.remove(path)).status).toBe(404);
  });

  it.each(['~typesafe/jev-latest', '@cf/cloudflare/clef', 'tev1:0.8b', 'm'.repeat(128)])(
    'may have the model id %s',
    async (modelId) => {
      expect(await entryOf((await route.add({ env: { model_id: modelId } })).id)).toMatchObject({ modelId });
    },
  );

  it.each([
    ['an unknown protocol', { protocol: 'claude' }, 'spec.protocol must be systemone or openai'],
    ['an API format', { spec: { apiFormat: 'responses' } }, 'spec.apiFormat must be left out'],
    ['an unknown model type', { spec: { modelType: 'oracle' } }, 'spec.modelType must be one of llm,'],
    ['a space in its model id', { env: { model_id: 'jev latest' } }, 'env.model_id must be a valid identifier'],
    ['a ? in its model id', { env: { model_id: 'jev?x' } }, 'env.model_id must be a valid identifier'],
    ['too long a model id', { env: { model_id: 'm'.repeat(129) } }, 'env.model_id must be 1 to 128 characters'],
    ['a number for a model id', { env: { model_id: 7 } }, 'env.model_id must be text'],
    ['no address', { env: { base_url: undefined } }, 'env.base_url is required'],
    ['no key', { env: { api_key: undefined } }, 'env.api_key is missing'],
    ['an empty key', { env: { api_key: '' } }, 'api_key is missing. For a server that needs no key, any placeholder'],
    ['a blank key', { env: { api_key: '  ' } }, 'env.api_key is missing'],
    ['a number for a key', { env: { api_key: 7 } }, 'env.api_key must be text'],
    ['a line break in its key', { env: { api_key: `${PROVIDER_KEY}\r\nx: y` } }, 'env.api_key must be one line'],
    ['`prototype` deep in its env', { env: { extra: [{ prototype: 1 }] } }, 'prototype is not allowed as a name'],
    ['a number for a header', { env: { custom_headers: { 'x-a': 1 } } }, 'custom_headers.x-a must be one line of text'],
    ['a line break in a header', { env: { custom_headers: { 'x-a': 'a\nb' } } }, 'x-a must be one line of text'],
    ['a space in a header name', { env: { custom_headers: { 'x a': 'b' } } }, 'x a is not a valid header name'],
    [
      'a header that copies the key',
      { env: { custom_headers: { 'x-a': '${ model_config.api_key }' } } },
      'x-a must not copy the API key',
    ],
    ['"true" for a switch', { spec: { allowedUsersEnabled: 'true' } }, 'allowedUsersEnabled must be true or false'],
    ['0 for its visibility', { spec: { isVisible: 0 } }, 'spec.isVisible must be true or false'],
    ['text for its whitelist', { spec: { allowedUsers: 'reader' } }, 'spec.allowedUsers must be a list'],
    ['over 256 KiB', { spec: { note: 'x'.repeat(256 * 1024) } }, 'must be at most 262144 bytes'],
  ])('is refused with %s, and the key is not repeated', async (_name, options, cause) => {
    const { status, body, text } = await route.create(verdict.modelDocument(options));
    expect([status, body.detail]).toEqual([route.refusal, expect.stringContaining(cause)]);
    expect(text).not.toContain(PROVIDER_KEY);
  });

  it('is refused when its spec is text', async () => {
    const { status, body } = await route.create({ metadata: { name: 'text' }, spec: 'decision' });
    expect([status, body.detail]).toEqual([route.refusal, expect.stringContaining('spec must be an object')]);
  });

  it('keeps fields that Verdict does not know', async () => {
    const document = verdict.modelDocument({ spec: { tier: { gold: [1] } }, env: { region: 'north' } });
    const { body } = await route.create(document);
    expect((body.json ?? body).spec).toMatchObject({ tier: { gold: [1] }, modelConfig: { env: { region: 'north' } } });
  });
});

describe('the routes of personal and team models', () => {
  it('answer in the shape that a management page reads', async () => {
    const owner = await verdict.user();
    const { path } = await verdict.addModel(owner, { name: 'triage' });
    const { body } = await owner.get(path);

    expect(body).toMatchObject({
      apiVersion: 'agent.wecode.io/v1',
      kind: 'Model',
      metadata: { name: 'triage', namespace: 'default', displayName: null, labels: null },
      spec: { modelType: 'decision', protocol: 'systemone', apiFormat: null, isAdvanced: null, modelGroup: null },
      status: { state: 'Available' },
    });
    expect((await owner.get(`${OWN_MODELS}?scope=personal`)).body).toEqual({
      apiVersion: 'agent.wecode.io/v1',
      kind: 'ModelList',
      items: [body],
    });
    expect((await owner.delete(path)).body).toEqual({ message: "Successfully deleted resource 'triage'" });
  });

  it('take the name and the namespace from the address', async () => {
    const { name, path, document } = await verdict.addModel(user);
    const { body } = await user.put(path, { ...document, metadata: { name: 'other', namespace: 'elsewhere' } });
    expect(body.metadata).toMatchObject({ name, namespace: 'default' });
  });

  it('compare names without letter case, and with accents and trailing spaces', async () => {
    await verdict.addModel(user, { name: 'Étude' });
    expect(statusAndBody(await user.post(OWN_MODELS, verdict.modelDocument({ name: 'éTUDE' })))).toEqual({
      status: 409,
      body: { detail: "Model 'éTUDE' already exists" },
    });
    const read = async (name) => (await user.get(`${OWN_MODELS}/${encodeURIComponent(name)}`)).status;
    expect([await read('ÉTUDE'), await read('Etude'), await read('Étude ')]).toEqual([200, 404, 404]);
  });

  it.each(['研发/模型 #1?', '50%', '😀'.repeat(100), 'İ'.repeat(100)])('reach a model named %s', async (name) => {
    expect((await user.get((await verdict.addModel(user, { name })).path)).body.metadata.name).toBe(name);
  });

  it.each([
    ['no name', null, 'is required'],
    ['a padded name', ' a', 'must not start or end with a space'],
    ['too long a name', 'n'.repeat(101), 'must be 1 to 100 characters long'],
    [
      'a name that no address could reach',
      '..',
      'must not start or end with a space, hold control characters or be only dots',
    ],
  ])('refuse %s', async (_name, name, cause) => {
    const { status, body } = await user.post(OWN_MODELS, verdict.modelDocument({ name }));
    expect([status, body.detail]).toEqual([
      400,
      expect.stringContaining(`Invalid Model resource: metadata.name ${cause}`),
    ]);
  });

  it('let one of several racing creations win', async () => {
    const document = verdict.modelDocument();
    const replies = await Promise.all([1, 2, 3, 4].map(() => user.post(OWN_MODELS, document)));
    expect(replies.map(({ status }) => status).toSorted((a, b) => a - b)).toEqual([201, 409, 409, 409]);
  });

  it('store nothing in a dry run', async () => {
    await succeeded(user.post(`${OWN_MODELS}?dryRun=true`, verdict.modelDocument({ name: 'rehearsed' })));
    expect((await user.get(`${OWN_MODELS}/rehearsed`)).status).toBe(404);
  });

  it('read a type that an old client nests in `modelConfig`', async () => {
    const { body } = await user.post(OWN_MODELS, {
      metadata: { name: 'old' },
      spec: { modelConfig: { modelType: 'tts' } },
    });
    expect(body.spec.modelType).toBe('tts');
  });

  it.each([
    ['POST', '/api/models'],
    ['POST', '/api/models/batch'],
    ['PUT', '/api/models/1'],
    ['DELETE', '/api/models/1'],
  ])('offer no %s %s, by which any user could change a public model', async (method, path) => {
    expect((await user.request(method, path, {})).status).toBe(404);
  });
});
