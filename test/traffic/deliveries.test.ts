import { Webhook } from 'standardwebhooks';
import { Retention } from '../../src/workbench/evaluations/history/retention.js';
import { Database } from '../../src/platform/database/database.js';
import { succeeded } from '../support/client.js';
import { eventually, useReceiver } from '../support/traffic.js';
import { useVerdict } from '../support/verdict.js';
import { edit, gatedTeam, gateSpec, holdAnswer, readTheMessage, textsOf } from './fixtures.js';

const verdict = useVerdict();
const receiver = useReceiver();
beforeEach(() => verdict.provider.handle(readTheMessage));
const lastState = () => verdict.provider.lastCall.body.state;

async function gated(more?) {
  const team = await gatedTeam(verdict, receiver, more);
  const reply = (body, { id } = team.desk.received[0], client = team.desk.client) =>
    client.post(`/api/v1/deliveries/${id}/replies`, body);
  const redeliver = ({ id }) => team.owner.post(`${team.base}/deliveries/${id}/redeliver`);
  const failedOnce = () => eventually(async () => expect((await team.list('deliveries')).at(-1).attempts).toBe(1));
  return { ...team, reply, redeliver, failedOnce };
}

const refusing = (isRefused) => (call, response) => (isRefused(call) ? void response.writeHead(500).end() : {});

describe('a delivery', () => {
  it('is a Standard Webhook that the reference library verifies, with the current secret only', async () => {
    const team = await gated();
    await team.say('Héllo 🛗');
    const { secrets } = (await succeeded(team.owner.post(`${team.desk.path}/renew-secrets`))).status;
    await team.say('Again');

    const [first, second] = team.desk.calls;
    expect(new Webhook(team.desk.signingSecret).verify(first.text, first.headers)).toMatchObject({
      type: 'message.received',
      timestamp: expect.any(String),
      data: {
        id: first.headers['webhook-id'],
        agent: 'desk',
        message: { text: 'Héllo 🛗' },
        history: [],
        runtime: null,
      },
    });
    expect(new Webhook(secrets.signingSecret).verify(second.text, second.headers)).toEqual(second.body);
    expect(() => new Webhook(team.desk.signingSecret).verify(second.text, second.headers)).toThrow(
      'No matching signature',
    );
  });

  it('is tried again under its id, while the rest of its thread waits and other threads do not', async () => {
    const team = await gated({ trigger: 'all' });
    team.desk.handle(refusing(() => team.desk.calls.length === 1));
    await team.send('First', { id: 'root' });
    await team.failedOnce();
    for (const text of ['Second', 'Third']) await team.send(text, { threadId: 'root' });
    await team.settled();
    expect(team.desk.texts).toEqual(['First', 'First', 'Second', 'Third']);
    expect(team.desk.calls[1].text).toBe(team.desk.calls[0].text);

    team.desk.answer(503, { 'retry-after': '120' });
    await team.send('Stuck', { id: 'stuck' });
    await eventually(() => expect(team.desk.texts.at(-1)).toBe('Stuck'));
    team.desk.answer(204);
    await team.send('Behind it', { threadId: 'stuck' });
    await team.send('Elsewhere');
    await eventually(() => expect(team.desk.texts.slice(4)).toEqual(['Stuck', 'Elsewhere']));
  });

  it('waits as long as the agent asks, unless a member sends it now', async () => {
    const team = await gated();
    team.desk.answer(429, { 'retry-after': '120' });
    await team.send('Help');
    await team.failedOnce();
    const [waiting] = await team.list('deliveries');
    expect(waiting).toMatchObject({ status: 'pending', lastError: 'The webhook answered 429' });
    expect(Date.parse(waiting.nextAttemptAt) - Date.parse(waiting.lastAttemptAt)).toBeGreaterThanOrEqual(120_000);

    team.desk.answer(200);
    await succeeded(team.redeliver(waiting));
    await team.settled();
    expect(await team.list('deliveries')).toMatchObject([{ status: 'delivered', attempts: 2, lastError: null }]);
  });

  it('is dead at once on 410, or for an agent with nowhere to send it, and follows no redirect', async () => {
    const team = await gated();
    team.desk.answer(410);
    await team.say('Gone');
    await edit(team.owner, team.desk, { webhook: null });
    await team.say('Nowhere');
    expect(await team.list('deliveries')).toMatchObject([
      { status: 'dead', attempts: 1, lastError: expect.stringContaining('neither a webhook nor a daemon') },
      { status: 'dead', attempts: 1, lastError: 'The webhook answered 410' },
    ]);

    const [moved, elsewhere] = [await gated(), receiver.endpoint()];
    moved.desk.answer(307, { location: elsewhere.url });
    await moved.send('Moved');
    await moved.failedOnce();
    expect([(await moved.list('deliveries'))[0].lastError, elsewhere.calls]).toEqual(['The webhook answered 307', []]);
  });

  it('is never delayed by another agent that hangs', async () => {
    const team = await gated({ trigger: 'all' });
    const hanging = await team.agent('hanging');
    await team.create('Binding', 'second', gateSpec('hanging', { trigger: 'all' }));
    let wake;
    const woken = new Promise((resolve) => (wake = resolve));
    hanging.handle(() => woken);

    await Promise.all(Array.from({ length: 40 }, (_, index) => team.send(`Message ${index}`)));
    await eventually(() => expect([team.desk.calls.length, hanging.calls.length]).toEqual([40, 16]));
    wake({});
    await team.settled();
    expect(hanging.calls).toHaveLength(40);
  });
});

