import { CREDENTIAL_RESOLVER } from '../../src/gateway/credentials/credential-resolver.js';
import { succeeded } from '../support/client.js';
import { useVerdict, YES_NO } from '../support/verdict.js';
import { createResource, manifest, workbench } from '../support/workbench.js';

const verdict = useVerdict();
const groupPath = (team) => `/api/groups/${encodeURIComponent(team)}`;
const statusOf = async ({ path }, server = verdict) => (await succeeded(server.admin.get(path))).status;
const evaluate = async ({ path }) => (await verdict.admin.post(`${path}/evaluate`, { state: 'x' })).body;
const decide = (saver, namespace, name, model, spec = {}) =>
  createResource(saver, namespace, 'Decision', name, { model: model.id, question: YES_NO, ...spec });
const whitelisted = (...users) =>
  verdict.publishModel({ spec: { allowedUsersEnabled: true, allowedUsers: users.map(({ name }) => name) } });

async function teamWithSaver(server = verdict) {
  const saver = await server.user();
  return { saver, ...(await workbench(server, { members: [[saver, 'Maintainer']] })) };
}

const DEPARTURES = [
  ['leaves', ({ saver, namespace }, query = '') => saver.post(`${groupPath(namespace)}/leave${query}`)],
  [
    'is removed',
    ({ owner, saver, namespace }, query = '') => owner.delete(`${groupPath(namespace)}/members/${saver.id}${query}`),
  ],
  ['is deactivated', ({ saver }, query = '') => verdict.admin.delete(`/api/admin/users/${saver.id}${query}`)],
  [
    'is made inactive',
    ({ saver }, query = '') => verdict.admin.put(`/api/admin/users/${saver.id}${query}`, { is_active: false }),
  ],
];

describe.each(DEPARTURES)('when the last saver %s', (how, depart) => {
  it("decisions on the team's own model and on an open one go on", async () => {
    const team = await teamWithSaver();
    const own = await verdict.addModel(team.saver, { namespace: team.namespace });
    const decisions = [
      await decide(team.saver, team.namespace, 'own', own),
      await decide(team.saver, team.namespace, 'open', await verdict.publishModel()),
    ];
    await team.create('Agent', 'helper', {});
    const binding = await team.create('Binding', 'gate', {
      use: 'channel',
      connector: (await team.create('Connector', 'chat', { platform: 'generic', secret: 's'.repeat(32) })).name,
      channels: ['help'],
      agent: 'helper',
      decision: 'own',
      rules: { when: { values: [true] } },
    });

    const { status, body } = await depart(team);
    expect([status, body?.stops]).toEqual(how === 'is made inactive' ? [200, []] : [204, undefined]);
    for (const decision of decisions) {
      expect(await statusOf(decision)).toMatchObject({ state: 'ready', tied: false, savedBy: team.saver.name });
      expect((await evaluate(decision)).status).toBe('answered');
    }
    expect((await statusOf(binding)).state).toBe('ready');
  });

  it('a dry run lists what is tied to them, and the real one stops just that', async () => {
    const team = await teamWithSaver();
    const { saver, namespace } = team;
    const withUser = (env) => verdict.addModel(team.owner, { namespace, env });
    const closed = await whitelisted(saver, team.owner);
    const tied = [
      await decide(saver, namespace, 'header', await withUser({ custom_headers: { 'x-user': '${user.name}' } })),
      await decide(saver, namespace, 'key', await withUser({ api_key: 'sk-${ task_data.user.id }' })),
      await decide(saver, namespace, 'listed', closed),
    ];
    const others = [
      await decide(team.owner, namespace, 'not-theirs', closed),
      await decide(saver, namespace, 'free', team.model),
    ];
    await team.create('Agent', 'helper', { decisions: ['listed'] });
    const stop = (name, reason, used_by = []) => ({ group_name: namespace, kind: 'Decision', name, reason, used_by });
    const stops = [
      stop('header', 'user_placeholder'),
      stop('key', 'user_placeholder'),
      stop('listed', 'whitelist', [{ kind: 'Agent', name: 'helper' }]),
    ];
    const states = () => Promise.all([...tied, ...others].map(async (each) => (await statusOf(each)).state));
    expect(tied.map(({ status }) => [status.tied, status.tiedBy])).toEqual(stops.map(({ reason }) => [true, reason]));

    expect(await depart(team, '?dryRun=true')).toMatchObject({ status: 200, body: { stops } });
    expect(await states()).toEqual(Array(5).fill('ready'));
    expect((await saver.get(groupPath(namespace))).status).toBe(200);

    expect(await depart(team)).toMatchObject({ status: 200, body: { stops } });
    expect(await states()).toEqual([...Array(3).fill('access_revoked'), 'ready', 'ready']);
    expect(await evaluate(tied[0])).toMatchObject({ status: 'unavailable', reason: 'access_revoked' });
    expect(verdict.provider.calls).toEqual([]);
  });
});

