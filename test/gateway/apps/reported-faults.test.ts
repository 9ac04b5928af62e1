// The faults that users of other gateways' keys and budgets report. On MySQL, each race runs on two replicas.
import { Database } from '../../../src/platform/database/database.js';
import { Retention } from '../../../src/workbench/evaluations/history/retention.js';
import { succeeded } from '../../support/client.js';
import { eventually } from '../../support/traffic.js';
import { useVerdict, YES_NO } from '../../support/verdict.js';
import { asApp, holdProvider, PRICE, requestIdOf, setClock, teamWithApps, twoReplicas } from './fixtures.js';

const verdict = useVerdict();
const DAY = 86_400_000;

async function onBothReplicas(token, model) {
  return (await twoReplicas(verdict)).map((url) => asApp(url, token, model));
}

it.each([
  [{ calls: 7 }, 7],
  // Each call sets aside about $0.007.
  [{ dollars: 0.025 }, 3],
])('lets no more parallel calls through than a budget of %j covers', async (budget, allowed) => {
  const team = await teamWithApps(verdict);
  const app = await team.app({ budget });
  const replicas = await onBothReplicas(app.token, team.priced.name);
  const release = holdProvider(verdict);
  const statuses: number[] = [];
  const calls = Array.from({ length: 40 }, async (_, index) => statuses.push((await replicas[index % 2].ask()).status));
  await eventually(() => expect(statuses.length + verdict.provider.calls.length).toBe(40));
  release();
  await Promise.all(calls);

  expect(statuses).toEqual([...Array(40 - allowed).fill(402), ...Array(allowed).fill(200)]);
  expect((await app.status()).spent).toMatchObject({ calls: allowed, dollars: allowed / 1000 });
  expect(await team.read('balance')).toMatchObject({ balanceNanos: 1e10 - allowed * 1e6, reserved: 0 });
  expect(await app.calls('error=budget_exceeded')).toHaveLength(40 - allowed);
});

it.each([
  ['day', '2027-01-06T23:50:00Z', '2027-01-07T00:00:00.000Z'],
  ['week', '2027-01-06T12:00:00Z', '2027-01-11T00:00:00.000Z'],
  ['month', '2027-02-27T12:00:00Z', '2027-03-01T00:00:00.000Z'],
])('opens the budget of a %s at the very time that it named, with no job', async (period, now, opensAt) => {
  const team = await teamWithApps(verdict);
  const app = await team.app({ budget: { calls: 1, period } });
  setClock(now);
  await succeeded(app.ask());
  const { status, body, headers } = await app.ask();
  expect([status, headers.get('x-should-retry')]).toEqual([402, 'false']);
  expect(body.error).toMatchObject({ code: 'budget_exceeded', opensAt, message: expect.stringContaining(opensAt) });

  setClock(Date.parse(opensAt) - 60_000);
  expect((await app.ask()).status).toBe(402);
  setClock(opensAt);
  expect([(await app.ask()).status, (await app.ask()).status]).toEqual([200, 402]);
});

it.each([
  ['deleted', 401, (team, app) => team.owner.delete(app.path)],
  ['renewed', 401, (team, app) => team.owner.post(`${app.path}/renew-secrets`)],
  ['taken off its model', 404, (_team, app) => app.save({ models: [], budget: null })],
])(
  'stops an App that is %s on every replica, and calls under way do not bring it back',
  async (_how, refusal, revoke) => {
    const team = await teamWithApps(verdict);
    const app = await team.app({ budget: { dollars: 1 } });
    const replicas = await onBothReplicas(app.token, team.priced.name);
    const askBoth = async () => (await Promise.all(replicas.map((each) => each.ask()))).map(({ status }) => status);
    const release = holdProvider(verdict);
    const underWay = Array.from({ length: 10 }, askBoth);
    await eventually(() => expect(verdict.provider.calls).toHaveLength(20));

    await succeeded(revoke(team, app));
    expect(await askBoth()).toEqual([refusal, refusal]);
    release();
    expect(new Set((await Promise.all(underWay)).flat())).toEqual(new Set([200]));
    expect(await askBoth()).toEqual([refusal, refusal]);
    expect(await team.read('balance')).toMatchObject({ balance: 9.98, reserved: 0 });
  },
);

it('deletes no team from under its Apps', async () => {
  const name = await verdict.team(verdict.admin);
  await succeeded(verdict.admin.post(`/api/v1/namespaces/${name}/apps`, { metadata: { name: 'last' } }));
  expect((await verdict.admin.delete(`/api/groups/${name}`)).headers.get('x-error-code')).toBe('team_not_empty');
});

it('takes an old token for all of its grace, on the one budget, even after a second renewal', async () => {
  const team = await teamWithApps(verdict);
  const app = await team.app({ budget: { calls: 4 } });
  const renew = async (graceSeconds) =>
    (await succeeded(team.owner.post(`${app.path}/renew-secrets`, { graceSeconds }))).status;
  const [, { secrets, oldTokenExpiresAt }] = [await renew(3600), await renew(3600)];
  const holders = [
    ...(await onBothReplicas(app.token, team.model.name)),
    ...(await onBothReplicas(secrets.token, team.model.name)),
  ];

  for (const holder of holders) await succeeded(holder.ask());
  for (const holder of holders) expect((await holder.ask()).status).toBe(402);
  setClock(oldTokenExpiresAt);
  expect(await Promise.all(holders.map(async (each) => (await each.get('/v1/models')).status))).toEqual([
    401, 401, 200, 200,
  ]);
});

