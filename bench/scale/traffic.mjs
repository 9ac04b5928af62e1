// What a message costs to keep, and what other teams' trouble costs it.
import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import Sqlite from 'better-sqlite3';
import { median } from '../rig/load.mjs';
import { addGatedTeam } from '../rig/traffic.mjs';
import { startProvider, startVerdict } from '../rig/verdict.mjs';

/** On SQLite, indexes included. Every message is judged with 100 earlier ones, and delivered. */
export async function storage(keep) {
  const amount = 3000;
  const provider = await keep(startProvider());
  const verdict = await keep(startVerdict({ env: { VERDICT_DATA_DIR: '.' } }));
  const text = () => randomBytes(50).toString('hex');
  const { route } = await addGatedTeam(verdict, provider, 'team', provider.url, { channels: ['busy'], text });
  async function bytesAfter(burst) {
    await route({ amount: burst, connections: 1 });
    await setTimeout(500);
    const database = new Sqlite(join(verdict.folder, 'verdict.sqlite'), { readonly: true });
    const pragma = (name) => database.pragma(name, { simple: true });
    const bytes = (pragma('page_count') - pragma('freelist_count')) * pragma('page_size');
    database.close();
    return bytes;
  }
  const before = await bytesAfter(200);
  return { bytesPerMessage: Math.round(((await bytesAfter(amount)) - before) / amount) };
}

/** A healthy team's message, from its post to its delivery, while four teams have 256 events each on a hung provider. */
export async function hung(keep, options) {
  const provider = await keep(startProvider());
  const verdict = await keep(startVerdict(options));
  const { route } = await addGatedTeam(verdict, provider, 'healthy', provider.url);
  async function times() {
    const taken = [];
    while (taken.length < 40) taken.push(await route({ amount: 1, connections: 1 }).finally(() => setTimeout(200)));
    return { medianMs: Math.round(median(taken)), worstMs: Math.round(Math.max(...taken)) };
  }
  await route({ amount: 200, connections: 4 });
  const alone = await times();

  for (const team of ['a', 'b', 'c', 'd']) {
    const { post } = await addGatedTeam(verdict, provider, `hung-${team}`, `${provider.url}/delay/600000/v1`, {
      agentPath: '/uncounted-agent',
    });
    await post({ amount: 256, connections: 16 });
  }
  const beside = await times();
  return { alone, beside, medianVsAlone: Number((beside.medianMs / alone.medianMs).toPrecision(3)) };
}