it('lists what stops in the teams below, but not in one that the user still belongs to', async () => {
  const team = await teamWithSaver();
  const model = await whitelisted(team.saver);
  const lost = await verdict.team(team.owner, [], `${team.namespace}/lost`);
  const kept = await verdict.team(team.owner, [[team.saver, 'Maintainer']], `${team.namespace}/kept`);
  const decisions = [await decide(team.saver, lost, 'one', model), await decide(team.saver, kept, 'one', model)];

  const { body } = await team.owner.delete(`${groupPath(team.namespace)}/members/${team.saver.id}`);
  expect(body.stops.map(({ group_name }) => group_name)).toEqual([lost]);
  expect([(await statusOf(decisions[0])).state, (await statusOf(decisions[1])).state]).toEqual([
    'access_revoked',
    'ready',
  ]);
});

it("shows a personal decision on the team's model to its owner, and only counts it for the team's", async () => {
  const { saver, owner, namespace, model } = await teamWithSaver();
  const personal = await decide(saver, 'default', 'my-secret-plan', model);
  await decide(saver, 'default', 'unaffected', await verdict.addModel(saver));
  const removal = `${groupPath(namespace)}/members/${saver.id}`;

  expect((await saver.delete(`${removal}?dryRun=true`)).body).toMatchObject({
    stops: [{ group_name: null, name: 'my-secret-plan', reason: 'personal' }],
    hidden_stops: 0,
  });
  expect((await owner.delete(removal)).body).toEqual({ stops: [], hidden_stops: 1 });
  expect((await saver.get(personal.path)).body.status).toMatchObject({ state: 'access_revoked', tiedBy: 'personal' });
});

it("lists a deactivated user's personal decisions, whatever their model", async () => {
  const user = await verdict.user();
  await decide(user, 'default', 'mine', await verdict.publishModel());
  expect((await verdict.admin.delete(`/api/admin/users/${user.id}`)).body.stops).toMatchObject([
    { group_name: null, name: 'mine', reason: 'personal' },
  ]);
});

it("follows the provider key's headers where one applies, and not the model's", async () => {
  const { saver, namespace, create, owner } = await teamWithSaver();
  const model = await verdict.publishModel({ env: { custom_headers: { 'x-user': '${user.id}' } } });
  const decision = await decide(saver, namespace, 'one', model);
  expect(decision.status.tied).toBe(true);

  const key = await create('ProviderKey', 'ours', { provider: verdict.provider.url, apiKey: 'sk-ours' });
  expect((await statusOf(decision)).tied).toBe(false);
  await succeeded(
    owner.put(key.path, manifest('ProviderKey', 'ours', { ...key.spec, headers: { 'x-for': '${user.name}' } })),
  );
  expect((await statusOf(decision)).tiedBy).toBe('user_placeholder');
});

it('stops an untied decision when its model is hidden, or gets a whitelist after its saver has left', async () => {
  const team = await teamWithSaver();
  const model = await verdict.publishModel();
  const decision = await decide(team.saver, team.namespace, 'one', model);
  await succeeded(team.saver.post(`${groupPath(team.namespace)}/leave`));
  const after = async (spec) => {
    await succeeded(
      verdict.admin.put(model.path, { json: { ...model.document, spec: { ...model.document.spec, ...spec } } }),
    );
    return (await statusOf(decision)).message;
  };

  expect(await after({ isVisible: false })).toContain('is gone, or closed to everyone');
  expect(await after({ isVisible: true, allowedUsersEnabled: true, allowedUsers: [team.saver.name] })).toContain(
    'has left the team',
  );
});

describe('with a resolver', () => {
  const resolved = useVerdict({
    providers: [{ provide: CREDENTIAL_RESOLVER, useValue: async (_key, user) => `sk-${user.name}` }],
  });

  it("ties a decision on a public model, and never asks for a departed user's key", async () => {
    const { saver, namespace, model } = await teamWithSaver(resolved);
    const onPublic = await decide(saver, namespace, 'public', await resolved.publishModel());
    const onOwn = await decide(saver, namespace, 'own', model);
    expect([onPublic.status.tiedBy, onOwn.status.tied]).toEqual(['resolver', false]);

    await succeeded(resolved.admin.delete(`/api/admin/users/${saver.id}`));
    expect((await resolved.admin.post(`${onPublic.path}/evaluate`, { state: 'x' })).body.reason).toBe('access_revoked');
    expect(resolved.provider.calls).toEqual([]);
  });
});
