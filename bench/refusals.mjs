// How soon a server with a 256 MB heap refuses a body that is too large, too deep or a compression bomb.
import { cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { oversizedRequests, send, SMALL_HEAP } from './rig/oversized.mjs';
import { withServers } from './rig/processes.mjs';
import { startVerdict } from './rig/verdict.mjs';

const { values: options } = parseArgs({
  options: { json: { type: 'boolean' }, rounds: { type: 'string', default: '7' } },
});
const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

const { samples, residentMb } = await withServers(async (keep) => {
  const verdict = await keep(startVerdict({ execArgv: SMALL_HEAP, env: { VERDICT_EMBEDDED_MODEL: 'off' } }));
  const taken = new Map((await oversizedRequests(verdict)).map((request) => [request, []]));
  for (let round = 0; round < Number(options.rounds); round++) {
    for (const [request, rounds] of taken) {
      const before = await verdict.usage();
      const { status, text, ms } = await send(verdict.url, request);
      if (status !== request.status) throw new Error(`${request.name} to ${request.route} got ${status}: ${text}`);
      rounds.push({ ms, cpuMs: ((await verdict.usage()).cpuMicros - before.cpuMicros) / 1000 });
    }
  }
  return { samples: taken, ...(await verdict.usage()) };
});

function tableOf(figure) {
  const table = {};
  for (const [{ name, route }, rounds] of samples) {
    (table[name] ??= {})[route] = Number(median(rounds.map((round) => round[figure])).toFixed(1));
  }
  return table;
}

const [ms, cpuMs] = [tableOf('ms'), tableOf('cpuMs')];
const slowestMs = Math.max(...Object.values(ms).flatMap(Object.values));
console.log(`${cpus().length} × ${cpus()[0].model}, Node ${process.version}. Medians of ${options.rounds} rounds.`);
console.log('Milliseconds from the first byte sent to the refusal:');
console.table(ms);
console.log("Milliseconds of the server's CPU:");
console.table(cpuMs);
console.log(`The slowest took ${slowestMs} ms. The server then held ${Math.round(residentMb)} MB.`);
if (options.json) console.log(JSON.stringify({ slowestMs, residentMb, ms, cpuMs }));
