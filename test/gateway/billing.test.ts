import fc from 'fast-check';
import { LedgerStore } from '../../src/gateway/billing/ledger-store.js';
import { costOf, highestCost, likelyCost } from '../../src/gateway/billing/price.js';
import { Reservations } from '../../src/gateway/billing/reservations.js';
import { Client, succeeded } from '../support/client.js';
import { onMysql } from '../support/database.js';
import { connectAgent } from '../support/mcp.js';
import { answerEverything, MockProvider } from '../support/mock-provider.js';
import { eventually } from '../support/traffic.js';
import { useVerdict, YES_NO } from '../support/verdict.js';
import { workbench } from '../support/workbench.js';
import { accountOf, OWN, topUpsOn } from './accounts.js';
import { askStored, stepOn } from './stored-fixtures.js';
import { holdProvider } from './apps/fixtures.js';

const verdict = useVerdict();
const { topUp, funded } = topUpsOn(verdict);
const priced = (price = { input: 0.042 }) => verdict.publishModel({ spec: { price } });
const withUsage = (usage) => verdict.provider.handle((call) => ({ ...answerEverything(call), usage }));

describe('prices', () => {
  it.each([
    [{ input: 0.042 }, { input_tokens: 333, output_tokens: 70 }, 13_986],
    [{ input: 0.1, output: 0.4 }, { input_tokens: 3, output_tokens: 2 }, 1100],
    [{ input: 0.0001 }, { input_tokens: 1 }, 1],
    [{ input: 1000 }, { input_tokens: 1e9 }, 1e15],
    [{ input: 0 }, undefined, 0],
    [{ input: 0.1, output: 0.4 }, { input_tokens: 3 }, undefined],
    [{ input: 0.1 }, undefined, undefined],
  ])('%j with %j costs %s billionths', (price, usage, nanos) => {
    expect(costOf(price, usage)).toBe(nanos);
  });

  it('never estimates more than it reserves', () => {
    const rate = fc.double({ min: 0, max: 1000, noNaN: true });
    const size = fc.record({ bytes: fc.nat(1 << 20), questions: fc.integer({ min: 1, max: 20 }) });
    const price = fc.record({ input: rate, output: rate });
    fc.assert(
      fc.property(price, size, (each, of) => likelyCost(each, of) <= highestCost(each, of)),
      { seed: 3 },
    );
  });

  it.each([
    [{ input: '0.042' }, 'json.spec.price.input must be a number from 0 to 1000'],
    [{ input: -1 }, 'json.spec.price.input must be a number from 0 to 1000'],
    [{ input: 1, outptu: 2 }, 'json.spec.price.outptu is not a known field'],
    [0.042, 'json.spec.price must be an object'],
  ])('refuses the price %j', async (price, problem) => {
    const { body } = await verdict.admin.post('/api/admin/public-models', {
      name: 'x',
      json: verdict.modelDocument({ spec: { price } }),
    });
    expect(body.detail).toContain(problem);
  });
});

