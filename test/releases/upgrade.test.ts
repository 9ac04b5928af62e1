import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import Sqlite from 'better-sqlite3';
import { Client, succeeded } from '../support/client.js';
import { readAll } from '../support/everything.js';
import { answerEverything, MockProvider } from '../support/mock-provider.js';
import { scratchFolder } from '../support/processes.js';
import { eventually } from '../support/traffic.js';
import { PROVIDER_KEY, startVerdict, YES_NO } from '../support/verdict.js';
import { migrationDigests, RELEASES } from './releases.js';

const versions = readdirSync(RELEASES).filter((name) => /^\d/.test(name));

const fileOf = (version, name) => readFileSync(join(RELEASES, version, name));

/** Starts a server on a release's database. `sql` first changes that as the release itself could have. */
async function openRelease(version, sql = '') {
  const release = JSON.parse(fileOf(version, 'release.json').toString());
  const [folder, outside] = [scratchFolder(), await MockProvider.start()];
  writeFileSync(join(folder, 'verdict.sqlite'), gunzipSync(fileOf(version, 'verdict.sqlite.gz')));
  new Sqlite(join(folder, 'verdict.sqlite')).exec(sql).close();
  // At the moment of its writing, so that nothing has expired.
  vi.useFakeTimers({ toFake: ['Date'], now: new Date(release.writtenAt) });
  onTestFinished(() => void vi.useRealTimers());
  // The mocks that it names are gone. As a proxy, this one gets every call to them.
  outside.handle((call) => (call.body?.questions ? answerEverything(call) : []));
  const env = { ...release.settings, DATABASE_URL: '', VERDICT_DATA_DIR: folder, VERDICT_OUTBOUND_PROXY: outside.url };
  const verdict = await startVerdict({ env });
  onTestFinished(() => verdict.stop().then(() => outside.stop()));
  return { admin: new Client(verdict.url, release.apiKey), outside };
}

it('judges and delivers an event that release 0.1.0 was holding', async () => {
  const hold = JSON.stringify({ hold: { binding: 'issues', reason: 'needs_review', watchers: ['helper'] } });
  const { outside } = await openRelease(
    '0.1.0',
    `DELETE FROM deliveries WHERE event_id = 4;
     DELETE FROM evaluations WHERE event_id = 4;
     UPDATE events SET status = 'held', held_by = 13, detail = '${hold}' WHERE id = 4;
     INSERT INTO jobs (queue, subject_id, group_id, lane, ready_at, claims) VALUES ('held events', 13, 4, 'held by 13', 0, 9)`,
  );
  await eventually(() =>
    expect(outside.calls.flatMap(({ body }) => body?.data ?? [])).toContainEqual(
      expect.objectContaining({ agent: 'helper', evaluation: expect.objectContaining({ outcome: 'matched' }) }),
    ),
  );
});

describe.each(versions)('release %s', (version) => {
  const read = (name) => fileOf(version, name);
  const release = JSON.parse(read('release.json').toString());

  it('has had none of its migrations changed', () => {
    expect(migrationDigests()).toMatchObject(release.migrations);
  });

  it('wrote a database that still reads the same, decrypts its keys and finishes its work', async () => {
    const { admin, outside } = await openRelease(version);
    const replies = JSON.parse(gunzipSync(read('replies.json.gz')).toString());
    // 0.1.0 defaulted to the first model by name.
    const catalog = replies['/api/models/decisions?'];
    catalog.defaultModel = catalog.models.find(({ type }) => type === 'user').id;
    expect(await readAll(admin, Object.keys(replies))).toMatchObject(replies);

    await succeeded(admin.execute(release.model, { risk: YES_NO }));
    expect(outside.lastCall.headers.authorization).toBe(`Bearer ${PROVIDER_KEY}`);

    outside.reply({});
    vi.setSystemTime(Date.now() + 3_600_000);
    await eventually(() => expect(outside.lastCall.body.data?.message.text).toBe('Still on its way'));
  });
});
