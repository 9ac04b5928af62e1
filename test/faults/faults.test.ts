import { setTimeout } from 'node:timers/promises';
import { VALKEY_PASSWORD } from '../support/valkey.js';
import { PROVIDER_KEY, SECRET_KEY } from '../support/verdict.js';
import { Cluster } from './cluster.js';
import { faultsOf } from './faults.js';
import { Load } from './load.js';
import { MYSQL_PASSWORD } from './mysql.js';
import { setScene } from './scene.js';

const IS_SHORT = process.env.FAULTS_FORM === 'short';
/** How long each fault lasts, round by round. The longer outlasts a job's lease and a daemon's heartbeat. */
const HOLDS_MS = IS_SHORT ? [3000] : [3000, 17_000];
const PATIENCE = { timeout: 90_000, interval: 250 };

const cluster = new Cluster();
const { mysql, replicas } = cluster;
let scene;
let load: Load;
/** Each fault that was made, with what both replicas answered at its height. */
const made = [];

beforeAll(async () => {
  await cluster.start();
  scene = await setScene(cluster);
  load = new Load(replicas, scene);
  load.start();
  await recovery();
  for (const holdMs of HOLDS_MS) {
    for (const fault of faultsOf(cluster, scene)) if (!IS_SHORT || !fault.isLongOnly) await undergo(fault, holdMs);
  }
  await load.stop();
  const open = () => mysql.query('SELECT queue FROM jobs UNION ALL SELECT request_id FROM reservations');
  await vi.waitFor(async () => expect(await open()).toEqual([]), PATIENCE);
  console.log(`${load.replies.length} requests, and ${load.acknowledged.length} events acknowledged`);
});

afterAll(async () => {
  await Promise.all([cluster.stop(), load?.stop(), scene?.provider.stop(), scene?.agent.stop()]);
});

async function undergo(fault, holdMs) {
  await fault.begin();
  load.fault = fault;
  await setTimeout(holdMs);
  made.push({ ...fault, answers: await Promise.all(replicas.map((replica) => load.execute(replica))) });
  load.fault = undefined;
  await fault.end();
  const endedAt = performance.now();
  await recovery();
  const seconds = ((performance.now() - endedAt) / 1000).toFixed(1);
  console.log(`For ${holdMs / 1000} s ${fault.name}. Everything worked ${seconds} s after its end`);
}

/** Waits until both replicas answer, and a new message has reached each agent. */
async function recovery() {
  for (const replica of replicas) {
    await vi.waitFor(async () => expect((await load.execute(replica)).status).toBe(200), PATIENCE);
  }
  const ids = await Promise.all([load.send('help'), load.send('builds')]);
  const arrived = () => scene.attempts().map(({ message }) => message.id);
  await vi.waitFor(() => expect(arrived()).toEqual(expect.arrayContaining(ids)), PATIENCE);
}

const statusesOf = (replies) => [...new Set(replies.map(({ status }) => status))];
const during = (part, kind) => load.replies.filter((reply) => reply.fault?.takes === part && reply.kind === kind);

function byThread(messages) {
  const threadOf = new Map(load.acknowledged.map(({ id, threadId }) => [id, threadId]));
  const threads = {};
  for (const { id } of messages) {
    const thread = (threads[threadOf.get(id)] ??= []);
    // Delivery is at least once, so an attempt may be repeated, but never after a later message.
    if (thread.at(-1) !== id) thread.push(id);
  }
  return threads;
}

it('gave every acknowledged event exactly one outcome', async () => {
  const outcomes = await mysql.query('SELECT event_id AS eventId, outcome FROM evaluations ORDER BY event_id');
  expect(outcomes.map(({ eventId }) => eventId)).toEqual(
    load.acknowledged.map(({ eventId }) => eventId).toSorted((a, b) => a - b),
  );
  expect(outcomes.map(({ outcome }) => outcome)).toEqual(expect.arrayContaining(['matched', 'fallback']));
  expect(await mysql.query('SELECT DISTINCT status FROM events')).toEqual([{ status: 'settled' }]);
});

it("delivered every message under one id, and kept each thread's order", async () => {
  const attempts = scene.attempts();
  expect(attempts.length).toBeGreaterThan(load.acknowledged.length);
  expect(new Set(attempts.map(({ id }) => id)).size).toBe(load.acknowledged.length);
  expect(byThread(attempts.map(({ message }) => message))).toEqual(byThread(load.acknowledged));
  expect(await mysql.query('SELECT DISTINCT status FROM deliveries')).toEqual([{ status: 'delivered' }]);
});

