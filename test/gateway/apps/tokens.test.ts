import { Client, succeeded } from '../../support/client.js';
import { routesOf } from '../../support/everything.js';
import { eventually } from '../../support/traffic.js';
import { useVerdict, YES_NO } from '../../support/verdict.js';
import { createResource, manifest } from '../../support/workbench.js';
import { openAiOf, rejectionOf, typeSafeOf } from '../provider-apis/sdks.js';
import { asApp, setClock, teamWithApps } from './fixtures.js';

const verdict = useVerdict();

/** All that an App's token and an execute-only key open. */
const EXECUTING = [
  'GET /api/models/decisions',
  'GET /v1/models',
  'POST /api/models/decisions',
  'POST /api/v1/namespaces/{namespace}/decisions/{name}/evaluate',
  'POST /v1/chat/completions',
  'POST /v1/decisions',
  'POST /v1/feedback',
  'POST /v1/systemone',
];

it("runs both official SDKs on an App's token, and lists only its models", async () => {
  const team = await teamWithApps(verdict);
  const writer = await verdict.addModel(team.owner, {
    namespace: team.namespace,
    protocol: 'openai',
    spec: { modelType: 'llm' },
  });
  const app = await team.app({ models: [team.model.name, writer.name] });

  const request = { state: 'Stuck', questions: { risk: YES_NO }, metadata: { order: 7 } };
  expect((await typeSafeOf(app).systemOne(request)).answers.risk.noul).toBe(0.9);
  const questions = [{ type: 'predicate', name: 'risk', instructions: 'Risk?' }];
  const decided = await openAiOf(app).decisions.create({ model: team.model.name, input: 'Stuck', questions });
  expect(decided.answers).toMatchObject([{ probability: 0.9 }]);
  verdict.provider.reply({ model: 'writer-2', choices: [] });
  await openAiOf(app).chat.completions.create({ model: writer.name, messages: [{ role: 'user', content: 'Hi' }] });

  expect((await openAiOf(app).models.list()).data.map(({ id }) => id)).toEqual([team.model.name, writer.name]);
  expect((await app.get('/api/models/decisions')).body).toMatchObject({
    defaultModel: team.model.id,
    models: [{ id: team.model.id }],
  });
  expect(await app.calls()).toMatchObject([
    { model: writer.name, answeredBy: 'writer-2', answers: [], error: null },
    { model: team.model.name, answers: [{ question: 'risk', answer: { type: 'noul', noul: 0.9 } }] },
    { answeredBy: 'jev-1.14.0', metadata: { order: 7 } },
  ]);
  expect(await rejectionOf(typeSafeOf(app).systemOne({ ...request, model: team.priced.name }))).toMatchObject({
    status: 404,
  });
});

it.each([
  ["an App's token", async () => (await teamWithApps(verdict)).app()],
  [
    "an admin's execute-only key",
    async () =>
      new Client(
        verdict.url,
        (await succeeded(verdict.admin.post('/api/api-keys', { name: 'k', scope: 'execute' }))).key,
      ),
  ],
])('refuses %s on every route but those that execute', async (_name, holder) => {
  const client = await holder();
  const opened: string[] = [];
  for (const { method, path, security } of routesOf(await succeeded(verdict.anonymous.get('/docs-json')))) {
    const address = path.replace('{namespace}', 'default').replace(/\{\w+\}/g, '1');
    const send = (as) => as.request(method, address, method === 'GET' ? undefined : {});
    // A route that answers everybody alike gives the token nothing.
    if (security === undefined && (await send(verdict.anonymous)).status !== 401) continue;
    if (![401, 403].includes((await send(client)).status)) opened.push(`${method} ${path}`);
  }
  expect(opened.toSorted()).toEqual(EXECUTING);
});

it('resolves a name within its list alone, and reaches no other model by its id', async () => {
  const team = await teamWithApps(verdict);
  const namesake = await verdict.publishModel({ name: team.model.name, env: { model_id: 'the-public-one' } });
  const app = await team.app({ models: [{ name: team.model.name, type: 'public' }] });

  expect(
    (await team.owner.post('/v1/systemone', { model: team.model.name, state: '', questions: { a: YES_NO } })).status,
  ).toBe(400);
  await succeeded(app.ask(team.model.name.toUpperCase()));
  await succeeded(app.execute(namesake.id, { a: YES_NO }));
  expect(verdict.provider.calls.map(({ body }) => body.model)).toEqual(['the-public-one', 'the-public-one']);
  for (const reply of [app.ask(team.model.id), app.ask('jev-latest'), app.execute(team.model.id, { a: YES_NO })]) {
    expect((await reply).body.error.code).toBe('model_not_found');
  }
});

