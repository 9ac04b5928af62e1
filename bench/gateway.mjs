// What Verdict adds to a call, beside a bare proxy (the limit) and another gateway (the peer).
import { cpus } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { interleaved, load } from './rig/load.mjs';
import { chatThrough, PEER, startPeer } from './rig/peer.mjs';
import { startServer, withServers } from './rig/processes.mjs';
import { startProvider, startVerdict } from './rig/verdict.mjs';

const { values: options } = parseArgs({
  options: {
    json: { type: 'boolean' },
    mysql: { type: 'string' },
    rounds: { type: 'string', default: '7' },
    seconds: { type: 'string', default: '3' },
  },
});
const seconds = Number(options.seconds);

const medianOf = await withServers(async (keep) => {
  const provider = await keep(startProvider());
  const proxy = await keep(startServer(join(import.meta.dirname, 'rig/bare-proxy.mjs'), { args: [provider.url] }));
  const verdict = await keep(startVerdict({ mysql: options.mysql }));
  const execution = verdict.execution(await verdict.addModel('fast', provider.url));
  const targets = {
    direct: { ...execution, server: provider, path: '/v1/systemone' },
    limit: { ...execution, server: proxy, path: '/v1/systemone' },
    peer: chatThrough(await keep(startPeer()), provider),
    verdict: { ...execution, callers: await verdict.addMembers(32) },
  };
  for (const target of Object.values(targets)) await load(target, { connections: 32, seconds: 5 * seconds });
  return interleaved(targets, Number(options.rounds), async (target) => ({
    busy: await load(target, { connections: 32, seconds }),
    alone: await load(target, { connections: 1, seconds: seconds / 2 }),
  }));
});

const addedMs = (round, name) => round[name].alone.medianMs - round.direct.alone.medianMs;
const figuresOf = (name) => ({
  perSecond: medianOf((round) => round[name].busy.perSecond),
  cpuMicros: medianOf((round) => round[name].busy.cpuMicros),
  addedMs: medianOf((round) => addedMs(round, name)),
});
const figures = { limit: figuresOf('limit'), peer: figuresOf('peer'), verdict: figuresOf('verdict') };
const ratios = {
  throughputVsPeer: medianOf(({ verdict, peer }) => verdict.busy.perSecond / peer.busy.perSecond),
  cpuVsLimit: medianOf(({ verdict, limit }) => verdict.busy.cpuMicros / limit.busy.cpuMicros),
  addedLatencyVsPeer: medianOf((round) => addedMs(round, 'verdict') / addedMs(round, 'peer')),
};
const database = options.mysql ? 'MySQL' : 'SQLite';

console.log(`${cpus().length} × ${cpus()[0].model}, Node ${process.version}, ${database}. The peer is ${PEER}.`);
console.log(`Medians of ${options.rounds} rounds:`);
console.table(figures);
console.table(ratios);
if (options.json) console.log(JSON.stringify({ ...ratios, database, ...figures }));
