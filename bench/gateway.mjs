// What Verdict adds to the call that an SDK makes, beside a bare proxy (the limit) and another gateway (the peer).
import { cpus } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { interleaved, load } from './rig/load.mjs';
import { openLoop } from './rig/open-loop.mjs';
import { chatThrough, PEER, startPeer } from './rig/peer.mjs';
import { startServer, withServers } from './rig/processes.mjs';
import { addApps, bodyFor, publishModels, realCall, requireCharged, requireRecorded } from './rig/real-call.mjs';
import { startProvider, startVerdict } from './rig/verdict.mjs';

const CALLERS = 32;
const MODELS = 100;
/** A count and not a time, so that the compiler has done as much on a slow machine. */
const WARM_UP_CALLS = 10_000;
const SLOW = '/delay/200';
const OPEN_LOOP_PER_SECOND = 200;

const { values: options } = parseArgs({
  options: {
    json: { type: 'boolean' },
    mysql: { type: 'string' },
    rounds: { type: 'string', default: '7' },
    seconds: { type: 'string', default: '2' },
  },
});
const [rounds, seconds] = [Number(options.rounds), Number(options.seconds)];

const { closed, open } = await withServers(async (keep) => {
  const provider = await keep(startProvider());
  const proxy = await keep(startServer(join(import.meta.dirname, 'rig/bare-proxy.mjs'), { args: [provider.url] }));
  const peer = await keep(startPeer());
  const verdict = await keep(startVerdict({ mysql: options.mysql }));
  const members = await verdict.addMembers(CALLERS);
  const free = verdict.execution(await verdict.addModel('free', provider.url));
  const plainCall = (server, prefix = '') => ({ server, path: `${prefix}/v1/systemone`, body: bodyFor('bench') });

  const models = await publishModels(verdict, 'fast', MODELS, provider.url);

  const busy = {
    real: realCall(verdict, members, models),
    app: realCall(verdict, await addApps(verdict, members, models), models),
    free: { ...free, callers: members.map((headers) => ({ headers, body: free.body })) },
    peer: chatThrough(peer, provider.url),
    limit: plainCall(proxy),
  };
  for (const target of Object.values(busy)) await load(target, { connections: CALLERS, amount: WARM_UP_CALLS });
  const underLoad = await interleaved(busy, rounds, (target) => load(target, { connections: CALLERS, seconds }));
  await requireCharged(verdict, members);
  await requireRecorded(verdict, members[0]);

  const paced = {
    real: realCall(verdict, members, await publishModels(verdict, 'slow', CALLERS, `${provider.url}${SLOW}/v1`)),
    peer: chatThrough(peer, provider.url + SLOW),
    limit: plainCall(proxy, SLOW),
    direct: plainCall(provider, SLOW),
  };
  const pace = (target) => openLoop(target, { perSecond: OPEN_LOOP_PER_SECOND, seconds });
  return { closed: underLoad, open: await interleaved(paced, rounds, pace) };
});

const addedMs = (round, name) => round[name].medianMs - round.direct.medianMs;
const loadOf = (name) => ({
  perSecond: closed((round) => round[name].perSecond),
  cpuMicros: closed((round) => round[name].cpuMicros),
});
const figuresOf = (name) => ({ ...loadOf(name), addedMs: open((round) => addedMs(round, name)) });
const figures = {
  real: figuresOf('real'),
  app: loadOf('app'),
  free: loadOf('free'),
  peer: figuresOf('peer'),
  limit: figuresOf('limit'),
};
const ratios = {
  throughputVsPeer: closed(({ real, peer }) => real.perSecond / peer.perSecond),
  cpuVsLimit: closed(({ real, limit }) => real.cpuMicros / limit.cpuMicros),
  addedLatencyVsPeer: open((round) => addedMs(round, 'real') / addedMs(round, 'peer')),
  freeThroughputVsPeer: closed(({ free, peer }) => free.perSecond / peer.perSecond),
  appThroughputVsReal: closed(({ app, real }) => app.perSecond / real.perSecond),
};
const database = options.mysql ? 'MySQL' : 'SQLite';

console.log(`${cpus().length} × ${cpus()[0].model}, Node ${process.version}, ${database}. The peer is ${PEER}.`);
console.log(`real: /v1/systemone by name, among ${MODELS} priced models. free: a team's model by its id.`);
console.log('app: the real call, by Apps that each have a budget and a record of every call.');
console.log(`${CALLERS} callers. addedMs: ${OPEN_LOOP_PER_SECOND} calls a second, on a provider that takes 200 ms.`);
console.log(`Medians of ${rounds} rounds:`);
console.table(figures);
console.table(ratios);
if (options.json) console.log(JSON.stringify({ ...ratios, database, ...figures }));
