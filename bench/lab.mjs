// Takes 10,000 and 100,000 rows through the lab, and prints the table in docs/lab-reference.md.
// After a build: node bench/lab.mjs
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import Sqlite from 'better-sqlite3';
import Papa from 'papaparse';
import writeWorkbook from 'write-excel-file/node';
import { parseAllDocuments } from 'yaml';
import { rowsOf, sample } from './lab/messages.mjs';

const SIZES = [10_000, 100_000];
const LIMITS = { blockMs: 100, writerMs: 250 };
const PASSWORD = 'only for this benchmark';

/** Each size has a server of its own, since a peak of memory cannot be reset. */
async function withServer(work) {
  const folder = mkdtempSync(join(tmpdir(), 'verdict-bench-'));
  const env = { VERDICT_DATA_DIR: folder, VERDICT_ADMIN_PASSWORD: PASSWORD };
  const server = fork(new URL('lab/server.mjs', import.meta.url), { env });
  const [{ url }] = await once(server, 'message');
  const headers = { 'content-type': 'application/json' };
  const send = async (path, body, method = body ? 'POST' : 'GET') => {
    const isFile = typeof body === 'string' || Buffer.isBuffer(body);
    const response = await fetch(url + path, { method, headers, body: isFile ? body : JSON.stringify(body) });
    if (!response.ok) throw new Error(`${path}: ${await response.text()}`);
    return response.headers.get('content-type')?.startsWith('application/json') ? response.json() : response.text();
  };
  try {
    const { access_token: token } = await send('/api/auth/login', { user_name: 'admin', password: PASSWORD });
    headers.authorization = `Bearer ${token}`;
    return await work({
      api: (path, ...rest) => send(`/api/v1/namespaces/default/${path}`, ...rest),
      costs: async () => (server.send('costs'), (await once(server, 'message'))[0]),
      swept: () => swept(join(folder, 'verdict.sqlite')),
    });
  } finally {
    server.disconnect();
    await once(server, 'exit');
    rmSync(folder, { recursive: true });
  }
}

/** A delete is answered at once, and its rows are removed afterwards. */
async function swept(file) {
  const database = new Sqlite(file, { readonly: true });
  while (database.prepare('SELECT 1 FROM hidden_lab_data').get()) await setTimeout(200);
  database.close();
}

async function importRows(api, name, file) {
  await api('datasets', { metadata: { name }, spec: { decision: 'bug-report' } });
  await api(`datasets/${name}/rows`, file);
}

async function runExperiment(api, dataset) {
  let [experiment] = (await api('experiments', { dataset })).items;
  while (experiment.state === 'queued' || experiment.state === 'running') {
    await setTimeout(1000);
    experiment = await api(`experiments/${experiment.id}`);
  }
  const { rows, answered } = experiment.progress;
  if (answered !== rows) throw new Error(`Only ${answered} of ${rows} rows were answered`);
}

async function measure({ api, costs, swept: removed }, count) {
  // Stores the model's answers once, so that the experiment below times the lab and not the model.
  await api('decisions', parseAllDocuments(sample('setup.yaml'))[0].toJS());
  await importRows(api, 'sample', sample('messages.csv'));
  await runExperiment(api, 'sample');

  const rows = rowsOf(count);
  const [csv, answered] = [Papa.unparse(rows), Papa.unparse(rowsOf(count, { mayRepeat: true }))];
  const xlsx = await writeWorkbook([Object.keys(rows[0]), ...rows.map(Object.values)]).toBuffer();
  const jsonl = rows.map((row) => JSON.stringify(row)).join('\n');
  const steps = {};
  const step = async (name, work) => {
    await costs();
    const result = await work();
    steps[name] = await costs();
    return result;
  };

  await step('Import CSV', () => importRows(api, 'csv', csv));
  await step('Import XLSX', () => importRows(api, 'xlsx', xlsx));
  await step('Import JSONL', () => importRows(api, 'jsonl', jsonl));
  await step('List datasets and rows', () => api('datasets').then(() => api(`datasets/csv/rows?page=${count / 20}`)));
  await step('Search rows', () => api('datasets/csv/rows?search=crash'));
  await step('Estimate', () => api('experiments/estimate', { dataset: 'csv' }));
  await importRows(api, 'answered', answered);
  await step('Experiment, from stored answers', () => runExperiment(api, 'answered'));
  const { id } = await step('Import answers', () => api('experiments/import?dataset=csv', csv));
  await step('Report', () => api(`experiments/${id}/report`));
  await step('Comparison', () => api(`experiments/${id}/comparison?with=${id}`));
  await step('Fit', () => api(`experiments/${id}/threshold`, { precision: 0.95 }));
  await step('Export', () => api(`experiments/${id}/export`));
  await step('Delete the dataset', () => api('datasets/csv', undefined, 'DELETE').then(removed));
  return steps;
}

const results = [];
for (const count of SIZES) results.push(await withServer((server) => measure(server, count)));
const [small, large] = results;

const ms = (value) => `${value.toFixed(0)} ms`;
console.log('| Step | Longest block | Longest write | Processor time | Against a tenth of the rows |');
console.log('| --- | --- | --- | --- | --- |');
for (const [name, { blockMs, writerMs, cpuMs }] of Object.entries(large)) {
  console.log(
    `| ${name} | ${ms(blockMs)} | ${ms(writerMs)} | ${ms(cpuMs)} | ${(cpuMs / small[name].cpuMs).toFixed(1)} |`,
  );
}
console.log(
  `Peak memory: ${results.map((steps) => `${Object.values(steps).at(-1).peakMb.toFixed(0)} MB`).join(', then ')}`,
);
for (const [figure, limit] of Object.entries(LIMITS)) {
  const over = Object.keys(large).filter((name) => large[name][figure] > limit);
  console.log(`${figure} under ${limit}: ${over.length === 0 ? 'met' : `missed by ${over.join(', ')}`}`);
}
