// Whether the gateway stays quick while the same process does heavy work for someone else.
import { randomUUID } from 'node:crypto';
import { interleaved, load } from '../rig/load.mjs';
import { QUESTION, startProvider, startVerdict, STATE } from '../rig/verdict.mjs';

const TEAM = '/api/v1/namespaces/bench';

/** Never the same twice, so that nothing stored can answer it. */
const freshText = () => `${randomUUID()} ${STATE}`;

export async function busy(keep, options) {
  const provider = await keep(startProvider());
  const verdict = await keep(startVerdict(options));
  const execution = verdict.execution(await verdict.addModel('fast', provider.url));
  const embedded = await verdict.catalogId('embedded');
  const measure = () => load(execution, { connections: 1, seconds: 3 });

  async function besideEmbedded() {
    const vary = () => ({ body: verdict.execution(embedded, freshText()).body });
    return (await Promise.all([measure(), load({ ...execution, vary }, { connections: 4, seconds: 3 })]))[0];
  }

  async function besideExperiment(name, model) {
    await verdict.create('decisions', 'Decision', name, { model, question: QUESTION });
    await verdict.create('datasets', 'Dataset', name, { decision: name });
    const rows = Array.from({ length: 60_000 }, () => ({ text: freshText(), label: 'billing' }));
    await verdict.post(`${TEAM}/datasets/${name}/rows`, rows);
    const path = `${TEAM}/experiments/${(await verdict.post(`${TEAM}/experiments`, { dataset: name })).items[0].id}`;
    await verdict.post(`${path}/cancel`, {});
    return async () => {
      const { progress: before } = await verdict.post(`${path}/resume`, {});
      const result = await measure();
      const { progress: after } = await verdict.post(`${path}/cancel`, {});
      if (after.answered === before.answered) throw new Error('The experiment was not at work');
      return result;
    };
  }

  const targets = {
    idle: measure,
    embedded: besideEmbedded,
    embeddedExperiment: await besideExperiment('embedded', embedded),
    hostedExperiment: await besideExperiment('hosted', await verdict.addModel('local', `${provider.url}/delay/10/v1`)),
  };
  await load(execution, { connections: 32, amount: 20_000 });
  await interleaved(targets, 1, (run) => run());
  const medianOf = await interleaved(targets, 5, (run) => run());
  const { idle: _idle, ...loads } = targets;
  return {
    idleP99Ms: medianOf(({ idle }) => idle.p99Ms),
    ...Object.fromEntries(
      Object.keys(loads).map((name) => [`${name}P99VsIdle`, medianOf((round) => round[name].p99Ms / round.idle.p99Ms)]),
    ),
  };
}
