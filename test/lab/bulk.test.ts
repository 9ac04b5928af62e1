import { Sweeper } from '../../src/lab/bulk/sweeper.js';
import { RowStore } from '../../src/lab/datasets/row-store.js';
import { ResultStore } from '../../src/lab/experiments/result-store.js';
import { DatasetAccess } from '../../src/lab/datasets/dataset-access.js';
import { LabThreads } from '../../src/lab/threads/lab-threads.js';
import { Database } from '../../src/platform/database/database.js';
import { succeeded } from '../support/client.js';
import { onMysql } from '../support/database.js';
import { eventually } from '../support/traffic.js';
import { useVerdict } from '../support/verdict.js';
import { answerByText, csv, FIVE_ROWS, lab, labelled, times } from './fixtures.js';

const verdict = useVerdict();
beforeEach(() => verdict.provider.handle(answerByText));
afterEach(() => vi.restoreAllMocks());

const rowsOf = (mark) => times(1200, (index) => [`${mark} ${index}`, 'yes']);
const query = (sql, parameters?) => verdict.app.get(Database).query(sql, parameters);
const storedRows = async (mark) => (await query('SELECT id FROM dataset_rows WHERE text LIKE ?', [`${mark} %`])).length;
const swept = () => eventually(async () => expect(await query('SELECT id FROM hidden_lab_data')).toEqual([]));

/** Holds the next write between two of its transactions, after its first batch of rows. */
function holdAfterFirstBatch() {
  const access: DatasetAccess = verdict.app.get(DatasetAccess);
  const change = access.change.bind(access);
  let [arrive, release] = [];
  const [arrived, released] = [
    new Promise((resolve) => (arrive = resolve)),
    new Promise((resolve) => (release = resolve)),
  ];
  const held = async (...args) => (arrive(), await released, change(...args));
  vi.spyOn(access, 'change').mockImplementationOnce(change).mockImplementationOnce(change).mockImplementationOnce(held);
  return { arrived, release };
}

/** Fails the second batch, as a full disk would. */
function failSecondBatch(store, method) {
  const instance = verdict.app.get(store);
  const real = instance[method].bind(instance);
  vi.spyOn(instance, method).mockImplementationOnce(real).mockRejectedValueOnce(new Error('The disk failed'));
}

it('shows none of an import until all of it is stored, and lets others write meanwhile', async () => {
  const { owner, path, get, run } = await lab(verdict, { rows: FIVE_ROWS });
  const { arrived, release } = holdAfterFirstBatch();
  const importing = owner.post(`${path}/rows`, labelled(rowsOf('held')));
  await arrived;
  expect(await storedRows('held')).toBe(500);

  const [{ id: hiddenId }] = await query("SELECT id FROM dataset_rows WHERE text = 'held 0'");
  expect((await owner.put(`${path}/rows/${hiddenId}`, { label: 'no' })).status).toBe(404);
  expect((await owner.post(`${path}/rows`, labelled([['0.5 other', 'no']]))).body.rows).toBe(6);
  expect([(await get(path)).status.rows, (await get(`${path}/rows`)).total, (await run()).progress.rows]).toEqual([
    6, 6, 6,
  ]);
  expect((await owner.get(`${path}/export`)).text).not.toContain('held');

  release();
  expect((await importing).body).toMatchObject({ added: 1200, rows: 1206 });
});

it('removes the rows of an import whose server has gone silent, which then cannot finish', async () => {
  const { owner, path, get } = await lab(verdict, { rows: FIVE_ROWS });
  const { arrived, release } = holdAfterFirstBatch();
  const importing = owner.post(`${path}/rows`, labelled(rowsOf('silent')));
  await arrived;
  await verdict.app
    .get(Database)
    .write((transaction) => transaction.query('UPDATE hidden_lab_data SET held_until = 1'));
  verdict.app.get(Sweeper).wake();
  await swept();

  release();
  expect((await importing).status).toBe(409);
  expect([await storedRows('silent'), (await get(`${path}/rows`)).total]).toEqual([0, 5]);
});

