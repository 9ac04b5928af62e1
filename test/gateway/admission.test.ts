import fc from 'fast-check';
import { RateLimiterMemory } from 'rate-limiter-flexible';
import { LoginLimiter, MAX_WAITING_LOGINS } from '../../src/identity/auth/login-limiter.js';
import { Capacity } from '../../src/gateway/decisions/admission/capacity.js';
import { Permits } from '../../src/gateway/decisions/admission/permits.js';
import { Turns } from '../../src/gateway/decisions/admission/turns.js';
import { Database } from '../../src/platform/database/database.js';
import { Settings } from '../../src/platform/settings/settings.js';
import { lab, times } from '../lab/fixtures.js';
import { succeeded } from '../support/client.js';
import { scrape } from '../support/metrics.js';
import { answerEverything, MockProvider } from '../support/mock-provider.js';
import { eventually } from '../support/traffic.js';
import { useVerdict, YES_NO } from '../support/verdict.js';
import { workbench } from '../support/workbench.js';

const verdict = useVerdict({ env: { VERDICT_USER_CALLS_PER_MINUTE: '12', VERDICT_CALLS_AT_ONCE: '8' } });
const ask = (user, { id }) => user.execute(id, { a: YES_NO });
const chat = (user, { name }, fields = {}) =>
  user.post('/v1/chat/completions', { model: name, messages: [], ...fields });
const CHAT_MODEL = { modelType: 'llm', isWeworkAvailable: undefined };
const underWay = async () => (await scrape(verdict.admin)).verdict_calls_under_way;

async function statusesOf(calls) {
  const statuses = [];
  for (const call of calls) statuses.push((await call()).status);
  return statuses;
}

describe('rate limits', () => {
  it("hold each user to their share of a model, and all to the model's", async () => {
    const model = await verdict.publishModel({ spec: { rateLimit: { perMinute: 3, perUserPerMinute: 2 } } });
    const [first, second] = [await verdict.user(), await verdict.user()];
    const callers = [first, first, first, first, second, second];
    expect(await statusesOf(callers.map((user) => () => ask(user, model)))).toEqual([200, 200, 429, 429, 200, 429]);
    expect(verdict.provider.calls).toHaveLength(3);
  });

  it('hold a user to one limit across models, and nobody else', async () => {
    const [user, other] = [await verdict.user(), await verdict.user()];
    const models = [await verdict.addModel(user), await verdict.publishModel()];
    const statuses = await statusesOf(times(13, (index) => () => ask(user, models[index % 2])));
    expect(statuses).toEqual([...times(12, () => 200), 429]);
    expect((await ask(other, models[1])).status).toBe(200);
    const test = { provider_type: 'systemone', model_id: 'm', api_key: 'k', model_category_type: 'decision' };
    expect((await user.post('/api/models/test-connection', { ...test, base_url: verdict.provider.url })).status).toBe(
      429,
    );
  });

  it("say when to come back, in each route's own format", async () => {
    const user = await verdict.user();
    const rateLimit = { perMinute: 1 };
    const model = await verdict.addModel(user, { spec: { rateLimit } });
    const writer = await verdict.addModel(user, { protocol: 'openai', spec: { ...CHAT_MODEL, rateLimit } });
    await succeeded(ask(user, model));
    verdict.provider.reply({ choices: [] });
    await succeeded(chat(user, writer));

    const replies = [
      await ask(user, model),
      await user.post('/v1/systemone', { model: model.name, state: 'x', questions: { a: YES_NO } }),
      await chat(user, writer),
      await chat(user, writer, { stream: true }),
    ];
    for (const { status, headers, body } of replies) {
      const seconds = Number(headers.get('retry-after'));
      expect([status, seconds > 30 && seconds <= 60]).toEqual([429, true]);
      expect(body.error).toMatchObject({
        code: 'rate_limited',
        retryable: true,
        message: `Too many calls: the limit for this model is 1 a minute. Try again in ${seconds} seconds`,
      });
    }
    expect(replies[1].body.error.type).toBe('rate_limit_error');
    expect(await underWay()).toBe(0);
  });

  it.each([{ perMinut: 5 }, { perMinute: 0 }, { perUserPerMinute: '5' }, 5])('are not set by %j', async (rateLimit) => {
    const document = verdict.modelDocument({ spec: { rateLimit } });
    const { status, body } = await verdict.admin.post('/api/v1/namespaces/default/models', document);
    expect([status, body.detail]).toEqual([400, expect.stringContaining('spec.rateLimit')]);
  });

  it('make an evaluation unavailable', async () => {
    const team = await workbench(verdict, { owner: await verdict.user() });
    const model = await verdict.publishModel({ spec: { rateLimit: { perMinute: 1 } } });
    const { path } = await team.decision('risk', { model: model.id });
    await succeeded(ask(team.owner, model));
    const reply = await succeeded(team.owner.post(`${path}/evaluate`, { state: 'x' }));
    expect(reply).toMatchObject({ status: 'unavailable', reason: 'capacity' });
  });

  it('slow an experiment down, however long, and fail none of its rows', async () => {
    const team = await workbench(verdict, { owner: await verdict.user() });
    const model = await verdict.publishModel({ spec: { rateLimit: { perMinute: 1 } } });
    const rows = times(2, (index) => [`Row ${index}`, 'yes']);
    const { start, get, ended } = await lab(verdict, { team, rows, decision: { model: model.id } });
    const [path] = await start();
    const database = verdict.app.get(Database);
    const endPause = () => database.write((transaction) => transaction.query('UPDATE jobs SET ready_at = 0'));
    const paused = () => database.query('SELECT id FROM jobs WHERE ready_at > ?', [Date.now() + 30_000]);
    const whenPaused = (act) => eventually(async () => expect(await paused()).toHaveLength(1)).then(act);
    for (let turn = 0; turn < 4; turn++) await whenPaused(endPause);
    await whenPaused(() => {});
    expect(await get(path)).toMatchObject({ state: 'running', progress: { answered: 1, unavailable: 0 } });

    await succeeded(verdict.admin.put(model.path, { json: verdict.modelDocument({ name: model.name }) }));
    await endPause();
    expect((await ended(path)).progress).toMatchObject({ answered: 2, unavailable: 0 });
  });
});

