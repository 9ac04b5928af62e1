// The lab's writes in plain SQL against the same through TypeORM, for one page of rows on SQLite.
// After a build: node bench/lab-writes.mjs
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { DatasetRowEntity } from '../dist/lab/datasets/dataset.js';
import { RowStore } from '../dist/lab/datasets/row-store.js';
import { ExperimentResultEntity } from '../dist/lab/experiments/experiment.entity.js';
import { ResultStore } from '../dist/lab/experiments/result-store.js';
import { PAGE_ROWS } from '../dist/lab/pages.js';
import { Database } from '../dist/platform/database/database.js';
import { createServer } from '../dist/server/create-server.js';
import { rowsOf } from './lab/messages.mjs';

const ROUNDS = 15;

const folder = mkdtempSync(join(tmpdir(), 'verdict-bench-'));
const env = { VERDICT_DATA_DIR: folder, VERDICT_ADMIN_PASSWORD: 'only for this benchmark' };
const app = await createServer({ env }, { write: () => {} });
const [database, rows, results] = [Database, RowStore, ResultStore].map((each) => app.get(each));

const page = rowsOf(PAGE_ROWS).map(({ text }, index) => ({
  fileRow: index,
  text,
  label: 'true',
  state: null,
  origin: 'file',
  fingerprint: index,
}));
const ids = page.map((_row, index) => index + 1);
const reply = { result: { type: 'noul', noul: 0.9 }, answeredBy: 'bench', latencyMs: 1, costNanos: 1 };
const settled = { ...reply, status: 'answered', result: JSON.stringify(reply.result), isReused: true };

const insert = (transaction, entity, values) =>
  transaction.createQueryBuilder().insert().into(entity).values(values).updateEntity(false).execute();
const addRows = (transaction) => rows.insert(transaction, 1, 0, page);
const addPending = (transaction) => results.insertPending(transaction, 1, ids);
async function forEachRow(write) {
  for (const id of ids) await write(id);
}

const WRITES = {
  'Add rows': {
    before: [],
    sql: addRows,
    orm: (transaction) =>
      insert(
        transaction,
        DatasetRowEntity,
        page.map((row) => ({ ...row, datasetId: 1, importId: 0, isLabelled: true })),
      ),
  },
  'Add pending results': {
    before: [addRows],
    sql: addPending,
    orm: (transaction) =>
      insert(
        transaction,
        ExperimentResultEntity,
        ids.map((rowId) => ({ experimentId: 1, rowId, status: 'pending', isReused: false })),
      ),
  },
  'Settle results': {
    before: [addRows, addPending],
    sql: (transaction) => forEachRow((id) => results.settle(transaction, 1, id, reply, true)),
    orm: (transaction) =>
      forEachRow((rowId) =>
        transaction.update(ExperimentResultEntity, { experimentId: 1, rowId, status: 'pending' }, settled),
      ),
  },
};

/** Processor time, in a transaction that is rolled back. Foreign keys wait for a commit, so no dataset is needed. */
const millisecondsOf = (before, write) =>
  database.rehearse(async (transaction) => {
    await transaction.query('PRAGMA defer_foreign_keys = ON');
    for (const step of before) await step(transaction);
    const start = process.cpuUsage();
    await write(transaction);
    const { user, system } = process.cpuUsage(start);
    return (user + system) / 1000;
  });

console.log('| Write of 500 rows | SQL | TypeORM | Ratio |\n| --- | --- | --- | --- |');
for (const [name, { before, ...ways }] of Object.entries(WRITES)) {
  const times = { sql: [], orm: [] };
  for (let round = 0; round < ROUNDS; round++) {
    for (const [way, write] of Object.entries(ways)) times[way].push(await millisecondsOf(before, write));
  }
  const [sql, orm] = Object.values(times).map((each) => each.toSorted((a, b) => a - b)[ROUNDS >> 1]);
  console.log(`| ${name} | ${sql.toFixed(1)} ms | ${orm.toFixed(1)} ms | ${(orm / sql).toFixed(1)} |`);
}
await app.close();
rmSync(folder, { recursive: true });
