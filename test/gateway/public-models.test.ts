import { succeeded } from '../support/client.js';
import { useVerdict, YES_NO } from '../support/verdict.js';
import { PUBLIC_MODELS, statusAndBody, withEnv, withSpec } from './fixtures.js';

const verdict = useVerdict();
const TIMESTAMP = expect.stringMatching(/^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d$/);

const publish = (name, json, rest = {}) => verdict.admin.post(PUBLIC_MODELS, { name, json, ...rest });
const visibility = ({ is_visible, is_active, json }) => [is_visible, json.spec.isVisible, is_active];

describe('publishing', () => {
  it('makes a model active and visible, under the outer name', async () => {
    const document = { ...verdict.modelDocument(), metadata: { name: 'inner', displayName: 'Triage' } };
    expect(statusAndBody(await publish('outer', document))).toEqual({
      status: 201,
      body: {
        id: expect.any(Number),
        name: 'outer',
        namespace: 'default',
        display_name: 'Triage',
        json: {
          ...withEnv(document, { api_key: '***' }, { isVisible: true }),
          metadata: { ...document.metadata, resourceVersion: '1' },
          status: { warnings: [expect.stringContaining('metadata.name has no effect: the model is named "outer"')] },
        },
        is_active: true,
        is_visible: true,
        is_advanced: false,
        created_at: TIMESTAMP,
        updated_at: TIMESTAMP,
      },
    });
  });

  it('reads a null visibility as visible', async () => {
    const { body } = await publish('unsaid', verdict.modelDocument({ spec: { isVisible: null } }));
    expect(visibility(body)).toEqual([true, true, true]);
  });

  it.each([
    ['by its flag', () => ({ is_visible: false })],
    ['by its document', (json) => ({ json: withSpec(json, { isVisible: false }) })],
    ['by its flag, over its document', (json) => ({ is_visible: false, json: withSpec(json, { isVisible: true }) })],
  ])('hides a model %s, and leaves it active', async (_name, change) => {
    const { path, document } = await verdict.publishModel();
    expect(visibility((await verdict.admin.put(path, change(document))).body)).toEqual([false, false, true]);
  });

  it('keeps a model hidden through an edit that says nothing of visibility', async () => {
    const { path, document } = await verdict.publishModel({ spec: { isVisible: false } });
    const { body } = await verdict.admin.put(path, { json: withEnv(document, { model_id: 'jev-preview' }) });
    expect(visibility(body)).toEqual([false, false, true]);
    expect(body.json.spec.modelConfig.env.model_id).toBe('jev-preview');
  });

  it('refuses a name that is taken, on creating and on renaming', async () => {
    await verdict.publishModel({ name: 'taken' });
    const refusal = { status: 400, body: { detail: "Public model 'TAKEN' already exists" } };
    expect(statusAndBody(await publish('TAKEN', verdict.modelDocument()))).toEqual(refusal);
    const { path } = await verdict.publishModel();
    expect(statusAndBody(await verdict.admin.put(path, { name: 'TAKEN' }))).toEqual(refusal);
  });

  it('gives a renamed model a new catalog id, and keeps its key', async () => {
    const { id, path } = await verdict.publishModel();
    await succeeded(verdict.admin.put(path, { name: 'renamed' }));
    const entry = (await verdict.admin.catalog()).find(({ displayName }) => displayName === 'renamed');
    expect((await verdict.admin.execute(id, { q: YES_NO })).status).toBe(404);
    expect((await verdict.admin.execute(entry.id, { q: YES_NO })).status).toBe(200);
  });

  it('refuses any namespace but `default`, and names the field', async () => {
    expect(statusAndBody(await publish('placed', verdict.modelDocument(), { namespace: 'sales' }))).toEqual({
      status: 422,
      body: {
        error_code: 422,
        detail: 'Request parameter validation failed: namespace must be one of default',
        errors: [{ type: 'value_error', loc: ['body', 'namespace'], msg: 'must be one of default' }],
      },
    });
  });

  it('pages and searches by display name, inactive models included', async () => {
    const shownAs = (displayName) => ({ ...verdict.modelDocument(), metadata: { displayName } });
    await succeeded(publish('paged-1', shownAs('zulu')));
    await succeeded(publish('paged-2', shownAs('Yankee')));
    const { id } = await succeeded(publish('paged-3', shownAs('paged-3')));
    await succeeded(verdict.admin.put(`${PUBLIC_MODELS}/${id}`, { is_active: false }));
    const page = async (query) => {
      const { total, items } = await succeeded(verdict.admin.get(`${PUBLIC_MODELS}?${query}`));
      return [total, items.map(({ display_name }) => display_name)];
    };

    expect(await page('search=PAGED&limit=2')).toEqual([3, [null, 'Yankee']]);
    expect(await page('search=PAGED&limit=2&page=2')).toEqual([3, ['zulu']]);
    expect(await page('search=yank')).toEqual([1, ['Yankee']]);
  });

  it("cannot reach a user's model by its row id", async () => {
    const before = Number((await verdict.publishModel()).path.split('/').at(-1));
    const { path } = await verdict.addModel(verdict.admin);
    expect((await verdict.admin.put(`${PUBLIC_MODELS}/${before + 1}`, { is_active: false })).status).toBe(404);
    expect((await verdict.admin.delete(`${PUBLIC_MODELS}/${before + 1}`)).status).toBe(404);
    expect((await verdict.admin.get(path)).status).toBe(200);
  });
});