describe('a direct call', () => {
  it.each([
    ['its reported usage', { input_tokens: 333 }, [['charge', -13_986]]],
    ['usage given as prompt_tokens', { prompt_tokens: 333 }, [['charge', -13_986]]],
    ['an estimate where there is no usage', undefined, [['estimated_charge', -12_642]]],
  ])("charges the caller's balance %s", async (_name, usage, charges) => {
    const [user, model] = [await funded(1), await priced()];
    withUsage(usage);
    const { request_id } = await succeeded(user.execute(model.id, { risk: YES_NO }));

    const account = await accountOf(user);
    expect(account).toMatchObject({ reserved: 0, entries: [...charges, ['top_up', 1e9]] });
    expect(account.items[0]).toMatchObject({ requestId: request_id, model: model.id, userId: user.id });
    expect((await user.get(`${OWN}/usage`)).body.items).toMatchObject([
      { executions: 1, charged: charges[0][1] / -1e9 },
    ]);
  });

  it('charges a bad answer, and not a failure', async () => {
    const [user, model] = [await funded(1), await priced()];
    verdict.provider.reply({}, 503);
    await user.execute(model.id, { risk: YES_NO });
    verdict.provider.reply({ answers: {}, usage: { input_tokens: 100 } });
    expect((await user.execute(model.id, { risk: YES_NO })).status).toBe(502);
    expect(await accountOf(user)).toMatchObject({
      reserved: 0,
      entries: [
        ['charge', -4200],
        ['top_up', 1e9],
      ],
    });
  });

  it("needs no balance for a model with no price, or for one's own", async () => {
    const user = await verdict.user();
    for (const model of [
      await verdict.publishModel(),
      await verdict.addModel(user, { spec: { price: { input: 5 } } }),
    ]) {
      expect((await user.execute(model.id, { risk: YES_NO })).status).toBe(200);
    }
    expect((await accountOf(user)).entries).toEqual([]);
  });

  it('lets through only as many calls at once as the balance covers', async () => {
    // Each reserves 702 tokens, or $0.000702.
    const [user, model] = [await funded(0.0025), await priced({ input: 1 })];
    const release = holdProvider(verdict);
    const statuses = [];
    const calls = Array.from({ length: 20 }, async () =>
      statuses.push((await user.execute(model.id, { risk: YES_NO })).status),
    );
    await vi.waitFor(() => expect([statuses.length, verdict.provider.calls.length]).toEqual([17, 3]), 10_000);
    expect(await accountOf(user)).toMatchObject({ balanceNanos: 2_500_000, reserved: 0.002106 });

    release();
    await Promise.all(calls);
    expect(statuses).toEqual([...Array(17).fill(402), 200, 200, 200]);
    expect(await accountOf(user)).toMatchObject({ balanceNanos: 2_200_000, reserved: 0 });
  });

  it('charges a reservation that outlives its deadline once, even if its call ends after all', async () => {
    const [user, model] = [await funded(1), await priced()];
    const release = holdProvider(verdict);
    const call = user.execute(model.id, { risk: YES_NO });
    await vi.waitFor(() => expect(verdict.provider.calls).toHaveLength(1), 10_000);

    await verdict.app.get(Reservations).settleLost(new Date());
    expect((await accountOf(user)).entries).toEqual([['top_up', 1e9]]);
    await verdict.app.get(Reservations).settleLost(new Date(Date.now() + 60_000));
    release();
    await call;
    expect(await accountOf(user)).toMatchObject({
      reserved: 0,
      entries: [
        ['estimated_charge', -12_642],
        ['top_up', 1e9],
      ],
    });
  });
});

describe("a team's decision", () => {
  it("draws on the team's balance, and shows its cost, estimated where there is no usage", async () => {
    const team = await workbench(verdict);
    const decision = await team.decision('risk', { model: (await priced()).id });
    await succeeded(topUp({ team: team.namespace, amount: 1 }));
    const cost = async () => (await team.owner.post(`${decision.path}/evaluate`, { state: 'x' })).body.cost;

    expect(await cost()).toBe(0.0000042);
    withUsage(undefined);
    expect(await cost()).toBe(0.000012474);
    expect((await accountOf(team.owner, team.base)).entries.map(([kind]) => kind)).toEqual([
      'estimated_charge',
      'charge',
      'top_up',
    ]);
    expect((await accountOf(team.owner)).entries).toEqual([]);
  });

  it('is not for a Reporter to spend on', async () => {
    const reporter = await verdict.user();
    const team = await workbench(verdict, { members: [[reporter, 'Reporter']] });
    const decision = await team.decision('risk', { model: (await priced()).id, sample: { text: 'x' } });
    expect((await reporter.post(`${decision.path}/try`, {})).status).toBe(403);
  });
});

it('refuses on every route, preview and tool before any upstream call once a balance is used up', async () => {
  const [owner, model] = [await verdict.user(), await priced()];
  const team = await workbench(verdict, { owner });
  const decision = await team.decision('risk', { model: model.id, sample: { text: 'x' } });
  const agent = await team.create('Agent', 'asker', { decisions: ['risk'] });
  await team.create('Connector', 'chat', { platform: 'generic', secret: 'a shared secret of some length' });
  const rules = { when: { values: [true] } };
  const binding = await team.create('Binding', 'gate', {
    use: 'channel',
    connector: 'chat',
    channels: ['c'],
    agent: 'asker',
    decision: 'risk',
    rules,
  });
  const unified = { model: model.id, state: 'x', questions: { risk: YES_NO } };
  const openAi = { model: model.id, input: 'x', questions: [{ type: 'predicate', instructions: 'Risk?' }] };

  for (const [path, body] of [
    ['/api/models/decisions', unified],
    ['/v1/systemone', unified],
    ['/v1/decisions', unified],
    ['/v1/decisions', openAi],
  ]) {
    expect(await owner.post(path, body)).toMatchObject({
      status: 402,
      body: { error: { code: 'insufficient_balance' } },
    });
  }
  const unavailable = { status: 'unavailable', reason: 'insufficient_balance' };
  expect((await owner.post(`${decision.path}/evaluate`, { state: 'x' })).body).toMatchObject(unavailable);
  expect((await owner.post(`${decision.path}/try`, {})).body).toMatchObject(unavailable);
  expect((await owner.post(`${binding.path}/try`, { sample: { text: 'x' } })).body).toMatchObject({
    outcome: 'fallback',
    steps: [{ reason: 'insufficient_balance' }],
  });
  const tools = await connectAgent(verdict.url, agent.status.secrets.token);
  expect(await tools.call('evaluateDecision', { decisionId: 'risk', state: {} })).toMatchObject(unavailable);
  expect(verdict.provider.calls).toEqual([]);
  expect(decision.status).toMatchObject({ state: 'ready', payment: 'balance', provider: 'insufficient_credits' });
});

