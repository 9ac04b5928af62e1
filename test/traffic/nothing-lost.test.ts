import { setTimeout } from 'node:timers/promises';
import fc from 'fast-check';
import { succeeded } from '../support/client.js';
import { eventually, trafficTeam, useReceiver } from '../support/traffic.js';
import { SCORE, useVerdict } from '../support/verdict.js';
import { CATEGORY, edit, gateSpec, readTheMessage, rule } from './fixtures.js';

const verdict = useVerdict();
const receiver = useReceiver();

const AGENTS = ['desk', 'money', 'repair'];
/** What each kind of message says, and where. The model reads its answer from the words. */
const MESSAGES = {
  wanted: ['help', 'Help'],
  chatter: ['help', 'chatter'],
  billing: ['sales', 'billing'],
  technical: ['sales', 'technical'],
  spam: ['sales', 'spam'],
  refused: ['sales', 'refused'],
};

const message = fc.record({ send: fc.constantFrom(...Object.keys(MESSAGES)), thread: fc.nat(5) });
const part = fc.constantFrom('provider', 'question', 'model', 'agent', 'webhook');
const step = fc.oneof(
  { weight: 8, arbitrary: message },
  { weight: 5, arbitrary: fc.record({ toggle: part, which: fc.nat(2) }) },
  { weight: 2, arbitrary: fc.record({ waitMs: fc.nat(150) }) },
  { weight: 1, arbitrary: fc.record({ minimum: fc.constantFrom(0.3, 0.6) }) },
  { weight: 1, arbitrary: fc.constant({ restart: true }) },
);

function answer(call, response) {
  const isRefused = call.body.state.currentMessage.text.includes('refused');
  return isRefused ? { answers: { category: { type: 'refusal' } } } : readTheMessage(call, response);
}

/** A gate and a shared bot with no default agent, and ways to break each thing that they need. */
async function setScene() {
  verdict.provider.handle(answer);
  const team = await trafficTeam(verdict, receiver);
  const { owner, namespace, model } = team;
  const [agents, away, accepted] = [{}, new Set(), []];
  async function addAgent(name) {
    agents[name] = await team.agent(name);
    agents[name].handle(({ body }, response) => {
      if (away.has(name)) return void response.writeHead(503).end();
      accepted.push({ agent: name, id: body.data.message.id });
      return {};
    });
  }
  for (const name of AGENTS) await addAgent(name);
  const decisions = [await team.decision('needs-reply'), await team.decision('category', { question: CATEGORY })];
  const rules = (minimum) => ({
    list: [rule({ billing: minimum }, { agent: 'money' }), rule({ technical: minimum }, { agent: 'repair' })],
  });
  await team.create('Binding', 'gate', gateSpec('desk'));
  const place = { use: 'shared_bot', connector: 'chat', channels: ['sales'] };
  const bot = await team.create('Binding', 'bot', { ...place, decision: 'category', rules: rules(0.3) });

  /** Each breaks one thing, and gives its repair. */
  const breaks = {
    async provider(which) {
      verdict.provider.handle((_call, response) => void response.writeHead([500, 401, 402][which]).end());
      return () => verdict.provider.handle(answer);
    },
    async question(which) {
      const decision = decisions[which % 2];
      await edit(owner, decision, { question: SCORE });
      return () => edit(owner, decision, { question: decision.spec.question });
    },
    async model() {
      await succeeded(owner.delete(model.path));
      return () => verdict.addModel(owner, { namespace, name: model.name });
    },
    async agent(which) {
      await succeeded(owner.delete(agents[AGENTS[which]].path));
      return () => addAgent(AGENTS[which]);
    },
    async webhook(which) {
      away.add(AGENTS[which]);
      return () => away.delete(AGENTS[which]);
    },
  };
  return { ...team, accepted, breaks, setMinimum: (minimum) => edit(owner, bot, { rules: rules(minimum) }) };
}

