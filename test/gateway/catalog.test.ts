import { catalogIdOf } from '../../src/gateway/catalog/catalog-id.js';
import { succeeded } from '../support/client.js';
import { PROVIDER_KEY, useVerdict, YES_NO } from '../support/verdict.js';
import { EXECUTE, NOT_AVAILABLE, statusAndBody, withSpec } from './fixtures.js';

const verdict = useVerdict();
const names = async (user) => (await user.catalog()).map(({ type, displayName }) => `${type} ${displayName}`);

afterEach(async () => {
  for (const { id } of (await succeeded(verdict.admin.get('/api/admin/public-models'))).items) {
    await succeeded(verdict.admin.delete(`/api/admin/public-models/${id}`));
  }
});

async function expectOutOfReach(user, id) {
  verdict.provider.reset();
  expect(await user.catalog()).toEqual([]);
  expect(statusAndBody(await user.execute(id, { q: YES_NO }))).toEqual(NOT_AVAILABLE);
  expect(verdict.provider.calls).toEqual([]);
}

describe('the catalog', () => {
  it('is empty, with no default, when there is no model', async () => {
    expect((await verdict.admin.get(EXECUTE)).body).toEqual({ protocolVersion: 1, defaultModel: '', models: [] });
  });

  it('needs a login', async () => {
    const { status, headers, body } = await verdict.anonymous.get(EXECUTE);
    expect([status, headers.get('www-authenticate'), body]).toEqual([401, 'Bearer', { detail: 'Not authenticated' }]);
  });

  it('shows six fields of a model, and nothing of its key, address, headers or owner', async () => {
    await verdict.publishModel({
      name: 'same',
      spec: { note: 'an unknown field' },
      env: { custom_headers: { 'x-tenant': 'a header value' } },
    });
    const id = '3d46e31050226c5d746d9957423e7445ee7dfa5747dbe57c293d0aef77fc6e5e';
    const { status, headers, body } = await verdict.admin.get(EXECUTE);
    expect([status, headers.get('cache-control')]).toEqual([200, 'no-store']);
    expect(body).toEqual({
      protocolVersion: 1,
      defaultModel: id,
      models: [
        { id, displayName: 'same', modelId: 'jev-latest', protocol: 'systemone', type: 'public', namespace: 'default' },
      ],
    });
  });

  it.each([
    ['public', 'default', 0, 'same', '3d46e31050226c5d746d9957423e7445ee7dfa5747dbe57c293d0aef77fc6e5e'],
    ['user', 'default', 17, 'same', '9567757ae4953a85bc221f9b5464c84a07b723872d0e667c30099f155ee61f7b'],
    ['group', '研发😀', 29, '模型', '1b579adbc53223c9423e244f8532fa5dd1e57b991d43fab3863d53d90398df28'],
  ])('gives a %s model the id that existing clients have saved', (type, namespace, ownerUserId, name, id) => {
    expect(catalogIdOf({ type, namespace, ownerUserId, name })).toBe(id);
  });

  it('sorts by code point, and makes the first the default', async () => {
    const user = await verdict.user();
    for (const name of ['😀', 'b', '（', 'Z']) await verdict.addModel(user, { name });
    const { defaultModel, models } = (await user.get(EXECUTE)).body;
    expect(models.map(({ displayName }) => displayName)).toEqual(['Z', 'b', '（', '😀']);
    expect(defaultModel).toBe(models[0].id);
  });

  it('lists a personal and a public model of one name, and each id selects its own', async () => {
    const user = await verdict.user();
    await verdict.addModel(user, { name: 'same', env: { model_id: 'own' } });
    await verdict.publishModel({ name: 'same', env: { model_id: 'shared' } });

    expect(await names(user)).toEqual(['user same', 'public same']);
    for (const { id } of await user.catalog()) await succeeded(user.execute(id, { q: YES_NO }));
    expect(verdict.provider.calls.map(({ body }) => body.model)).toEqual(['own', 'shared']);
  });

  it("lists and executes every model of one name, a user's own and each team's", async () => {
    const user = await verdict.user();
    const add = async (model_id, namespace?) => verdict.addModel(user, { name: 'same', namespace, env: { model_id } });
    const second = await add('b', await verdict.team(user, [], 'b-team'));
    const first = await add('a', await verdict.team(user, [], 'a-team'));
    const own = await add('own');

    expect((await user.catalog()).map(({ id }) => id)).toEqual([own.id, first.id, second.id]);
    expect((await user.get('/api/models/unified?scope=all')).body.data).toHaveLength(3);
    for (const { id } of [own, first, second]) await succeeded(user.execute(id, { q: YES_NO }));
    expect(verdict.provider.calls.map(({ body }) => body.model)).toEqual(['own', 'a', 'b']);
  });

  it('agrees with the unified list and with execution for a user whose only access is a team', async () => {
    const member = await verdict.user();
    const namespace = await verdict.team(verdict.admin, [[member, 'Reporter']]);
    const shared = await verdict.addModel(verdict.admin, { namespace, name: 'shared' });
    const withheld = await verdict.addModel(verdict.admin, { namespace, spec: { isWeworkAvailable: false } });
    const unified = await member.get('/api/models/unified?scope=all&model_category_type=decision&client_origin=wework');

    expect(await names(member)).toEqual(['group shared']);
    expect(unified.body.data).toMatchObject([{ type: 'group', name: 'shared' }]);
    expect((await member.execute(shared.id, { q: YES_NO })).status).toBe(200);
    expect((await member.execute(withheld.id, { q: YES_NO })).status).toBe(404);
  });

  it("keeps a team model's id when its creator leaves", async () => {
    const [owner, creator] = [await verdict.user(), await verdict.user()];
    const namespace = await verdict.team(owner, [[creator, 'Maintainer']]);
    const { id } = await verdict.addModel(creator, { namespace });
    await succeeded(creator.post(`/api/groups/${namespace}/leave`));

    expect(await owner.catalog()).toMatchObject([{ id }]);
    await succeeded(owner.execute(id, { q: YES_NO }));
    expect(verdict.provider.lastCall.headers.authorization).toBe(`Bearer ${PROVIDER_KEY}`);
    await expectOutOfReach(creator, id);
  });
});

