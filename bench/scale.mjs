// How cost grows with what is stored, sent and waiting. Name the measures to take, or none for all.
import { parseArgs } from 'node:util';
import { withServers } from './rig/processes.mjs';
import { calls } from './scale/calls.mjs';
import { embedded } from './scale/embedded.mjs';
import { soak, waiting } from './scale/memory.mjs';
import { busy } from './scale/neighbours.mjs';
import { overview } from './scale/overview.mjs';
import { idle, workers } from './scale/replicas.mjs';
import { evaluations, models, publicModels } from './scale/stored.mjs';
import { hung, storage } from './scale/traffic.mjs';
import { chain, events, size } from './scale/work.mjs';

const MEASURES = {
  models,
  publicModels,
  evaluations,
  calls,
  overview,
  size,
  chain,
  events,
  waiting,
  busy,
  soak,
  embedded,
  storage,
  hung,
  workers,
  idle,
};
const { values, positionals } = parseArgs({
  options: { mysql: { type: 'string' }, redis: { type: 'string' } },
  allowPositionals: true,
});

const unknown = positionals.find((name) => !Object.hasOwn(MEASURES, name));
if (unknown) throw new Error(`${unknown} is not one of ${Object.keys(MEASURES).join(', ')}`);

for (const name of positionals.length > 0 ? positionals : Object.keys(MEASURES)) {
  console.log(name, JSON.stringify(await withServers((keep) => MEASURES[name](keep, { ...values }))));
}