describe('capacity', () => {
  it('refuses a slow provider more than its share at once, and serves another meanwhile', async () => {
    const other = await MockProvider.start();
    onTestFinished(() => other.stop());
    const user = await verdict.user();
    const [slow, twin] = [await verdict.addModel(user), await verdict.addModel(user, { protocol: 'openai' })];
    const healthy = await verdict.addModel(user, { env: { base_url: other.url } });
    let release;
    const released = new Promise((resolve) => (release = resolve));
    verdict.provider.handle((call) => released.then(() => answerEverything(call)));
    const waiting = times(4, () => ask(user, slow));
    await eventually(() => expect(verdict.provider.calls).toHaveLength(4));

    const { status, headers, body } = await ask(user, twin);
    expect([status, headers.get('retry-after'), body.error.code]).toEqual([503, '1', 'overloaded']);
    expect((await ask(user, healthy)).status).toBe(200);
    release();
    await Promise.all(waiting.map(succeeded));
    expect((await ask(user, twin)).status).toBe(200);
  });

  it('keeps a place for a stream until its caller leaves', async () => {
    const user = await verdict.user();
    const { name } = await verdict.addModel(user, { protocol: 'openai', spec: CHAT_MODEL });
    verdict.provider.handle((_call, response) => {
      response.writeHead(200, { 'content-type': 'text/event-stream' }).write('data: {}\n\n');
    });
    const { body } = await fetch(`${verdict.url}/v1/chat/completions`, {
      method: 'POST',
      headers: { authorization: `Bearer ${user.token}`, 'content-type': 'application/json' },
      body: JSON.stringify({ model: name, messages: [], stream: true }),
    });
    expect(await underWay()).toBe(1);
    await body!.cancel();
    await eventually(async () => expect(await underWay()).toBe(0));
  });

  it('gives each provider that hangs half of what is left, and counts a large call as several', () => {
    const capacity = new Capacity(new Settings().VERDICT_CALLS_AT_ONCE);
    const fill = (provider, characters) => times(10_000, () => capacity.enter(provider, characters)).filter(Boolean);
    expect([fill('a', 2000).length, fill('b', 2000).length, fill('c', 1_000_000).length]).toEqual([5000, 2500, 79]);
  });

  it('bounds the logins that wait for their password to be hashed', async () => {
    const limiter = verdict.app.get(LoginLimiter);
    let release;
    const released = new Promise<boolean>((resolve) => (release = resolve));
    const attempt = () => limiter.attempt('somebody', '127.0.0.2', () => released);
    const waiting = times(MAX_WAITING_LOGINS, attempt);
    await expect(attempt()).rejects.toMatchObject({ status: 503, retryAfterSeconds: 1 });
    release(true);
    expect(new Set(await Promise.all(waiting))).toEqual(new Set([true]));
  });
});

