import { setTimeout } from 'node:timers/promises';
import { gateSpec, readTheMessage } from '../traffic/fixtures.js';
import { succeeded } from '../support/client.js';
import { launchCli } from '../support/processes.js';
import { eventually, trafficTeam, useReceiver } from '../support/traffic.js';
import { useVerdict } from '../support/verdict.js';

const verdict = useVerdict();
const receiver = useReceiver();

const EVENTS = 1000;
const THREADS = 50;

/** The real command, on the data and the port of the server that set the scene. */
async function serve() {
  const server = launchCli(['serve'], {
    env: { ...verdict.env, PORT: new URL(verdict.url).port, VERDICT_LOG_LEVEL: 'error' },
  });
  await server.printed(/is listening/);
  return server;
}

async function everything(team, what, cursor = '') {
  const { items, nextCursor } = await succeeded(team.owner.get(`${team.base}/${what}?limit=200&cursor=${cursor}`));
  return nextCursor === null ? items : [...items, ...(await everything(team, what, nextCursor))];
}

it('gives every acknowledged event one outcome and one delivery id across a kill -9', async () => {
  const team = await trafficTeam(verdict, receiver);
  const desk = await team.agent('desk');
  await team.decision('needs-reply');
  await team.create('Binding', 'gate', gateSpec('desk', { history: 3 }));
  // Both take a moment, so that the kill finds evaluations and deliveries under way.
  verdict.provider.handle((call) => setTimeout(20, readTheMessage(call)));
  desk.handle(() => setTimeout(20, {}));
  await verdict.app.close();

  // The first threads never start the agent. In the others it joins at the fifth message.
  const messages = Array.from({ length: EVENTS }, (_, index) => {
    const isWanted = index % THREADS >= 10 && index >= 4 * THREADS;
    return { id: `m${index}`, threadId: `t${index % THREADS}`, text: isWanted ? 'Help' : 'chatter', isWanted };
  });
  const acknowledged = new Map();
  const sendUnacknowledged = (afterEach = async () => {}) =>
    Promise.allSettled(
      Object.values(groupBy(messages, ({ threadId }) => threadId)).map(async (thread) => {
        for (const { id, threadId, text } of thread.filter((message) => !acknowledged.has(message.id))) {
          acknowledged.set(id, (await succeeded(team.send(text, { id, threadId }))).eventId);
          await afterEach();
        }
      }),
    );

  const first = await serve();
  await sendUnacknowledged(async () => {
    if (acknowledged.size >= EVENTS * 0.4) await eventually(() => expect(desk.calls).not.toEqual([]), 60_000);
    if (acknowledged.size >= EVENTS * 0.5) await first.stop('SIGKILL');
  });
  expect(acknowledged.size).toBeLessThan(EVENTS);
  expect(desk.calls.length).toBeLessThan(
    messages.filter(({ id, isWanted }) => isWanted && acknowledged.has(id)).length,
  );

  // A platform sends again only what was not acknowledged.
  const second = await serve();
  await sendUnacknowledged();
  await eventually(async () => {
    expect([
      await team.list('events?status=pending&limit=1'),
      await team.list('deliveries?status=pending&limit=1'),
    ]).toEqual([[], []]);
  }, 120_000);

  expect(second.output.stdout).not.toContain('"level":"error"');

  const ascending = (ids) => [...ids].toSorted((a, b) => a - b);
  expect(new Set(acknowledged.values()).size).toBe(EVENTS);
  expect(ascending((await everything(team, 'evaluations')).map(({ eventId }) => eventId))).toEqual(
    ascending(acknowledged.values()),
  );

  const firstAttempts = [...new Map(desk.received.map((delivery) => [delivery.id, delivery])).values()];
  expect(
    groupBy(
      firstAttempts.map(({ message }) => message.id),
      threadOf,
    ),
  ).toEqual(
    groupBy(
      messages.filter(({ isWanted }) => isWanted).map(({ id }) => id),
      threadOf,
    ),
  );
});

const threadOf = (id) => Number(id.slice(1)) % THREADS;

function groupBy(items, keyOf): Record<string, unknown[]> {
  const groups = {};
  for (const item of items) (groups[keyOf(item)] ??= []).push(item);
  return groups;
}