it('is delivered after the clock has stepped an hour forward during an outage', async () => {
  const team = await gated();
  team.desk.answer(500);
  await team.send('Help');
  await team.failedOnce();
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 3_600_000, shouldAdvanceTime: true });
  onTestFinished(() => void vi.useRealTimers());
  await eventually(async () =>
    expect((await team.list('deliveries'))[0]).toMatchObject({ attempts: 2, status: 'pending' }),
  );
  team.desk.answer(200);
  await succeeded(team.redeliver((await team.list('deliveries'))[0]));
  await team.settled();
  expect((await team.list('deliveries'))[0].status).toBe('delivered');
});

describe('a dead letter', () => {
  it('is never pruned, and is resent in order or dismissed in bulk', async () => {
    const team = await gated({ trigger: 'all' });
    team.desk.answer(410);
    for (const text of ['One', 'Two', 'Three']) await team.say(text, { threadId: 'root' });
    await verdict.app.get(Retention).run(new Date('2999-01-01'));
    const [last] = await team.list('deliveries?status=dead');
    const act = (what, body) => team.owner.post(`${team.base}/deliveries/${what}`, body);

    team.desk.answer(200);
    expect((await act('redeliver', {})).status).toBe(422);
    expect((await act('dismiss', { ids: [last.id] })).body).toEqual({ count: 1, hasMore: false });
    const twice = await Promise.all([1, 2].map(() => succeeded(act('redeliver', { all: true }))));
    await team.settled();
    expect([twice[0].count + twice[1].count, team.desk.texts.slice(3)]).toEqual([2, ['One', 'Two']]);
    expect((await team.list('deliveries')).map(({ status }) => status)).toEqual([
      'dismissed',
      'delivered',
      'delivered',
    ]);

    await verdict.app.get(Retention).run(new Date('2999-01-01'));
    expect([await team.list('deliveries'), await team.list('events')]).toEqual([[], []]);
  });

  it('was not seen, so the next delivery carries its message and its history, once', async () => {
    const team = await gated();
    team.desk.handle((call, response) =>
      call.body.data.message.text === 'Lost' ? void response.writeHead(410).end() : {},
    );
    const { asked, release } = holdAnswer(verdict, 'Lost');
    await team.say('chatter');
    await team.send('Lost', { id: 'root' });
    await asked;
    await team.send('Behind it', { threadId: 'root' });
    release();
    await team.settled();
    await team.say('Later');
    expect(team.desk.received.map(({ history }) => textsOf(history))).toEqual([['chatter'], ['chatter', 'Lost'], []]);
  });
});

describe('a reply', () => {
  it("joins the history, is posted in order, and is not among its own agent's unseen messages", async () => {
    const team = await gated();
    await team.say('Help', { id: 'root' });
    team.platform.handle(refusing(() => team.platform.calls.length === 1));
    for (const text of ['One', 'Two']) expect((await team.reply({ text })).status).toBe(202);
    await team.say('Thanks');
    expect(textsOf(team.platform.received)).toEqual(['One', 'One', 'Two']);
    expect(lastState().history).toMatchObject([
      { text: 'Help' },
      { text: 'One', sender: { id: 'desk' }, threadId: 'root' },
      { text: 'Two' },
    ]);
    expect(team.desk.received[1].history).toEqual([]);
  });

  it('is posted once for one idempotency key', async () => {
    const team = await gated();
    await team.say('Help');
    const answers = await Promise.all(
      [1, 2, 3].map(() => succeeded(team.reply({ text: 'Hello', idempotencyKey: 'k' }))),
    );
    await team.settled();
    expect([new Set(answers.map(({ id }) => id)).size, team.platform.calls.length]).toEqual([1, 1]);
  });

  it.each([
    ['the id that the platform gave it', { id: 'p1' }, () => ({})],
    ['its own id', {}, ({ id }) => ({ replyId: id })],
  ])('is known by %s when it comes back', async (_name, answer, markOf) => {
    const team = await gated();
    await team.say('Help', { id: 'root' });
    team.platform.handle(() => answer);
    const { id } = await succeeded(team.reply({ text: 'Hello' }));
    await team.settled();
    const echo = await team.send('Hello', { id: 'p1', threadId: 'root', ...markOf(team.platform.received[0]) });
    expect(echo.body).toEqual({ status: 'duplicate', eventId: id });
  });

  it("takes the token of the delivery's own agent, and some text", async () => {
    const team = await gated();
    const other = await team.agent('other');
    await team.say('Help');
    const answers = [
      await team.reply({ text: 'Hi' }, undefined, team.owner),
      await team.reply({ text: 'Hi' }, undefined, other.client),
      await team.reply({ text: ' ' }),
      await team.reply({ text: 'x'.repeat(40_001) }),
    ];
    expect(answers.map(({ status }) => status)).toEqual([401, 404, 422, 422]);
  });
});