describe('turns', () => {
  function orderOf(...waiting: string[]) {
    const turns = new Turns();
    const priorities = { e: 'event', c: 'caller', x: 'experiment' };
    for (const name of waiting) turns.add({ name, priority: priorities[name[0]], namespaceId: Number(name[1]) });
    return waiting.map(() => turns.next().name).join(' ');
  }

  it.each([
    ['go round the namespaces', 'e1a e1b e1c e2a e3a e2b', 'e1a e2a e3a e1b e2b e1c'],
    ['give no experiment a turn while an event waits', 'x1 e2a e2b e2c e2d e2e', 'e2a e2b e2c e2d e2e x1'],
    ['give callers every fourth beside events', 'c1a c1b e2a e2b e2c e2d e2e', 'e2a e2b e2c c1a e2d e2e c1b'],
    ['give experiments every fourth beside callers', 'x1 c2a c2b c2c c2d', 'c2a c2b c2c x1 c2d'],
  ])('%s', (_name, waiting, expected) => {
    expect(orderOf(...waiting.split(' '))).toBe(expected);
  });

  it('give each waiter one turn, in its own order, and none to one that has left', () => {
    const waiter = fc.record({
      priority: fc.constantFrom('event', 'caller', 'experiment'),
      namespaceId: fc.nat(3),
      leaves: fc.boolean(),
    });
    const property = fc.property(fc.array(waiter, { maxLength: 60 }), (drawn) => {
      const turns = new Turns();
      const all = drawn.map((each, place) => ({ ...each, place, line: each.priority + each.namespaceId }));
      for (const each of all) turns.add(each);
      for (const each of all.filter(({ leaves }) => leaves)) turns.delete(each);
      const staying = all.filter(({ leaves }) => !leaves);
      const byLine = (items) => items.toSorted((a, b) => a.line.localeCompare(b.line));
      expect(byLine(staying.map(() => turns.next()))).toEqual(byLine(staying));
      expect(turns.next()).toBeUndefined();
    });
    fc.assert(property, { seed: 4 });
  });
});

describe('permits', () => {
  afterEach(() => void vi.useRealTimers());

  it('never pass a limit across replicas and bursts, and waste at most a thousandth on each', async () => {
    const bursts = fc.array(fc.record({ replica: fc.nat(2), size: fc.integer({ min: 1, max: 900 }) }), {
      size: 'small',
    });
    const property = fc.asyncProperty(fc.integer({ min: 1, max: 5000 }), bursts, async (limit, sent) => {
      const shared = new RateLimiterMemory({ points: 1, duration: 60 });
      const replicas = times(3, () => new Permits(shared));
      const waits = [];
      for (const { replica, size } of sent) {
        waits.push(...(await Promise.all(times(size, async () => replicas[replica].take('a', limit)))));
      }
      const granted = waits.filter((wait) => wait === 0).length;
      expect(granted).toBeLessThanOrEqual(limit);
      expect(granted).toBeGreaterThanOrEqual(Math.min(waits.length, limit - (3 * limit) / 1000));
    });
    await fc.assert(property, { seed: 9, numRuns: 25 });
  });

  it('come back when the window ends, and a stock does not outlive it', async () => {
    vi.useFakeTimers({ toFake: ['Date', 'performance'] });
    const shared = new RateLimiterMemory({ points: 1, duration: 60 });
    const permits = new Permits(shared);
    await permits.take('large', 1_000_000);
    expect([await permits.take('a', 1), await permits.take('a', 1)]).toEqual([0, 60_000]);
    vi.advanceTimersByTime(60_001);
    expect([await permits.take('a', 1), await permits.take('a', 1)]).toEqual([0, 60_000]);
    await permits.take('large', 1_000_000);
    expect(await shared.get('large:1000000')).toMatchObject({ consumedPoints: 1000, msBeforeNext: 60_000 });
  });
});