it('asks the decisions that it lists and no others, and keeps no text in their evaluations', async () => {
  const [team, other] = [await teamWithApps(verdict), await teamWithApps(verdict)];
  const [spam, unlisted, foreign] = [
    await team.decision('spam'),
    await team.decision('secret'),
    await other.decision('spam'),
  ];
  const app = await team.app({ models: [], decisions: ['spam'] });
  const evaluate = (path) => app.post(`${path}/evaluate`, { state: 'My card is 4111' });

  const { body, headers } = await evaluate(spam.path);
  expect(body).toMatchObject({ status: 'answered', answer: { noul: 0.9 } });
  expect(await team.read(`calls/${headers.get('x-request-id')}`)).toMatchObject({ decision: 'spam', hasText: false });
  expect(JSON.stringify(await team.read(`evaluations/${body.evaluationId}`))).not.toContain('4111');
  expect([(await evaluate(unlisted.path)).status, (await evaluate(foreign.path)).status]).toEqual([404, 404]);
  expect((await team.owner.delete(spam.path)).body.usedBy).toEqual([{ kind: 'App', name: app.name }]);
});

it('outlives its maker, but for a model that only its granter may use', async () => {
  const [maker, editor, heir] = [await verdict.user(), await verdict.user(), await verdict.user()];
  const team = await teamWithApps(verdict, {
    members: [
      [maker, 'Maintainer'],
      [editor, 'Developer'],
      [heir, 'Developer'],
    ],
  });
  const closed = await verdict.publishModel({
    spec: { allowedUsersEnabled: true, allowedUsers: [maker.name, heir.name] },
    env: { custom_headers: { 'x-user': '${user.name}' } },
  });
  const app = await team.app({ models: [team.priced.name, closed.name] }, { as: maker });
  const askedAs = async () => (await succeeded(app.ask(closed.name)), verdict.provider.lastCall.headers['x-user']);

  await succeeded(app.save({ description: 'Edited by someone who may not use it' }, editor));
  expect(await askedAs()).toBe(maker.name);

  const { body: departure } = await team.owner.delete(`/api/groups/${team.namespace}/members/${maker.id}`);
  expect(departure.stops).toMatchObject([{ kind: 'App', name: app.name, reason: 'whitelist' }]);
  await succeeded(verdict.admin.put(`/api/admin/users/${maker.id}`, { is_active: false }));
  expect([(await app.ask(team.priced.name)).status, (await app.ask(closed.name)).status]).toEqual([200, 404]);
  expect(await app.status()).toMatchObject({
    state: 'access_revoked',
    problems: [expect.stringContaining('deactivated')],
  });
  expect((await team.read('balance')).balance).toBe(9.999);

  expect((await succeeded(app.save({}, editor))).status.state).toBe('access_revoked');
  expect((await succeeded(app.save({}, heir))).status).toMatchObject({
    state: 'ready',
    models: [{ grantedBy: maker.name }, { grantedBy: heir.name, tiedBy: 'whitelist' }],
  });
  expect(await askedAs()).toBe(heir.name);
});

it('is listed among what a model is needed for, and finds the model again once it is registered anew', async () => {
  const team = await teamWithApps(verdict);
  const app = await team.app();
  expect((await team.read(`models/${team.model.name}/used-by`)).usedBy).toEqual([{ kind: 'App', name: app.name }]);
  expect((await succeeded(verdict.admin.get(`${team.priced.path}/used-by`))).usedBy).toEqual([
    { kind: 'App', name: `${team.namespace}/${app.name}` },
  ]);
  await succeeded(team.owner.delete(team.model.path));
  expect([(await app.ask()).status, (await app.status()).state]).toEqual([404, 'access_revoked']);
  await verdict.addModel(team.owner, { namespace: team.namespace, name: team.model.name });
  expect((await app.ask()).status).toBe(200);
});

it.each([
  [{ models: ['nothing'] }, 'spec.models[0] must name a model'],
  [{ models: 'jev' }, 'spec.models must be a list'],
  [{ decisions: ['nothing'] }, 'spec.decisions[0] must name an existing Decision'],
  [{ budget: { period: 'day' } }, 'spec.budget must give dollars, calls or both'],
  [{ budget: { dollars: 5 } }, 'spec.budget.dollars would limit nothing'],
  [{ budget: { calls: 5, period: 'year' } }, 'spec.budget.period must be one of day, week, month'],
  [{ keepText: 5 }, 'spec.keepText must be a number from 0 to 1'],
  [{ expiresAt: '2027-02-30' }, 'spec.expiresAt must be a day or a time'],
  [{ expiresAt: '2027-01-31T09:00' }, 'spec.expiresAt must be a day or a time with its zone'],
])('refuses %j', async (spec, message) => {
  const { status, body } = await verdict.admin.post(
    '/api/v1/namespaces/default/apps',
    manifest('App', 'refused', spec),
  );
  expect([status, body.detail]).toEqual([400, expect.stringContaining(message)]);
});