describe('a request that the provider was sent', () => {
  const ESTIMATE = ['estimated_charge', -12_642];
  const usageOf = async (user) => (await user.get(`${OWN}/usage`)).body.items;

  it.each([
    ['broken JSON', (_call, response) => void response.end('{"answers"'), [ESTIMATE]],
    ['a dropped connection', (_call, response) => void response.destroy(), [ESTIMATE]],
    [
      'an error in a 200, with usage',
      () => ({ error: { code: 502 }, usage: { input_tokens: 100 } }),
      [['charge', -4200]],
    ],
    ['an error in a 200', () => ({ error: { code: 429 } }), []],
    ['an error status', (_call, response) => void response.writeHead(400).end(), []],
  ])('and that ends in %s is counted, and charged %j', async (_name, handler, charges) => {
    const [user, model] = [await funded(1), await priced()];
    verdict.provider.handle(handler);
    expect((await user.execute(model.id, { risk: YES_NO })).status).toBeGreaterThan(400);
    expect(await accountOf(user)).toMatchObject({ reserved: 0, entries: [...charges, ['top_up', 1e9]] });
    expect(await usageOf(user)).toMatchObject([{ executions: 1, failures: 1 }]);
  });

  it('is charged an estimate when its caller hangs up', async () => {
    const [user, model] = [await funded(1), await priced()];
    const caller = new AbortController();
    verdict.provider.handle(() => caller.abort());
    const body = { model: model.id, state: 'The lift is stuck', questions: { risk: YES_NO } };
    await expect(user.post('/api/models/decisions', body, { signal: caller.signal })).rejects.toThrow('aborted');
    await eventually(async () => expect((await accountOf(user)).entries).toEqual([ESTIMATE, ['top_up', 1e9]]));
  });

  it("is charged an estimate when it times out or a chain no longer needs it, and is part of the evaluation's cost", async () => {
    const user = await funded(1);
    const silent = await MockProvider.start();
    onTestFinished(() => silent.stop());
    silent.handle(() => {});
    const slow = await verdict.publishModel({ spec: { price: { input: 0.042 } }, env: { base_url: silent.url } });
    const [root, next] = [await stepOn(verdict.app, user, await priced()), await stepOn(verdict.app, user, slow)];

    expect((await askStored(verdict.app, { next }, { timeoutMs: 1000 })).costNanos).toBe(12_600);
    verdict.provider.handle((call) =>
      vi.waitUntil(() => silent.calls.length === 2, 10_000).then(() => answerEverything(call)),
    );
    const isDecided = (results) => results.has('root');
    expect((await askStored(verdict.app, { root, next }, { isDecided })).costNanos).toBe(4200 + 12_600);
    expect((await accountOf(user)).balanceNanos).toBe(1e9 - 4200 - 2 * 12_600);
  });

  it('differs from one that found nobody listening, which is free', async () => {
    const [user, gone] = [await funded(1), await MockProvider.start()];
    const model = await verdict.publishModel({ spec: { price: { input: 1 } }, env: { base_url: gone.url } });
    await gone.stop();
    expect((await user.execute(model.id, { risk: YES_NO })).status).toBe(502);
    expect(await accountOf(user)).toMatchObject({ reserved: 0, entries: [['top_up', 1e9]] });
  });
});

