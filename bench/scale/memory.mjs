import { setTimeout } from 'node:timers/promises';
import { load, median } from '../rig/load.mjs';
import { startProvider, startVerdict } from '../rig/verdict.mjs';

/** Resident memory in MB, once a second for as long as `running` takes. */
async function residentDuring(server, running) {
  const samples = [];
  const ended = running.then(() => 'ended');
  while ((await Promise.race([ended, setTimeout(1000)])) !== 'ended') samples.push((await server.usage()).residentMb);
  return samples;
}

export async function waiting(keep, options) {
  const provider = await keep(startProvider());
  const verdict = await keep(startVerdict({ ...options, env: { VERDICT_EMBEDDED_MODEL: 'off' } }));
  const execution = verdict.execution(await verdict.addModel('slow', `${provider.url}/delay/10000/v1`));
  const idleMb = (await verdict.usage()).residentMb;
  const peakMb = Math.max(...(await residentDuring(verdict, load(execution, { connections: 2000, amount: 6000 }))));
  return { idleMb: Math.round(idleMb), peakMb: Math.round(peakMb) };
}

export async function soak(keep, options) {
  const provider = await keep(startProvider());
  const verdict = await keep(startVerdict(options));
  const execution = verdict.execution(await verdict.addModel('fast', provider.url));
  const minutes = [];
  while (minutes.length < 5) {
    minutes.push(median(await residentDuring(verdict, load(execution, { connections: 32, seconds: 60 }))));
  }
  return {
    mbByMinute: minutes.map(Math.round).join(' '),
    lastVsSecondMinute: Number((minutes[4] / minutes[1]).toPrecision(3)),
  };
}