describe('a whitelist', () => {
  let users;
  beforeAll(async () => {
    users = [await verdict.user('reader'), await verdict.user('Reader'), await verdict.user('42'), verdict.admin];
  });

  async function allowed(id) {
    const names = [];
    for (const user of users) {
      const listed = (await user.catalog()).some((entry) => entry.id === id);
      expect((await user.execute(id, { q: YES_NO })).status).toBe(listed ? 200 : 404);
      if (listed) names.push(user.name);
    }
    return names;
  }

  const EVERYONE = ['reader', 'Reader', '42', 'admin'];

  it.each([
    ['that is absent allows everyone', {}, EVERYONE],
    ['with no switch allows everyone', { allowedUsers: ['reader'] }, EVERYONE],
    ['that is off allows everyone', { allowedUsersEnabled: false, allowedUsers: ['reader'] }, EVERYONE],
    ['allows exact names, and no admin besides', { allowedUsersEnabled: true, allowedUsers: ['reader'] }, ['reader']],
    ['counts only trimmed text', { allowedUsersEnabled: true, allowedUsers: [' Reader ', '', 42, null] }, ['Reader']],
    ['that is empty allows nobody', { allowedUsersEnabled: true, allowedUsers: [] }, []],
    ['with no list allows nobody', { allowedUsersEnabled: true }, []],
  ])('%s', async (_name, spec, expected) => {
    expect(await allowed((await verdict.publishModel({ spec })).id)).toEqual(expected);
  });

  it('holds in the public list, its count, and both detail routes', async () => {
    const [listed, unlisted] = users;
    const countOf = async (user) => (await user.get('/api/models?limit=1000')).body.total;
    const before = [await countOf(listed), await countOf(unlisted)];
    const { name, path } = await verdict.publishModel({
      spec: { allowedUsersEnabled: true, allowedUsers: ['reader'] },
    });
    const seenBy = async (user) => [
      await countOf(user),
      (await user.get('/api/models?limit=1000')).text.includes(`"${name}"`),
      (await user.get(`/api/models/unified/${name}`)).status,
      (await user.get(`/api/models/${path.split('/').at(-1)}`)).status,
    ];

    expect(await seenBy(listed)).toEqual([before[0] + 1, true, 200, 200]);
    expect(await seenBy(unlisted)).toEqual([before[1], false, 403, 404]);
  });

  it('ends when the model is saved without it', async () => {
    const { id, path } = await verdict.publishModel({ spec: { allowedUsersEnabled: true, allowedUsers: [] } });
    const { text } = await verdict.admin.put(path, { json: verdict.modelDocument() });
    expect(text).not.toContain('allowedUsers');
    expect(await allowed(id)).toEqual(EVERYONE);
  });
});
