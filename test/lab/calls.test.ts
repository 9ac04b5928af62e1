import { Reservations } from '../../src/gateway/billing/reservations.js';
import { asApp, holdProvider, requestIdOf, teamWithApps, twoReplicas } from '../gateway/apps/fixtures.js';
import { succeeded } from '../support/client.js';
import { eventually } from '../support/traffic.js';
import { CHOICE, SCORE, useVerdict, YES_NO } from '../support/verdict.js';

const verdict = useVerdict();
const QUESTIONS = { risk: YES_NO, who: CHOICE, soon: SCORE };

it('records a call by either form of its id, with its answers as they were given and no text', async () => {
  const team = await teamWithApps(verdict);
  const app = await team.app();
  const sent = `{"model":"${team.priced.id}","state":"Stuck","questions":${JSON.stringify(QUESTIONS)},"metadata":{"id": 12345678901234567890}}`;
  const reply = await app.post('/api/models/decisions', sent);
  const { legend: _legend, ...soon } = reply.body.answers.soon;

  const { text, body } = await team.owner.get(`${team.base}/calls/${reply.body.request_id}`);
  expect(body).toEqual(await team.read(`calls/${requestIdOf(reply)}`));
  expect(body).toEqual({
    requestId: requestIdOf(reply),
    createdAt: expect.any(String),
    app: app.name,
    model: team.priced.name,
    modelType: 'public',
    answeredBy: 'jev-1.14.0',
    error: null,
    latencyMs: reply.body.latency_ms,
    cost: 0.001,
    inputTokens: 100,
    outputTokens: 10,
    metadata: { id: expect.any(Number) },
    hasText: false,
    answers: Object.entries({ ...reply.body.answers, soon }).map(([question, answer]) => ({ question, answer })),
  });
  expect(text).toContain('12345678901234567890');
});

it.each([[{ nested: {} }], [{ long: 'x'.repeat(1024) }], [['a list']]])(
  'refuses the metadata %j before it asks',
  async (metadata) => {
    const app = await (await teamWithApps(verdict)).app();
    expect((await app.ask(undefined, { metadata })).body.error).toMatchObject({
      code: 'invalid_request',
      param: 'metadata',
    });
    expect(verdict.provider.calls).toEqual([]);
  },
);

it('keeps the text of a share of the calls, and none where the namespace keeps none', async () => {
  const team = await teamWithApps(verdict);
  const app = await team.app({ keepText: 0.5 });
  await Promise.all(Array.from({ length: 80 }, () => succeeded(app.ask())));
  const kept = await app.calls('hasText=true&limit=200');
  // A fair coin falls outside this once in a hundred million runs.
  expect(Math.abs(kept.length - 40)).toBeLessThan(27);
  expect([kept[0].state, (await team.read(`calls/${kept[0].requestId}`)).state]).toEqual([
    undefined,
    'The lift is stuck',
  ]);

  await succeeded(team.owner.put(`${team.base}/history-settings`, { keepText: false }));
  expect((await succeeded(app.save({ keepText: 1 }))).status.warnings).toEqual([
    expect.stringContaining('keeps no text'),
  ]);
  expect((await team.read(`calls/${requestIdOf(await app.ask())}`)).hasText).toBe(false);
});

it('filters and pages the calls', async () => {
  const team = await teamWithApps(verdict);
  const [app, other] = [await team.app(), await team.app()];
  const ids = [];
  for (const [model, metadata] of [
    [team.priced.name, { order: 1 }],
    [undefined, { order: 12, 城市: '北京' }],
    [undefined, { order: '1' }],
  ]) {
    ids.push(requestIdOf(await app.ask(model, { metadata })));
  }
  verdict.provider.reply({}, 500);
  ids.push(requestIdOf(await other.ask()));
  await succeeded(app.post('/v1/feedback', { request_id: ids[0], label: 'yes' }));
  await succeeded(app.post('/v1/feedback', { request_id: ids[1], label: 'no' }));
  const found = async (filter) =>
    (await team.read(`calls?${filter}`)).items.map(({ requestId }) => ids.indexOf(requestId));

  const filters = {
    '': [3, 2, 1, 0],
    [`app=${app.name}`]: [2, 1, 0],
    [`model=${team.priced.name}`]: [0],
    'failed=true': [3],
    'failed=false': [2, 1, 0],
    'metadata=order=1': [2, 0],
    [`metadata=${encodeURIComponent('城市=北京')}`]: [1],
    'feedback=any': [1, 0],
    'feedback=mistake': [1],
    [`feedback=any&app=${other.name}`]: [],
  };
  for (const [filter, expected] of Object.entries(filters)) expect(await found(filter), filter).toEqual(expected);
  const { nextCursor } = await team.read('calls?failed=false&limit=2');
  expect(await team.read(`calls?failed=false&limit=2&cursor=${nextCursor}`)).toMatchObject({
    items: [{ requestId: ids[0] }],
    nextCursor: null,
  });
  expect((await team.owner.get(`${team.base}/calls?app=mistyped`)).status).toBe(404);
});

