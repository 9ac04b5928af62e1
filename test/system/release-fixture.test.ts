import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import Sqlite from 'better-sqlite3';
import { Tallier } from '../../src/alerts/totals/tallier.js';
import { PACKAGE } from '../../src/platform/package-info.js';
import { migrationDigests, RELEASES } from '../releases/releases.js';
import { gateSpec } from '../traffic/fixtures.js';
import { everything, readableAddresses, readAll } from '../support/everything.js';
import { runCli, scratchFolder } from '../support/processes.js';
import { eventually, useReceiver } from '../support/traffic.js';
import { SECRET_KEY, useVerdict, YES_NO } from '../support/verdict.js';

const SETTINGS = { VERDICT_SECRET_KEY: SECRET_KEY, VERDICT_EMBEDDED_MODEL: 'on' };
const verdict = useVerdict({ env: { ...SETTINGS, DATABASE_URL: '' } });
const receiver = useReceiver();

/** The first two hold rows only while a daemon is connected or a bulk change runs, and only MySQL uses the third. */
const LEFT_EMPTY = ['daemon_links', 'hidden_lab_data', 'job_lanes'];

/** Leaves a message held, a delivery waiting for its next attempt, and a priced call waiting for its answer. */
async function leaveWorkUnfinished(world) {
  await world.create('Binding', 'coding', gateSpec('coder', { channels: ['code'] }));
  await world.say('Held until the daemon comes', { channel: 'code' });
  world.desk.answer(503, { 'retry-after': '300' });
  await world.send('Still on its way');
  await eventually(async () =>
    expect((await world.list('deliveries'))[0]).toMatchObject({ status: 'pending', attempts: 1 }),
  );
  verdict.provider.handle(() => undefined);
  const calls = verdict.provider.calls.length;
  void world.owner.execute(world.priced.id, { risk: YES_NO });
  await eventually(() => expect(verdict.provider.calls).toHaveLength(calls + 1));
}

// With KEEP_FIXTURE, it is kept for test/releases/upgrade.test.ts.
it('can write a database with rows in every table', async () => {
  const world = await everything(verdict, receiver);
  await verdict.app.get(Tallier).run(new Date(Date.now() + 3_600_000));
  await leaveWorkUnfinished(world);
  const writtenAt = new Date();
  const backup = join(scratchFolder(), 'backup');
  expect((await runCli(['backup', backup], { env: verdict.env })).code).toBe(0);
  const replies = await readAll(world.owner, await readableAddresses(world));

  const database = new Sqlite(join(backup, 'verdict.sqlite'), { readonly: true });
  const tables = database.prepare("SELECT name FROM sqlite_master WHERE type = 'table' ORDER BY name").pluck().all();
  expect(tables.filter((table) => !database.prepare(`SELECT 1 FROM ${String(table)}`).get())).toEqual(LEFT_EMPTY);
  database.close();
  if (!process.env.KEEP_FIXTURE) return;

  const folder = join(RELEASES, PACKAGE.version);
  const settings = { ...SETTINGS, VERDICT_PUBLIC_URL: verdict.url };
  const release = {
    writtenAt,
    settings,
    apiKey: world.apiKey.key,
    model: world.model.id,
    migrations: migrationDigests(),
  };
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'release.json'), `${JSON.stringify(release, null, 2)}\n`);
  writeFileSync(join(folder, 'verdict.sqlite.gz'), gzipSync(readFileSync(database.name)));
  writeFileSync(join(folder, 'openapi.json.gz'), gzipSync(readFileSync(join(RELEASES, '../../openapi.json'))));
  writeFileSync(join(folder, 'replies.json.gz'), gzipSync(JSON.stringify(replies)));
});
