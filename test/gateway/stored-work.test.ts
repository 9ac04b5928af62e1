import { setTimeout } from 'node:timers/promises';
import { AskLater } from '../../src/gateway/decisions/admission/stored-work.js';
import { SecretBox } from '../../src/platform/secrets/secret-box.js';
import { succeeded } from '../support/client.js';
import { answerEverything, MockProvider } from '../support/mock-provider.js';
import { eventually } from '../support/traffic.js';
import { useVerdict, YES_NO } from '../support/verdict.js';
import { askStored, resultOf, stepOn } from './stored-fixtures.js';

const verdict = useVerdict({ env: { VERDICT_CALLS_AT_ONCE: '2' } });
const YES = { type: 'noul', noul: 0.9 };
const ask = (steps, options?) => askStored(verdict.app, steps, options);
const statesSent = () => verdict.provider.calls.map(({ body }) => body.state);

/** A new user's step on a model with a key of its own, so that no pause outlives its test. */
async function scene({ env = {}, ...options } = {}) {
  const user = await verdict.user();
  const model = await verdict.publishModel({ ...options, env: { api_key: verdict.uniqueName('key'), ...env } });
  return { user, model, root: await stepOn(verdict.app, user, model) };
}

/** Takes the provider's only place with a direct call, until the returned function is called. */
async function occupy(user, model) {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  verdict.provider.handle((call) => released.then(() => answerEverything(call)));
  const call = user.execute(model.id, { q: YES_NO }, 'direct');
  await eventually(() => expect(statesSent()).toEqual(['direct']));
  return () => (release(), succeeded(call));
}

async function waitOf(asking) {
  const error = await asking.catch((thrown) => thrown);
  expect(error).toBeInstanceOf(AskLater);
  return error.waitMs;
}

describe('with no room', () => {
  it('waits past its timeout, which starts only when there is some', async () => {
    const { user, model, root } = await scene();
    const release = await occupy(user, model);
    const asking = ask({ root }, { timeoutMs: 1500 });
    await setTimeout(1600);
    await release();
    expect(await resultOf(asking)).toEqual(YES);
  });

  it('lets events go before experiments, and namespaces take turns', async () => {
    const { user, model, root } = await scene();
    const other = await stepOn(verdict.app, await verdict.user(), model);
    const release = await occupy(user, model);
    const asking = [];
    for (const [state, step, priority] of [
      ['experiment', other, 'experiment'],
      ['first', root, 'event'],
      ['second', root, 'event'],
      ['of another', other, 'event'],
    ]) {
      asking.push(ask({ root: step }, { state, priority }));
      await setTimeout(0);
    }
    await release();
    await Promise.all(asking);
    expect(statesSent()).toEqual(['direct', 'first', 'of another', 'second', 'experiment']);
  });

  it('rejects when it is stopped, waiting or under way, and keeps no place', async () => {
    const { root } = await scene();
    verdict.provider.handle(() => {});
    const stop = new AbortController();
    const asking = Promise.allSettled([1, 2].map(() => ask({ root }, { signal: stop.signal })));
    await eventually(() => expect(verdict.provider.calls).toHaveLength(1));
    stop.abort();
    expect((await asking).map(({ reason }) => reason)).toEqual([stop.signal.reason, stop.signal.reason]);

    verdict.provider.reset();
    expect(await resultOf(ask({ root }))).toEqual(YES);
  });
});

describe('time', () => {
  const relayed = (root) => ({
    ...root,
    ownKey: {
      isPublic: false,
      endpoint: `${verdict.provider.url}/v1/systemone`,
      key: verdict.app.get(SecretBox).seal('own'),
      headers: [],
      modelConfig: new Map(),
    },
  });

  it('runs out for a silent provider', async () => {
    const { root } = await scene();
    verdict.provider.handle(() => {});
    expect(await resultOf(ask({ root }, { timeoutMs: 50 }))).toMatchObject({ reason: 'timeout', mayPass: true });
  });

  it('is kept by a relay, which is given what is left of it', async () => {
    const { root } = await scene();
    const given = [];
    const send = async ({ body, signal }, timeoutMs) => {
      given.push(timeoutMs);
      await setTimeout(timeoutMs + 50, undefined, { signal });
      return {
        status: 200,
        headers: {},
        body: Buffer.from(JSON.stringify(answerEverything({ body: JSON.parse(body) }))),
      };
    };
    const options = { relay: { name: 'daemon', send }, timeoutMs: 5000, startedAt: performance.now() - 4900 };
    expect(await resultOf(ask({ root: relayed(root) }, options))).toEqual(YES);
    expect(given).toEqual([expect.toSatisfy((ms) => ms > 0 && ms <= 100)]);
  });
});