it('shows the calls only to members, and those of a members-only decision only to who may see it', async () => {
  const [reader, stranger] = [await verdict.user(), await verdict.user()];
  const team = await teamWithApps(verdict, { members: [[reader, 'Maintainer']] });
  const { path } = await team.decision('private', { visibility: { members: [team.owner.name] } });
  const app = await team.app({ decisions: ['private'], keepText: 1 });
  const id = requestIdOf(await app.post(`${path}/evaluate`, { state: 'Stuck', metadata: { by: 'c1' } }));
  await succeeded(app.post('/v1/feedback', { request_id: id, label: false }));

  for (const filter of ['feedback=any', 'hasText=true', 'metadata=by=c1']) {
    expect((await team.read(`calls?${filter}`)).items, filter).toHaveLength(1);
    expect((await team.read(`calls?${filter}`, reader)).items, filter).toEqual([]);
  }
  expect((await team.read('calls', reader)).items[0]).not.toHaveProperty('metadata');
  expect((await reader.post(`${app.path}/renew-secrets`)).status).toBe(403);
  expect(await team.read(`calls/${id}`)).toMatchObject({ decision: 'private', state: 'Stuck' });
  const hidden = await team.read(`calls/${id}`, reader);
  expect([hidden.isHidden, hidden.decision, hidden.state, hidden.answers]).toEqual([true, undefined, undefined, []]);
  expect((await team.read('questions', reader)).items).toEqual([]);
  for (const user of [reader, stranger])
    expect((await user.post('/v1/feedback', { request_id: id, label: true })).status).toBe(404);
  for (const base of [team.base, '/api/v1/namespaces/default'])
    expect((await stranger.get(`${base}/calls/${id}`)).status).toBe(404);
});

it('records a call that its server did not live to settle, and gives back what it held', async () => {
  const team = await teamWithApps(verdict);
  const app = await team.app({ budget: { dollars: 0.011 } });
  const release = holdProvider(verdict);
  const call = app.ask(team.priced.name, { metadata: { order: 3 } });
  await eventually(() => expect(verdict.provider.calls).toHaveLength(1));
  await verdict.app.get(Reservations).settleLost(new Date(Date.now() + 60_000));
  release();
  await call;

  expect(await app.calls()).toMatchObject([{ error: 'server_lost', cost: 0.00301, metadata: { order: 3 } }]);
  expect((await app.ask(team.priced.name)).status).toBe(200);
});

describe('feedback', () => {
  it('is taken as soon as the reply has come, on any replica, and a second one corrects it', async () => {
    const team = await teamWithApps(verdict);
    const app = await team.app();
    const elsewhere = asApp((await twoReplicas(verdict))[1], app.token);
    const id = requestIdOf(await app.ask(undefined, { questions: QUESTIONS }));
    for (const [question, label] of [
      ['risk', 'no'],
      ['risk', true],
      ['who', 'Other'],
      ['soon', 0],
    ]) {
      await succeeded(elsewhere.post('/v1/feedback', { request_id: `decision_${id}`, question, label }));
    }
    await succeeded(team.owner.post('/v1/feedback', { request_id: id, question: 'soon', label: 2 }));

    expect((await team.read(`calls/${id}`)).answers.map(({ feedback }) => feedback)).toMatchObject([
      { label: 'true', isMistake: false, givenBy: null },
      { label: 'other', isMistake: true },
      { label: '2', isMistake: true, givenBy: 'admin' },
    ]);
  });

  it("is refused for another App's call, a question that was not asked and a label that is no answer", async () => {
    const reader = await verdict.user();
    const team = await teamWithApps(verdict, { members: [[reader, 'Reporter']] });
    const [app, other] = [await team.app(), await team.app()];
    const given = {
      request_id: requestIdOf(await app.ask(undefined, { questions: QUESTIONS })),
      question: 'who',
      label: 'repair',
    };
    const { key } = await succeeded(team.owner.post('/api/api-keys', { name: 'k', scope: 'execute' }));
    const refusalOf = async (client, changes = {}) => {
      const { status, body } = await client.post('/v1/feedback', { ...given, ...changes });
      return [status, body.error.param];
    };

    expect(await refusalOf(other)).toEqual([404, null]);
    expect(await refusalOf(asApp(verdict.url, key))).toEqual([404, null]);
    expect(await refusalOf(reader)).toEqual([403, null]);
    expect(await refusalOf(app, { question: undefined })).toEqual([400, 'question']);
    expect(await refusalOf(app, { label: 'yes' })).toEqual([400, 'label']);
  });
});

it("sums an admin's costs by team, App and model, and exports them as text that no spreadsheet runs", async () => {
  const team = await teamWithApps(verdict);
  const app = await team.app({}, { name: '=SUM(1)' });
  for (const model of [team.priced.name, team.priced.name, team.model.name]) await succeeded(app.ask(model));
  await succeeded(
    team.owner.post(`${(await team.decision('paid', { model: team.priced.id })).path}/evaluate`, { state: 'a' }),
  );
  const costs = async (query) =>
    (await succeeded(verdict.admin.get(`/api/admin/costs?${query}`))).items.filter(
      (row) => row.team === team.namespace,
    );

  expect((await costs('')).map(({ app: name, model, calls, cost }) => [name, model, calls, cost])).toEqual([
    [app.name, team.priced.name, 2, 0.002],
    [undefined, team.priced.name, 1, 0.001],
    [app.name, team.model.name, 1, 0],
  ]);
  expect(await costs('by=team')).toMatchObject([{ calls: 4, cost: 0.003, charged: 0.003 }]);
  expect(await costs('from=1999-01-01&to=2000-01-01')).toEqual([]);
  expect((await team.read('usage')).items.map(({ executions }) => executions).toSorted((a, b) => a - b)).toEqual([
    1, 3,
  ]);
  const { text } = await verdict.admin.get('/api/admin/costs/export?by=team,app');
  expect(text).toContain('team,user,app,calls,failures,inputTokens,outputTokens,cost,charged\r\n');
  expect(text).toContain(`${team.namespace},,"'=SUM(1)",3,0,300,30,0.002,0.002\r\n`);
});