it('ends every earlier token at a renewal with no grace', async () => {
  const team = await teamWithApps(verdict);
  const app = await team.app();
  await succeeded(team.owner.post(`${app.path}/renew-secrets`, { graceSeconds: 3600 }));
  await succeeded(team.owner.post(`${app.path}/renew-secrets`));
  expect((await app.ask()).status).toBe(401);
});

it('lets unpriced models through a spent budget in dollars, which also counts a priced model of the team', async () => {
  const team = await teamWithApps(verdict);
  const own = await verdict.addModel(team.owner, { namespace: team.namespace, spec: { price: PRICE } });
  await team.decision('paid', { model: own.id });
  const app = await team.app({ models: [team.model.name, own.name], decisions: ['paid'], budget: { dollars: 0.0075 } });
  await succeeded(app.ask(own.name));

  expect([(await app.ask(own.name)).status, (await app.ask()).status]).toEqual([402, 200]);
  expect(await app.post(`${team.base}/decisions/paid/evaluate`, { state: 'The lift is stuck' })).toMatchObject({
    status: 402,
    body: { code: 'budget_exceeded', opensAt: expect.any(String) },
  });
  await succeeded(app.save({ budget: { dollars: 0.006 } }));
  expect(await app.status()).toMatchObject({ state: 'budget_spent', spent: { calls: 2, dollars: 0.001 } });
  expect((await team.read('balance')).balance).toBe(10);
});

it('stores only the code of a failure, even for an App that keeps all text', async () => {
  const team = await teamWithApps(verdict);
  const app = await team.app({ keepText: 1 });
  verdict.provider.handle(
    ({ text }, response) => void response.writeHead(400).end(JSON.stringify({ error: { message: text } })),
  );
  await app.ask(team.priced.name, {
    state: 'planted-state',
    questions: { a: { ...YES_NO, instructions: 'planted-question' } },
  });

  expect(await app.calls()).toMatchObject([{ error: 'upstream_rejected', hasText: false, cost: 0 }]);
  expect((await team.read('questions')).items).toEqual([]);
  const stored = ['calls', 'call_texts', 'found_questions'].map((table) =>
    verdict.app.get(Database).query(`SELECT * FROM ${table}`),
  );
  expect(JSON.stringify([await Promise.all(stored), verdict.logs])).not.toContain('planted-');
});

it('prunes records, texts, feedback and questions by default, and sooner where a namespace says so', async () => {
  const [team, brief] = [await teamWithApps(verdict), await teamWithApps(verdict)];
  await succeeded(brief.owner.put(`${brief.base}/history-settings`, { retentionDays: 2, keepText: true }));
  for (const each of [team, brief]) {
    const app = await each.app({ keepText: 1 });
    await succeeded(app.post('/v1/feedback', { request_id: requestIdOf(await app.ask()), label: false }));
    await each.read('questions');
  }
  const database = verdict.app.get(Database);
  // More than one batch, all newer than the calls that the tests above made in the future.
  await database.write(async (transaction) => {
    await transaction.query('DELETE FROM calls WHERE created_at > ?', [Date.now()]);
    const columns = 'namespace_id, app_id, request_id, created_at, model_name, model_type, has_text';
    for (let round = 0; round < 4; round++)
      await transaction.query(`INSERT INTO calls (${columns}) SELECT ${columns} FROM calls`);
  });
  const prune = (days) => verdict.app.get(Retention).run(new Date(Date.now() + days * DAY));
  const lengthsOf = async (each) => [(await each.read('calls')).items.length, (await each.read('questions')).total];

  await prune(3);
  expect([await lengthsOf(team), await lengthsOf(brief)]).toEqual([
    [16, 1],
    [0, 0],
  ]);
  await prune(365);
  for (const table of ['calls', 'call_texts', 'call_feedback', 'found_questions', 'question_hours']) {
    expect(await database.query(`SELECT 1 FROM ${table}`), table).toEqual([]);
  }
});

it('gives one cost in the header, the record, the ledger and the budget, on every route and for a failure too', async () => {
  const team = await teamWithApps(verdict);
  const writer = await verdict.publishModel({
    protocol: 'openai',
    spec: { modelType: 'llm', price: { input: 0.003 } },
  });
  await team.decision('paid', { model: team.priced.id });
  const app = await team.app({ models: [team.priced.name, writer.name, team.model.name], decisions: ['paid'] });
  const replies = [
    await app.ask(team.priced.name),
    await app.execute(team.priced.id, { a: YES_NO }),
    await app.post('/v1/decisions', {
      model: team.priced.name,
      input: 'a',
      questions: [{ type: 'predicate', instructions: 'b' }],
    }),
    await app.post(`${team.base}/decisions/paid/evaluate`, { state: 'a' }),
  ];
  expect((await app.ask()).headers.has('x-verdict-cost')).toBe(false);
  verdict.provider.reply({ answers: {}, choices: [], usage: { input_tokens: 50 } });
  replies.push(
    await app.ask(team.priced.name),
    await app.post('/v1/chat/completions', { model: writer.name, messages: [] }),
  );

  const costs = ['0.001', '0.001', '0.001', '0.001', '0.0005', '0.00000015'];
  expect(replies.map(({ headers }) => headers.get('x-verdict-cost'))).toEqual(costs);
  for (const [index, reply] of replies.entries())
    expect((await team.read(`calls/${requestIdOf(reply)}`)).cost).toBe(Number(costs[index]));
  expect((await team.read('ledger')).items.slice(0, 6).map(({ amount }) => -amount)).toEqual(
    costs.map(Number).toReversed(),
  );
  expect((await app.status()).spent.dollars).toBe(0.00450015);
});