it('has a ledger that equals the recorded usage and the balances, and charged each answer once', async () => {
  const sums = (amount, from) => mysql.query(`SELECT namespace_id, ${amount} FROM ${from} GROUP BY 1 ORDER BY 1`);
  const tokens = 'SUM(input_tokens) AS input, SUM(output_tokens) AS output';
  const charged = await sums(`-SUM(amount_nanos) AS nanos, ${tokens}`, "ledger WHERE kind <> 'top_up'");
  expect(charged).toHaveLength(2);
  expect(charged).toEqual(
    await sums(`SUM(charged_nanos) AS nanos, ${tokens}`, `daily_usage WHERE catalog_id = '${scene.priced.id}'`),
  );
  expect(await sums('SUM(available_nanos) AS nanos', 'balances')).toEqual(
    await sums('SUM(amount_nanos) AS nanos', 'ledger'),
  );

  const entries = await mysql.query("SELECT request_id AS id FROM ledger WHERE kind <> 'top_up'");
  const chargedIds = new Set(entries.map(({ id }) => id));
  const answered = load.replies.filter(({ kind, status }) => kind === 'gateway' && status === 200);
  expect(chargedIds.size).toBe(entries.length);
  expect(answered.map(({ body }) => body.request_id).filter((id) => !chargedIds.has(id))).toEqual([]);
});

it.each([
  ['key', 401],
  ['membership', 404],
])('held a revoked %s on the very next request to the other replica', (revoked, refusal) => {
  const statuses = statusesOf(load.afterRevocation.filter(({ what }) => what === revoked));
  // An outage may have begun between the two requests.
  expect(statuses.filter((status) => status !== 503 && status !== 'no connection')).toEqual([refusal]);
});

it('recovered from every fault with no restart, but for the replica that was killed', () => {
  const kills = made.filter(({ isKill }) => isKill).length;
  expect([...replicas, cluster.daemon].map(({ isRunning }) => isRunning)).toEqual([true, true, true]);
  expect([replicas[0].starts + replicas[1].starts, cluster.daemon.starts]).toEqual([2 + kills, 1]);
  expect(load.replies.filter(({ status }) => status === 500 || status === 'hung')).toEqual([]);
  const errors = replicas.flatMap(({ output }) => output.match(/^.*"level":"error".*$/gm) ?? []);
  expect(errors.filter((line) => !line.includes('DATABASE_URL is not reachable'))).toEqual([]);
});

it('kept the gateway answering, and took events, with Valkey down', () => {
  expect(statusesOf(during('valkey', 'gateway'))).toEqual([200]);
  expect(statusesOf(during('valkey', 'event'))).toEqual([200]);
});

it('answered 503 with MySQL down, and did not wait for its return', () => {
  const answers = made.filter(({ takes }) => takes === 'mysql').flatMap((fault) => fault.answers);
  expect(statusesOf([...answers, ...during('mysql', 'event')])).toEqual([503]);
  for (const { headers, body } of answers) {
    expect([headers.get('retry-after'), body.error]).toMatchObject(['1', { code: 'service_unavailable' }]);
  }
});

it('let the planted key, and its own secrets, into no response, log, metric or database dump', async () => {
  const textOf = (replies) => replies.map(({ headers, text }) => `${[...headers].join()} ${text}`).join('\n');
  // Each with something that it must hold, so that an empty one cannot pass.
  const places = [
    ['responses', textOf(load.replies), '"api_key":"***"'],
    ['logs', [...replicas, cluster.daemon].map(({ output }) => output).join('\n'), 'The provider refused'],
    ['metrics', textOf(load.replies.filter(({ kind }) => kind === 'metrics')), 'verdict_executions_total'],
    ['dump', await mysql.dump(), scene.priced.name],
  ];
  expect(scene.provider.lastCall.headers.authorization).toBe(`Bearer ${PROVIDER_KEY}`);
  for (const [place, text, sign] of places) {
    const secrets = [PROVIDER_KEY, btoa(PROVIDER_KEY), SECRET_KEY, MYSQL_PASSWORD, VALKEY_PASSWORD];
    expect({ place, found: [sign, ...secrets].filter((each) => text.includes(each)) }).toEqual({
      place,
      found: [sign],
    });
  }
});
