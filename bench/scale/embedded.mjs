// Whether load on the embedded model leaves any live message unjudged. One that is ends the run.
import { randomUUID } from 'node:crypto';
import { setMaxListeners } from 'node:events';
import { setTimeout } from 'node:timers/promises';
import { addGate, deliveredTo } from '../rig/traffic.mjs';
import { QUESTION, startProvider, startVerdict, STATE } from '../rig/verdict.mjs';

const longText = () => `${STATE.repeat(4).slice(0, 663)} ${randomUUID()}`;
const examplesLike = (text) => Array.from({ length: 200 }, (_example, index) => `${text} (case ${index})`);
const TRAINED = {
  ...QUESTION,
  criteria: {
    billing: { examples: examplesLike('I was charged twice for an invoice, please return the payment') },
    bug: { examples: examplesLike('The app crashes with an error when I open the settings page') },
  },
};

export async function embedded(keep, options) {
  const provider = await keep(startProvider());
  const verdict = await keep(startVerdict(options));
  const model = await verdict.catalogId('embedded');
  await verdict.post('/api/groups', { name: 'other' });
  const gateIn = (team, name, more) => addGate(verdict, provider, { team, name, model, ...more });

  /** Each gate gets so many messages at once. Gives the seconds until all are delivered. */
  async function secondsToJudge(gates, amount) {
    const wanted = (await deliveredTo(provider)) + gates.length * amount;
    const startedAt = performance.now();
    await Promise.all(gates.map((gate) => gate.post({ amount, connections: 10 })));
    while ((await deliveredTo(provider)) < wanted) await setTimeout(50);
    for (const gate of gates) await gate.requireJudged();
    return Number(((performance.now() - startedAt) / 1000).toPrecision(3));
  }

  // A question that this process has never trained, as after a restart.
  const whileTraining = await secondsToJudge([await gateIn('bench', 'trained', { question: TRAINED })], 150);
  const gates = [await gateIn('bench', 'long', { text: longText }), await gateIn('other', 'long', { text: longText })];
  const twoTeams = await secondsToJudge(gates, 100);
  const alone = await secondsToJudge([gates[0]], 10);
  const [member] = await verdict.addMembers(1);
  const stopCalling = await keepCalling(verdict, member, model, 200);
  const besideCalls = await secondsToJudge([gates[0]], 10).finally(stopCalling);
  return { secondsToJudge: { whileTraining, twoTeams, alone, besideCalls } };
}

/** Keeps so many direct calls going. Once the user's share is full, it gives the function that stops them. */
async function keepCalling(verdict, headers, model, count) {
  const stop = new AbortController();
  setMaxListeners(0, stop.signal);
  let isFull = false;
  async function call() {
    while (!stop.signal.aborted) {
      const { path, body } = verdict.execution(model, longText());
      const request = { method: 'POST', headers: { ...headers, 'content-type': 'application/json' }, body };
      const reply = await fetch(verdict.url + path, { ...request, signal: stop.signal });
      await reply.arrayBuffer();
      if (reply.status !== 429) continue;
      isFull = true;
      await setTimeout(1000);
    }
  }
  const calling = Promise.allSettled(Array.from({ length: count }, call));
  while (!isFull) await setTimeout(50);
  return () => (stop.abort(), calling);
}