it('has a rate limit of its own, and a last use', async () => {
  const team = await teamWithApps(verdict);
  const [limited, other] = [await team.app({ rateLimit: { perMinute: 2 } }), await team.app()];
  expect((await limited.status()).lastUsedAt).toBeNull();
  const statuses = [];
  for (const app of [limited, limited, limited, other]) statuses.push((await app.ask()).status);
  expect(statuses).toEqual([200, 200, 429, 200]);
  await eventually(async () =>
    expect(Date.now() - Date.parse((await limited.status()).lastUsedAt)).toBeLessThan(60_000),
  );
});

it('ends an App and a personal key at their expiry', async () => {
  const team = await teamWithApps(verdict);
  const expiry = new Date(Date.now() + 3_600_000).toISOString();
  const app = await team.app({ expiresAt: expiry });
  const { key, id } = await succeeded(team.owner.post('/api/api-keys', { name: 'short', expires_at: expiry }));
  const holder = asApp(verdict.url, key, team.model.id);
  expect([(await app.ask()).status, (await holder.ask()).status]).toEqual([200, 200]);
  await eventually(async () =>
    expect((await succeeded(team.owner.get('/api/api-keys'))).items).toContainEqual(
      expect.objectContaining({ id, scope: 'full', expires_at: expiry, last_used_at: expect.any(String) }),
    ),
  );

  setClock(expiry);
  for (const { status, body } of [await app.ask(), await holder.ask()]) {
    expect([status, body.error.message]).toEqual([401, expect.stringContaining(`expired at ${expiry}`)]);
  }
  expect((await app.status()).state).toBe('expired');
  expect((await team.owner.post('/api/api-keys', { name: 'late', expires_at: expiry })).status).toBe(422);
});

it("ends a personal App's tokens for good with its user, one in its grace too", async () => {
  const user = await verdict.user();
  const { name } = await verdict.addModel(user);
  const { path, status } = await createResource(user, 'default', 'App', 'mine', { models: [name] });
  const renewed = await succeeded(user.post(`${path}/renew-secrets`, { graceSeconds: 3600 }));
  for (const isActive of [false, true])
    await succeeded(verdict.admin.put(`/api/admin/users/${user.id}`, { is_active: isActive }));
  for (const { secrets } of [status, renewed.status])
    expect((await asApp(verdict.url, secrets.token).ask(name)).status).toBe(401);
});

it("records a member's own calls under an App that they name, and charges them", async () => {
  const [member, reader] = [await verdict.user(), await verdict.user()];
  const team = await teamWithApps(verdict, {
    members: [
      [member, 'Developer'],
      [reader, 'Reporter'],
    ],
  });
  await succeeded(verdict.admin.post('/api/admin/balances/top-ups', { user: member.name, amount: 1 }));
  const app = await team.app({ models: [] });
  const ask = (user, name = app.name) =>
    asApp(verdict.url, user.token).ask(
      team.priced.name,
      {},
      { headers: { 'x-verdict-app': `${team.namespace}/${name}` } },
    );

  expect([(await ask(member)).status, (await ask(reader)).status, (await ask(member, 'other')).status]).toEqual([
    200, 404, 404,
  ]);
  expect(await app.calls()).toMatchObject([{ user: member.name, cost: 0.001 }]);
  expect((await team.read('balance')).balance).toBe(10);
  expect((await succeeded(member.get('/api/v1/namespaces/default/balance'))).balance).toBe(0.999);
  expect((await succeeded(verdict.admin.get('/api/admin/costs?limit=1000'))).items).toContainEqual(
    expect.objectContaining({ user: member.name, app: `${team.namespace}/${app.name}`, cost: 0.001 }),
  );
});

it.each([{ dollars: 0.000_001 }, { calls: 0 }])(
  'names no time at which a budget of %j would cover a call',
  async (budget) => {
    const team = await teamWithApps(verdict);
    const app = await team.app({ budget });
    const { status, text, headers } = await app.ask(team.priced.name);
    expect([status, headers.get('retry-after')]).toEqual([402, null]);
    expect(text).toContain('Raise the budget');
    expect(text).not.toContain('opens');
    expect((await app.status()).state).toBe('budget_too_small');
  },
);

it.each(['from=2026-13-01', 'to=2026-02-30', 'from=2026-02-02&to=2026-02-01'])('refuses to sum %s', async (days) => {
  for (const path of ['/api/admin/costs', '/api/v1/namespaces/default/usage'])
    expect((await verdict.admin.get(`${path}?${days}`)).status, path).toBe(422);
});