describe('what is kept', () => {
  it('is pruned when it is old, but never an event or a delivery that is pending', async () => {
    const team = await gated();
    await team.say('Done');
    team.desk.answer(503, { 'retry-after': '120' });
    await team.send('Undelivered');
    await eventually(() => expect(team.desk.calls).toHaveLength(2));
    const { asked, release } = holdAnswer(verdict, 'Unjudged');
    await team.send('Unjudged');
    await asked;

    await verdict.app.get(Retention).run(new Date('2999-01-01'));
    expect(await team.list('events')).toMatchObject([{ status: 'pending' }, { message: { text: 'Undelivered' } }]);
    const [pending, ...others] = await team.list('deliveries');
    expect([pending.status, others]).toEqual(['pending', []]);

    team.desk.answer(200);
    release();
    await succeeded(team.redeliver(pending));
    await team.settled();
    expect(new Set(team.desk.texts.slice(2))).toEqual(new Set(['Undelivered', 'Unjudged']));
  });

  it('holds no message text once it is handled, where the namespace says so', async () => {
    const team = await gated();
    await succeeded(team.owner.put(`${team.base}/history-settings`, { keepText: false }));
    const skipped = await team.say('planted chatter', { quote: 'planted quote', topic: 'planted topic' });
    await team.say('planted question', { id: 'root' });
    team.platform.handle(() => ({ id: 'p1' }));
    await succeeded(team.reply({ text: 'planted answer' }));
    await team.settled();

    expect([team.desk.texts, lastState().history]).toEqual([['planted question'], []]);
    expect(team.platform.received).toMatchObject([{ text: 'planted answer', threadId: 'root' }]);
    for (const table of ['events', 'deliveries', 'evaluations', 'evaluation_steps']) {
      expect(JSON.stringify(await verdict.app.get(Database).query(`SELECT * FROM ${table}`))).not.toContain('planted');
    }
    expect((await team.send('planted question', { id: 'root' })).body.status).toBe('duplicate');
    expect((await team.redeliver(team.desk.received[0])).status).toBe(409);
    expect((await team.owner.post(`${team.base}/evaluations/${skipped.id}/release`, {})).status).toBe(409);
  });
});

it('lets a burst wait its turn, and keeps the order of each thread', async () => {
  const team = await gated();
  const threads = Array.from({ length: 40 }, (_, index) => `t${index}`);
  await Promise.all(
    threads.map(async (threadId) => {
      for (const text of ['1', '2', '3']) await succeeded(team.send(text, { threadId }));
    }),
  );
  await team.settled();
  const inThread = (id) =>
    team.desk.received.filter(({ conversation }) => conversation.threadId === id).map(({ message }) => message.text);
  expect(threads.map(inThread)).toEqual(threads.map(() => ['1', '2', '3']));
  expect(await team.list('evaluations?outcome=fallback')).toEqual([]);
  expect(verdict.logs.filter((line) => line.includes('"level":"error"'))).toEqual([]);
});

it('gives up on a delivery that keeps failing, lets its thread move on, and can redeliver it', async () => {
  // The first retry is then the last.
  await verdict.restart({ VERDICT_DELIVERY_RETRY_MS: '700' });
  const team = await gated();
  team.desk.handle(refusing(({ body }) => body.data.message.text === 'Poison'));
  await team.send('Poison', { id: 'root' });
  await team.say('Next', { threadId: 'root' });
  expect(team.desk.texts.slice(-2)).toEqual(['Poison', 'Next']);
  const [dead, ...others] = await team.list('deliveries?status=dead');
  expect([dead, others]).toMatchObject([
    { id: team.desk.received[0].id, lastError: 'The webhook answered 500', nextAttemptAt: null },
    [],
  ]);

  // An agent that is away is waited for, long after any other failure would have been given up.
  const away = await gated();
  away.desk.handle((_call, response) => void response.writeHead(away.desk.calls.length < 3 ? 503 : 200).end());
  await away.say('Patience');
  expect(await away.list('deliveries')).toMatchObject([{ status: 'delivered', attempts: 3 }]);

  team.desk.answer(200);
  team.desk.calls = [];
  await Promise.all([succeeded(team.redeliver(dead)), succeeded(team.redeliver(dead))]);
  await team.settled();
  expect(new Set(team.desk.calls.map(({ headers }) => headers['webhook-id']))).toEqual(new Set([dead.id]));
  expect(await team.list('deliveries?status=dead')).toEqual([]);
});