/** Takes the steps, then repairs whatever is still broken. Gives the messages that were acknowledged. */
async function play(scene, steps) {
  const [sent, repairs] = [[], new Map()];
  for (const { send, thread, toggle, which, waitMs, minimum, restart } of steps) {
    if (send) {
      const [[channel, text], id] = [MESSAGES[send], `message-${sent.length}`];
      const threadId = `${channel}-${thread}`;
      const { eventId } = await succeeded(scene.send(text, { id, channel, threadId }));
      sent.push({ kind: send, id, threadId, eventId });
    }
    // A decision cannot be saved without its model, nor a binding without its agents and questions.
    const isSavable = !(toggle === 'question' && repairs.has('model'));
    if (toggle && isSavable && repairs.has(toggle)) {
      await repairs.get(toggle)();
      repairs.delete(toggle);
    } else if (toggle && isSavable) repairs.set(toggle, await scene.breaks[toggle](which));
    if (minimum && !['question', 'model', 'agent'].some((name) => repairs.has(name))) await scene.setMinimum(minimum);
    if (waitMs) await setTimeout(waitMs);
    if (restart) await verdict.restart();
  }
  for (const name of Object.keys(scene.breaks).toSorted((a, b) => Number(b === 'model') - Number(a === 'model')))
    await repairs.get(name)?.();
  return sent;
}

async function checkNothingIsLost(steps) {
  const scene = await setScene();
  const sent = await play(scene, steps);
  await eventually(async () => {
    await scene.settled(60_000);
    expect(await scene.list('events?waitsFor=repair')).toEqual([]);
  }, 60_000);
  await scene.settled();

  // Only a refusal and a deleted agent need a person. All else has arrived by itself, each thread in its order.
  const [forPerson, dead] = [await scene.list('events?waitsFor=person'), await scene.list('deliveries?status=dead')];
  const messageOf = (eventId) => sent.find((each) => each.eventId === eventId);
  expect(forPerson.filter(({ id }) => messageOf(id).kind !== 'refused')).toEqual([]);
  expect(dead.filter(({ lastError }) => lastError !== 'The agent has been deleted')).toEqual([]);
  for (const agent of AGENTS) {
    const got = [...new Set(scene.accepted.flatMap((each) => (each.agent === agent ? each.id : [])))];
    const byThread = (messages) => messages.toSorted((a, b) => a.threadId.localeCompare(b.threadId));
    expect(byThread(got.map((id) => sent.find((each) => each.id === id)))).toEqual(
      byThread(sent.filter(({ id }) => got.includes(id))),
    );
  }

  await succeeded(scene.owner.post(`${scene.base}/deliveries/redeliver`, { all: true }));
  await succeeded(scene.owner.post(`${scene.base}/holds/release`, { all: true, agents: ['money'] }));
  await scene.settled();
  const evaluations = await scene.list('evaluations?limit=100');
  const isSkippedByRule = ({ kind, eventId }) =>
    ['chatter', 'spam'].includes(kind) &&
    evaluations.some((each) => each.eventId === eventId && each.outcome === 'skipped');
  const hasArrived = ({ id }) => scene.accepted.some((each) => each.id === id);
  expect(sent.filter((each) => !hasArrived(each) && !isSkippedByRule(each))).toEqual([]);
  expect(verdict.logs.filter((line) => line.includes('"level":"error"'))).toEqual([]);
}

const [seed, numRuns] = [Number(process.env.FUZZ_SEED ?? 1), Number(process.env.FUZZ_ROUNDS ?? 5)];

it(
  'brings every message to an agent unless a rule skips it, through random outages, edits, restarts and repairs',
  async () => {
    const steps = fc.array(step, { minLength: 30, maxLength: 50 });
    // The server's own timing differs from run to run, so a failure is reported as it is and not shrunk.
    await fc.assert(fc.asyncProperty(steps, checkNothingIsLost), { seed, numRuns, endOnFailure: true });
  },
  60_000 * numRuns,
);