describe('losing access', () => {
  let user;
  beforeAll(async () => void (user = await verdict.user()));

  it.each([
    ['is made inactive', () => ({ is_active: false })],
    ['is hidden', (json) => ({ json: withSpec(json, { isVisible: false }) })],
    ['is withdrawn from apps', (json) => ({ json: withSpec(json, { isWeworkAvailable: false }) })],
    ['no longer says that apps may use it', (json) => ({ json: withSpec(json, { isWeworkAvailable: undefined }) })],
    ['gets an empty whitelist', (json) => ({ json: withSpec(json, { allowedUsersEnabled: true, allowedUsers: [] }) })],
    ['becomes a chat model', (json) => ({ json: withSpec(json, { modelType: 'llm' }) })],
  ])('holds on the next request when a public model %s', async (_name, change) => {
    const { id, path, document } = await verdict.publishModel();
    await succeeded(user.execute(id, { q: YES_NO }));
    await succeeded(verdict.admin.put(path, change(document)));
    await expectOutOfReach(user, id);
  });

  it("keeps another user's model out of reach, even by its id", async () => {
    await expectOutOfReach(user, (await verdict.addModel(await verdict.user())).id);
  });

  it('ends with membership of the team that shares a model', async () => {
    const namespace = await verdict.team(verdict.admin, [[user, 'RestrictedAnalyst']]);
    const { id } = await verdict.addModel(verdict.admin, { namespace });
    await succeeded(user.execute(id, { q: YES_NO }));
    await succeeded(verdict.admin.delete(`/api/groups/${namespace}/members/${user.id}`));
    await expectOutOfReach(user, id);
  });

  it("leaves out a bot's private configuration", async () => {
    await expectOutOfReach(user, (await verdict.addModel(user, { spec: { isCustomConfig: true } })).id);
  });

  it('is not caused by `status.state`', async () => {
    const { id, path, document } = await verdict.publishModel();
    await succeeded(verdict.admin.put(path, { json: { ...document, status: { state: 'Unavailable' } } }));
    expect((await user.execute(id, { q: YES_NO })).status).toBe(200);
  });
});
