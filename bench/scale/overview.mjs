// What the overview and a search cost on SQLite, with a month of traffic stored.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import Sqlite from 'better-sqlite3';
import { interleaved, load } from '../rig/load.mjs';
import { ROOT, startServer } from '../rig/processes.mjs';
import { addGate } from '../rig/traffic.mjs';
import { startProvider, startVerdict } from '../rig/verdict.mjs';
import { fill, FIRST_ID } from './stored.mjs';

const MONTH_SECONDS = 29 * 24 * 3600;
const READS = {
  totals: 'overview/totals?period=month',
  attention: 'overview/attention',
  searchInVain: 'events/search?text=nowhere',
};

export async function overview(keep) {
  const provider = await keep(startProvider());
  const targets = {
    few: await withMonthOf(10_000, keep, provider),
    many: await withMonthOf(1_000_000, keep, provider),
  };
  const figures = { tallyingLongestHoldMs: targets.many.tallying.longestHoldMs };
  for (const [name, address] of Object.entries(READS)) {
    const path = `/api/v1/namespaces/bench/${address}`;
    const medianOf = await interleaved(targets, 3, ({ server, headers }) =>
      server.withLongestHold(() => load({ server, method: 'GET', path, headers }, { connections: 1, amount: 2 })),
    );
    figures[name] = {
      cpuMs: medianOf(({ many }) => many.cpuMicros / 1000),
      cpuVsFew: medianOf(({ few, many }) => many.cpuMicros / few.cpuMicros),
      longestHoldMs: medianOf(({ many }) => many.longestHoldMs),
    };
  }
  return figures;
}

/** Either size has 30,000 messages and 20,000 dead letters. The server is started again, which has it tally at once. */
async function withMonthOf(count, keep, provider) {
  const folder = mkdtempSync(join(tmpdir(), 'verdict-overview-'));
  await keep({ stop: () => rmSync(folder, { recursive: true, force: true }) });
  const first = await startVerdict({
    env: { VERDICT_DATA_DIR: join(folder, '.verdict'), VERDICT_EMBEDDED_MODEL: 'off' },
  });
  const { route } = await addGate(first, provider, { name: 'gate', model: await first.addModel('fast', provider.url) });
  await route({ amount: 1, connections: 1 });
  await first.stop();

  const lastId = FIRST_ID + count - 1;
  const createdAt = `strftime('%Y-%m-%d %H:%M:%f', 'now', (-300 - (${lastId} - n) * ${MONTH_SECONDS} / ${count}) || ' seconds')`;
  fill({ folder }, (copy, database) => {
    copy('evaluations', count, {
      id: 'n',
      event_id: 'n',
      created_at: createdAt,
      latency_ms: '100 + n * 37 % 900',
      input: 'NULL',
    });
    copy('evaluation_steps', 2000, { evaluation_id: `n + ${count - 2000}` });
    copy('events', 30_000, { id: 'n', identity: 'n' });
    copy('deliveries', 20_000, { id: 'n', public_id: 'n', event_id: 'n', status: "'dead'", last_error: "'Gone'" });
    // The one real evaluation is too new to tally, and drift reads only what is newer than the binding.
    database.exec(
      `DELETE FROM evaluations WHERE id < ${FIRST_ID}; UPDATE resources SET created_at = '2000-01-01 00:00:00'`,
    );
  });

  const server = await keep(
    startServer(join(ROOT, 'dist/clients/cli/main.js'), { args: ['serve'], env: first.settings }),
  );
  const tallying = await server.withLongestHold(async () => {
    const database = new Sqlite(join(folder, '.verdict/verdict.sqlite'), { readonly: true });
    const lastTallied = database.prepare('SELECT MAX(last_evaluation_id) FROM hourly_tallies').pluck();
    while (lastTallied.get() !== lastId) await setTimeout(500);
    database.close();
    return {};
  });
  return { server, headers: first.headers, tallying };
}