it('leaves nothing of an import that fails halfway', async () => {
  const { owner, path, get } = await lab(verdict, { rows: FIVE_ROWS });
  failSecondBatch(RowStore, 'insert');
  expect((await owner.post(`${path}/rows`, labelled(rowsOf('failed')))).status).toBe(500);
  await swept();
  expect([await storedRows('failed'), (await get(`${path}/rows`)).total]).toEqual([0, 5]);
});

it('shows no experiment before all of its rows are stored, and leaves none that fails halfway', async () => {
  const { owner, base, get } = await lab(verdict, { rows: rowsOf('0.9') });
  const before = await query('SELECT id FROM experiments');
  const { arrived, release } = holdAfterFirstBatch();
  failSecondBatch(ResultStore, 'insertPending');
  const starting = owner.post(`${base}/experiments`, { dataset: 'labels' });
  await arrived;
  expect((await get(`${base}/experiments`)).items).toEqual([]);

  release();
  expect((await starting).status).toBe(500);
  await swept();
  expect(await query('SELECT id FROM experiments')).toEqual(before);
  expect(verdict.provider.calls).toEqual([]);
});

it('deletes a dataset at once, with an import under way, and removes all that it held across a restart', async () => {
  const { owner, base, risk, path, get, create } = await lab(verdict, { rows: rowsOf('doomed') });
  const answers = csv(['text', 'probability'], ...rowsOf('doomed').map(([text]) => [text, 0.9]));
  const { id } = await succeeded(owner.post(`${base}/experiments/import?dataset=labels`, answers));
  const { arrived, release } = holdAfterFirstBatch();
  const importing = owner.post(`${path}/rows`, labelled(rowsOf('doomed too')));
  await arrived;
  vi.spyOn(verdict.app.get(Sweeper), 'wake').mockReturnValue();
  await succeeded(owner.delete(path));
  release();

  expect([(await importing).status, (await owner.get(`${base}/experiments/${id}`)).status]).toEqual([404, 404]);
  expect((await get(risk.path)).status.usedBy).toEqual([]);
  await create('Dataset', 'labels', { decision: 'risk' });
  expect([(await get(path)).status.rows, await storedRows('doomed')]).toEqual([0, 1700]);

  await verdict.restart();
  await swept();
  expect(await storedRows('doomed')).toBe(0);
  expect(await query('SELECT row_id FROM experiment_results WHERE experiment_id = ?', [id])).toEqual([]);
  expect(await query("SELECT id FROM resources WHERE kind = 'DeletedDataset'")).toEqual([]);
});

it('deletes an experiment, and keeps the rows', async () => {
  const { owner, base, path, get, run } = await lab(verdict, { rows: FIVE_ROWS });
  const experiment = await run();
  await succeeded(owner.delete(experiment.path));
  expect((await get(`${base}/experiments`)).items).toEqual([]);
  expect((await owner.post(`${experiment.path}/resume`)).status).toBe(404);
  await swept();
  expect(await query('SELECT id FROM experiments WHERE id = ?', [experiment.id])).toEqual([]);
  expect((await get(path)).status.rows).toBe(5);
});

it.skipIf(onMysql)("empties SQLite's log from another thread during a large import", async () => {
  const { owner, path } = await lab(verdict);
  const runs = vi.spyOn(verdict.app.get(LabThreads), 'run');
  const file = labelled(times(3000, (index) => [`large ${index}`, 'yes']));
  expect((await succeeded(owner.post(`${path}/rows`, file))).rows).toBe(3000);
  expect(runs.mock.calls.map(([task], index) => [task, runs.mock.settledResults[index].type])).toEqual([
    ['rowsToImport', 'fulfilled'],
    ['copyLog', 'fulfilled'],
  ]);
});
