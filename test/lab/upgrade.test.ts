import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import Sqlite from 'better-sqlite3';
import { RELEASES } from '../releases/releases.js';
import { Client, succeeded } from '../support/client.js';
import { MockProvider } from '../support/mock-provider.js';
import { scratchFolder } from '../support/processes.js';
import { startVerdict } from '../support/verdict.js';
import { labelled } from './fixtures.js';

const TEAM = '/api/v1/namespaces/team-2';
const read = (name) => readFileSync(join(RELEASES, '0.1.0', name));

/** Its dataset has 120 rows of a file, which backed a fit, and a later one from an evaluation. */
async function openFirstRelease(statements = '') {
  const { settings, apiKey } = JSON.parse(read('release.json').toString());
  const [folder, outside] = [scratchFolder(), await MockProvider.start()];
  const file = join(folder, 'verdict.sqlite');
  writeFileSync(file, gunzipSync(read('verdict.sqlite.gz')));
  new Sqlite(file).exec(statements).close();
  // The mocks that it names are gone. As a proxy, this one gets every call to them.
  outside.reply({});
  const env = { ...settings, DATABASE_URL: '', VERDICT_DATA_DIR: folder, VERDICT_OUTBOUND_PROXY: outside.url };
  const verdict = await startVerdict({ env });
  onTestFinished(() => verdict.stop().then(() => outside.stop()));
  const admin = new Client(verdict.url, apiKey);
  return {
    get: (path) => succeeded(admin.get(`${TEAM}/${path}`)),
    post: (path, body) => succeeded(admin.post(`${TEAM}/${path}`, body)),
  };
}

it('marks the stored rows that came from evaluations as chosen, and keeps a promise that had none', async () => {
  const { get, post } = await openFirstRelease();
  const { items } = await get('datasets/replies/rows?limit=200');
  expect(items.filter(({ origin }) => origin !== 'file')).toMatchObject([{ evaluationId: 1, origin: 'chosen' }]);
  expect((await get('bindings/gate/drift')).steps).toMatchObject([{ fit: { threshold: 0.9, withdrawn: false } }]);
  expect(await post('datasets/replies/rows', labelled([['HELP  0', 'yes']]))).toMatchObject({ repeats: 1 });
});

it.each([
  ['an evaluation', 'UPDATE dataset_rows SET evaluation_id = 2 WHERE id = 1', { chosen: 1, repeats: 0 }],
  ['an exported evaluation', `UPDATE dataset_rows SET state = '"Help"' WHERE id = 1`, { chosen: 1, repeats: 0 }],
  ['a repeat', "UPDATE dataset_rows SET text = 'Help 0' WHERE id = 3", { chosen: 0, repeats: 1 }],
])('withdraws a promise that counted %s, and leaves that row out of the next', async (_name, statement, leftOut) => {
  const { get, post } = await openFirstRelease(statement);
  expect((await get('bindings/gate/drift')).steps).toMatchObject([
    { fit: { threshold: 0.9, withdrawn: true }, flags: [{ kind: 'promise_withdrawn' }] },
  ]);
  expect(await post('experiments/1/threshold', { precision: 0.8 })).toMatchObject({ status: 'fitted', leftOut });
});
