// What larger requests, longer chains and routing cost, each against the simple case.
import { interleaved, load } from '../rig/load.mjs';
import { addGate } from '../rig/traffic.mjs';
import { startProvider, startVerdict, STATE } from '../rig/verdict.mjs';

export async function size(keep, options) {
  const provider = await keep(startProvider());
  const verdict = await keep(startVerdict(options));
  const model = await verdict.addModel('fast', provider.url);
  const message = { sender: 'customer', text: `${STATE}\n` };
  const ofSize = (bytes) => {
    const count = Math.floor((bytes - 400) / (JSON.stringify(message).length + 1));
    return verdict.execution(model, Array(count).fill(message));
  };
  const targets = { small: ofSize(100 * 1024), large: ofSize(1024 * 1024) };
  const medianOf = await interleaved(targets, 7, (target) => load(target, { connections: 4, seconds: 2 }));
  return { cpuVsSmall: medianOf(({ small, large }) => large.cpuMicros / small.cpuMicros) };
}

export async function chain(keep, options) {
  const provider = await keep(startProvider());
  const verdict = await keep(startVerdict(options));
  const model = await verdict.addModel('slow', `${provider.url}/delay/200/v1`);
  const targets = {
    one: await addGate(verdict, provider, { name: 'one', model }),
    eight: await addGate(verdict, provider, { name: 'eight', model, steps: 8 }),
  };
  const medianOf = await interleaved(targets, 21, ({ route }) => route({ amount: 1, connections: 1 }));
  return { timeVsOneStep: medianOf(({ one, eight }) => eight / one) };
}

export async function events(keep, options) {
  const amount = 1000;
  const provider = await keep(startProvider());
  const verdict = await keep(startVerdict(options));
  const model = await verdict.addModel('fast', provider.url);
  async function routing(name, history) {
    const { route } = await addGate(verdict, provider, { name, model, history });
    return async () => (amount * 1000) / (await route({ amount, connections: 32 }));
  }
  const targets = {
    executions: async () => (await load(verdict.execution(model), { connections: 32, seconds: 3 })).perSecond,
    short: await routing('short', 10),
    full: await routing('full', 100),
  };
  await interleaved(targets, 2, (measure) => measure());
  const medianOf = await interleaved(targets, 5, (measure) => measure());
  return {
    with10EarlierPerSecond: medianOf(({ short }) => short),
    with10EarlierVsExecutions: medianOf(({ short, executions }) => short / executions),
    with100EarlierPerSecond: medianOf(({ full }) => full),
    with100EarlierVsExecutions: medianOf(({ full, executions }) => full / executions),
  };
}