describe('many calls at once', () => {
  it('spend one balance exactly, from two servers, with a ledger row for each', async () => {
    // Each reserves 702 tokens, so it covers 100, and each costs 100.
    const [user, model] = [await funded(0.0702), await priced({ input: 1 })];
    const clients = [user, onMysql ? new Client((await verdict.replica()).url, user.token) : user];
    const release = holdProvider(verdict);
    const replies = [];
    const calls = Array.from({ length: 260 }, async (_each, index) =>
      replies.push(await clients[index % 2].execute(model.id, { risk: YES_NO })),
    );
    await vi.waitFor(() => expect([replies.length, verdict.provider.calls.length]).toEqual([160, 100]), 25_000);
    release();
    await Promise.all(calls);

    expect(replies.map(({ status }) => status)).toEqual([...Array(160).fill(402), ...Array(100).fill(200)]);
    const { items, ...account } = await accountOf(user);
    expect(account).toMatchObject({ balanceNanos: 70_200_000 - 100 * 100_000, reserved: 0 });
    expect(new Set(items.slice(0, -1).map(({ requestId }) => requestId))).toEqual(
      new Set(replies.slice(160).map(({ body }) => body.request_id)),
    );
    expect((await user.get(`${OWN}/usage`)).body.items).toMatchObject([{ executions: 100, charged: 0.01 }]);
  });

  it('share their commits, whoever pays', async () => {
    const model = await priced();
    const users = [await funded(1), await funded(1), await verdict.user()];
    const steps = await Promise.all(users.map((user) => stepOn(verdict.app, user, model)));
    const write = vi.spyOn(verdict.app.get(LedgerStore), 'write');
    onTestFinished(() => write.mockRestore());
    const asked = await Promise.all([...steps, ...steps].map((root) => askStored(verdict.app, { root })));

    expect(write.mock.calls[0][1].reservations).toHaveLength(6);
    expect(asked.map(({ costNanos }) => costNanos)).toEqual([4200, 4200, 0, 4200, 4200, 0]);
    const accounts = await Promise.all(users.map((user) => accountOf(user)));
    expect(accounts.map(({ balanceNanos }) => balanceNanos)).toEqual([1e9 - 8400, 1e9 - 8400, 0]);
  });
});

describe('top-ups', () => {
  it('count once for an Idempotency-Key, which fits no other top-up', async () => {
    const [user, other] = [await verdict.user(), await verdict.user()];
    const send = (body, key = 'invoice 7') =>
      verdict.admin.post('/api/admin/balances/top-ups', body, { headers: { 'idempotency-key': key } });
    const replies = await Promise.all([1, 2, 3].map(() => send({ user: user.name, amount: 5 })));
    expect(replies.map(({ status, body }) => [status, body.balance])).toEqual(Array(3).fill([201, 5]));
    expect((await send({ user: user.name, amount: 6 })).status).toBe(409);
    expect((await send({ user: other.name, amount: 5 })).status).toBe(409);

    expect((await send({ user: user.name, amount: -6 }, 'invoice 8')).status).toBe(422);
    await succeeded(send({ user: user.name, amount: 5 }, 'invoice 8'));
    expect((await accountOf(user)).entries).toEqual(Array(2).fill(['top_up', 5e9]));
  });

  it('are for admins, add up when they come at once, and can take money back', async () => {
    const user = await verdict.user();
    expect((await user.post('/api/admin/balances/top-ups', { user: user.name, amount: 1 })).status).toBe(403);
    await Promise.all([0.1, 0.2, 0.3].map((amount) => succeeded(topUp({ user: user.name, amount }))));
    expect((await topUp({ user: user.name, amount: -0.7 })).body.detail).toContain(
      'amount takes back more than is available',
    );
    expect((await topUp({ user: user.name, amount: -0.5 })).body).toEqual({
      user: user.name,
      balance: 0.1,
      reserved: 0,
      balanceNanos: 1e8,
    });
    expect((await verdict.admin.get('/api/admin/balances?limit=1000')).body.items).toContainEqual(
      expect.objectContaining({ user: user.name, balance: 0.1 }),
    );
  });

  it.each([
    [{ amount: 1 }, 'must name a team or a user'],
    [{ team: 'none', amount: 1 }, 'team does not exist'],
    [{ user: 'admin', amount: 0 }, 'amount must be at least a billionth of a dollar'],
    [{ user: 'admin', amount: '5' }, 'amount must be a number'],
  ])('refuse %j', async (body, problem) => {
    expect(await topUp(body)).toMatchObject({ status: 422, body: { detail: expect.stringContaining(problem) } });
  });

  it('keep a team from being deleted with money in it', async () => {
    const team = await verdict.team(verdict.admin);
    await topUp({ team, amount: 1 });
    expect((await verdict.admin.delete(`/api/groups/${team}`)).body.detail).toContain('a balance');
  });
});
