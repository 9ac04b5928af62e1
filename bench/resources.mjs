// How long the largest list and the largest apply keep others waiting, beside the same waits on an idle server.
import { cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { MAX_APPLY_ITEMS } from '../dist/resources/apply/apply.dto.js';
import { withServers } from './rig/processes.mjs';
import { QUESTION, startVerdict } from './rig/verdict.mjs';

const { values: options } = parseArgs({
  options: { json: { type: 'boolean' }, rounds: { type: 'string', default: '5' }, mysql: { type: 'string' } },
});
const OF_A_KIND = 1000;
const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];
const range = (length) => Array.from({ length }, (_, index) => index);

/** Equal numbers of decisions, connectors, agents and bindings. */
function setUp(namespace, count, note) {
  const document = (kind, name, spec) => ({ kind, metadata: { name, namespace, displayName: note }, spec });
  return range(count / 2).flatMap((index) => {
    const [own, first] = [`n${index}`, `n${index - (index % 2)}`];
    return index % 2 === 0
      ? [
          document('Decision', own, { model: 'embedded', question: QUESTION }),
          document('Connector', own, { platform: 'generic', secret: 'a secret for the benchmark' }),
        ]
      : [document('Agent', own, {}), document('Binding', own, binding(first, own, own))];
  });
}

function binding(shared, agent, channel) {
  const rules = { when: { thresholds: { billing: 0.5 } } };
  return { use: 'channel', connector: shared, decision: shared, agent, channels: [channel], rules };
}

const rows = await withServers(async (keep) => {
  const verdict = await keep(startVerdict({ mysql: options.mysql }));
  const apply = (items) => verdict.post('/api/v1/apply', { items });
  await verdict.post('/api/groups', { name: 'neighbour' });

  /** The longest that a read, and a write in another team, took while `work` ran. */
  async function waitsDuring(work) {
    let isDone = false;
    async function longest(path, init) {
      let most = 0;
      while (!isDone) {
        const start = performance.now();
        await (await fetch(verdict.url + path, init)).arrayBuffer();
        most = Math.max(most, performance.now() - start);
      }
      return most;
    }
    const headers = { ...verdict.headers, 'content-type': 'application/json' };
    const probes = [longest('/healthz'), longest('/api/groups/neighbour', { method: 'PUT', headers, body: '{}' })];
    const start = performance.now();
    await work().finally(() => (isDone = true));
    const ms = performance.now() - start;
    const [readMs, writeMs] = await Promise.all(probes);
    return { ms, readMs, writeMs };
  }

  const measured = {};
  async function measure(name, work) {
    const rounds = [];
    for (const round of range(Number(options.rounds))) rounds.push(await waitsDuring(() => work(round)));
    const figures = Object.keys(rounds[0]).map((key) => [key, Math.round(median(rounds.map((each) => each[key])))]);
    measured[name] = Object.fromEntries(figures);
  }

  await measure('idle', () => new Promise((resolve) => setTimeout(resolve, 300)));
  const wholeTeam = (round, note) => [
    { kind: 'Team', metadata: { name: `team-${round}` } },
    ...setUp(`team-${round}`, MAX_APPLY_ITEMS - 4, note),
  ];
  await measure(`apply ${MAX_APPLY_ITEMS}, new`, (round) => apply(wholeTeam(round, 'one')));
  await measure(`apply ${MAX_APPLY_ITEMS}, unchanged`, (round) => apply(wholeTeam(round, 'one')));
  await measure(`apply ${MAX_APPLY_ITEMS}, changed`, (round) => apply(wholeTeam(round, 'two')));

  await verdict.create('connectors', 'Connector', 'n0', { platform: 'generic', secret: 'a secret for the benchmark' });
  for (const index of range(OF_A_KIND)) {
    const name = `n${index}`;
    await verdict.create('decisions', 'Decision', name, { model: 'embedded', question: QUESTION });
    await verdict.create('agents', 'Agent', name, {});
    await verdict.create('bindings', 'Binding', name, { ...binding('n0', name, name), decision: name });
  }
  for (const plural of ['decisions', 'agents', 'bindings']) {
    const list = () => fetch(`${verdict.url}/api/v1/namespaces/bench/${plural}`, { headers: verdict.headers });
    await measure(`list ${OF_A_KIND} ${plural}`, async () => (await list()).arrayBuffer());
  }
  await measure(`apply 1 beside ${OF_A_KIND} bindings`, (round) =>
    apply([{ kind: 'Agent', metadata: { name: 'n0', namespace: 'bench' }, spec: { description: `Round ${round}` } }]),
  );
  return measured;
});

console.log(`${cpus().length} × ${cpus()[0].model}, Node ${process.version}. Medians of ${options.rounds} rounds.`);
console.log('Milliseconds that the call took, and the longest wait of a read and of a write meanwhile:');
console.table(rows);
if (options.json) console.log(JSON.stringify(rows));