describe('a provider that says to wait', () => {
  it.each([
    [429, '30', 30_000],
    [503, '30', 30_000],
    [429, '3600', 60_000],
    [429, new Date(0).toUTCString(), 1000],
  ])('with %i and Retry-After %s has stored work come back in %i ms', async (status, retryAfter, waitMs) => {
    const { root } = await scene();
    verdict.provider.reply({}, status, { 'retry-after': retryAfter });
    expect(await waitOf(ask({ root }))).toBe(waitMs);
  });

  it('is sent no stored work until then, under that key alone, but is still sent direct calls', async () => {
    const { user, model, root } = await scene();
    verdict.provider.reply({}, 429, { 'retry-after': '30' });
    await Promise.all(Array.from({ length: 100 }, () => waitOf(ask({ root }))));
    expect(await waitOf(ask({ root }, { priority: 'experiment' }))).toBeLessThanOrEqual(30_000);
    expect(verdict.provider.calls).toHaveLength(1);
    expect((await user.get('/api/v1/namespaces/default/usage')).body.items).toMatchObject([{ executions: 1 }]);

    const direct = await user.post('/v1/systemone', { model: model.name, state: '', questions: { q: YES_NO } });
    expect([direct.status, direct.headers.get('retry-after'), verdict.provider.calls.length]).toEqual([429, '30', 2]);
    verdict.provider.reset();
    expect(await resultOf(ask({ root: (await scene()).root }))).toEqual(YES);
  });

  it('pauses only the user whose own key it refused, and asks again when the time is over', async () => {
    const { user, model, root } = await scene({ env: { api_key: 'key-of-${user.name}' } });
    const other = await stepOn(verdict.app, await verdict.user(), model);
    verdict.provider.reply({}, 429, { 'retry-after': '1' });
    await user.execute(model.id, { q: YES_NO });
    verdict.provider.reset();
    expect(await resultOf(ask({ root: other }))).toEqual(YES);
    await eventually(async () => expect(await resultOf(ask({ root }))).toEqual(YES));
  });

  it('and gives no time is unavailable for capacity', async () => {
    const { root } = await scene();
    verdict.provider.reply({}, 429);
    expect(await resultOf(ask({ root }))).toMatchObject({ reason: 'capacity', scope: 'model', mayPass: true });
  });
});

describe("a model's minute", () => {
  it('is half kept from experiments, and then has events come back later', async () => {
    const { root } = await scene({ spec: { rateLimit: { perMinute: 6 } } });
    const answeredOf = async (priority) => {
      const ends = await Promise.allSettled(Array.from({ length: 10 }, () => ask({ root }, { priority })));
      expect(ends.filter(({ reason }) => reason && !(reason instanceof AskLater))).toEqual([]);
      return ends.filter(({ status }) => status === 'fulfilled').length;
    };
    expect([await answeredOf('experiment'), await answeredOf('event')]).toEqual([3, 3]);
  });
});

describe('a chain of two models', () => {
  it('asks neither while one must wait, and uses up none of the minute of the other', async () => {
    const { root } = await scene({ spec: { rateLimit: { perMinute: 1 } } });
    const { root: next } = await scene({ spec: { rateLimit: { perMinute: 1 } } });
    await ask({ next });
    verdict.provider.reset();
    for (let tries = 0; tries < 3; tries++) await waitOf(ask({ root, next }));
    expect(verdict.provider.calls).toEqual([]);
    expect(await resultOf(ask({ root }))).toEqual(YES);
  });

  it.each([true, false])('comes back for a model that says to wait only if it is needed: %s', async (isNeeded) => {
    const busy = await MockProvider.start();
    onTestFinished(() => busy.stop());
    busy.reply({}, 429, { 'retry-after': '30' });
    const { root } = await scene();
    const { root: next } = await scene({ env: { base_url: busy.url } });
    const asking = ask({ next, root }, { isDecided: (results) => !isNeeded && results.has('root') });
    if (isNeeded) expect(await waitOf(asking)).toBe(30_000);
    else expect([...(await asking).steps.keys()]).toEqual(['root']);
  });
});

it('comes back for money that other calls have only set aside', async () => {
  const slow = await MockProvider.start();
  onTestFinished(() => slow.stop());
  slow.handle(() => {});
  const price = { input: 1 };
  const { user, root } = await scene({ spec: { price } });
  expect(await resultOf(ask({ root }))).toMatchObject({ reason: 'insufficient_balance', mayPass: false });

  await succeeded(verdict.admin.post('/api/admin/balances/top-ups', { user: user.name, amount: 0.001 }));
  const { id } = await verdict.publishModel({ spec: { price }, env: { base_url: slow.url } });
  void user.execute(id, { q: YES_NO });
  await eventually(() => expect(slow.calls).toHaveLength(1));
  expect(await waitOf(ask({ root }))).toBe(1000);
});
