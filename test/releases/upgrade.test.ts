import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { Client, succeeded } from '../support/client.js';
import { readAll } from '../support/everything.js';
import { MockProvider } from '../support/mock-provider.js';
import { scratchFolder } from '../support/processes.js';
import { eventually } from '../support/traffic.js';
import { PROVIDER_KEY, startVerdict, YES_NO } from '../support/verdict.js';
import { migrationDigests, RELEASES } from './releases.js';

const versions = readdirSync(RELEASES).filter((name) => /^\d/.test(name));

describe.each(versions)('release %s', (version) => {
  const read = (name) => readFileSync(join(RELEASES, version, name));
  const release = JSON.parse(read('release.json').toString());

  it('has had none of its migrations changed', () => {
    expect(migrationDigests()).toMatchObject(release.migrations);
  });

  it('wrote a database that still reads the same, decrypts its keys and finishes its work', async () => {
    const [folder, outside] = [scratchFolder(), await MockProvider.start()];
    writeFileSync(join(folder, 'verdict.sqlite'), gunzipSync(read('verdict.sqlite.gz')));
    // At the moment of its writing, so that nothing has expired.
    vi.useFakeTimers({ toFake: ['Date'], now: new Date(release.writtenAt) });
    onTestFinished(() => void vi.useRealTimers());
    // The mocks that it names are gone. As a proxy, this one gets every call to them.
    const env = {
      ...release.settings,
      DATABASE_URL: '',
      VERDICT_DATA_DIR: folder,
      VERDICT_OUTBOUND_PROXY: outside.url,
    };
    const verdict = await startVerdict({ env });
    onTestFinished(() => verdict.stop().then(() => outside.stop()));

    const admin = new Client(verdict.url, release.apiKey);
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
