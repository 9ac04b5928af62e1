import { randomInt } from 'node:crypto';
import { setTimeout } from 'node:timers/promises';
import { load, median } from '../rig/load.mjs';
import { publishModels, realCall } from '../rig/real-call.mjs';
import { QUESTION, startProvider, startVerdict, STATE } from '../rig/verdict.mjs';

const CALLS_FOR_A_QUESTION = 100;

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

/** Ten minutes of real calls, with the embedded model at work beside them on texts and examples that never repeat. */
export async function soak(keep, options) {
  const provider = await keep(startProvider());
  const verdict = await keep(startVerdict(options));
  const members = await verdict.addMembers(32);
  const real = realCall(verdict, members, await publishModels(verdict, 'fast', 100, provider.url));
  const embedded = await verdict.catalogId('embedded');
  let sent = 0;
  let question;
  function vary() {
    if (sent++ % CALLS_FOR_A_QUESTION === 0) question = trainedQuestion();
    return { body: verdict.execution(embedded, freshText(), question).body };
  }

  const mbByMinute = [];
  const calls = { real: 0, embedded: 0 };
  while (mbByMinute.length < 10) {
    const loads = Promise.all([
      load(real, { connections: 32, seconds: 60 }),
      load({ ...verdict.execution(embedded), vary }, { connections: 2, seconds: 60 }),
    ]);
    mbByMinute.push(Math.round(median(await residentDuring(verdict, loads))));
    calls.real += (await loads)[0].calls;
    calls.embedded += (await loads)[1].calls;
  }
  const lastVsMiddle = median(mbByMinute.slice(7)) / median(mbByMinute.slice(3, 6));
  return { calls, mbByMinute: mbByMinute.join(' '), lastVsMiddleMinutes: Number(lastVsMiddle.toPrecision(3)) };
}

/** A text of a new length each time, since the encoder allocates by length. */
function freshText() {
  return `${STATE.slice(0, randomInt(20, STATE.length))} ${randomInt(1e9)}`;
}

function trainedQuestion() {
  const withExamples = ([name, description]) => [name, { description, examples: Array.from({ length: 5 }, freshText) }];
  return { ...QUESTION, criteria: Object.fromEntries(Object.entries(QUESTION.criteria).map(withExamples)) };
}
