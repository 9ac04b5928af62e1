// Takes 10,000 and 100,000 rows through the lab, and prints the ratios in docs/lab-reference.md.
// After a build: node bench/lab.mjs
import { execFileSync } from 'node:child_process';
import { cpSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import Papa from 'papaparse';
import { parseAllDocuments } from 'yaml';

const SIZES = [10_000, 100_000];
const PASSWORD = 'only for this benchmark';
const LAB = '/api/v1/namespaces/default';

const sample = (file) => readFileSync(new URL(`../examples/lab/${file}`, import.meta.url), 'utf8');
const MESSAGES = Papa.parse(sample('messages.csv'), { header: true, skipEmptyLines: true }).data;

/** The sample messages over and over, with probabilities that seldom tie. */
function rowsOf(count) {
  return Array.from({ length: count }, (_, index) => {
    const { text, label } = MESSAGES[index % MESSAGES.length];
    return { text, label, probability: (label === 'yes' ? 0.4 : 0) + 0.6 * ((index * Math.SQRT2) % 1) };
  });
}

async function withServer(folder, work) {
  const { createServer } = await import('../dist/server/create-server.js');
  const env = { VERDICT_DATA_DIR: folder, VERDICT_ADMIN_PASSWORD: PASSWORD };
  const app = await createServer({ env }, { write: () => {} });
  await app.listen(0, '127.0.0.1');
  const url = await app.getUrl();
  const headers = { 'content-type': 'application/json' };
  const send = async (path, body) => {
    const request = body && { method: 'POST', body: typeof body === 'string' ? body : JSON.stringify(body) };
    const response = await fetch(url + path, { headers, ...request });
    if (!response.ok) throw new Error(`${path}: ${await response.text()}`);
    return response.headers.get('content-type').startsWith('application/json') ? response.json() : response.text();
  };
  const { access_token: token } = await send('/api/auth/login', { user_name: 'admin', password: PASSWORD });
  headers.authorization = `Bearer ${token}`;
  try {
    return await work((path, body) => send(`${LAB}/${path}`, body));
  } finally {
    await app.close();
  }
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
  return experiment.id;
}

/** Stores the model's answers once, so that the measured runs time the lab and not the model. */
async function prepare(api) {
  await api('decisions', parseAllDocuments(sample('setup.yaml'))[0].toJS());
  await importRows(api, 'sample', sample('messages.csv'));
  return runExperiment(api, 'sample');
}

async function measure(api, count) {
  const rssBefore = process.memoryUsage.rss();
  const csv = Papa.unparse(rowsOf(count));
  const jsonl = rowsOf(count)
    .map((row) => JSON.stringify(row))
    .join('\n');
  const costs = {};
  const timed = async (name, work) => {
    const start = process.cpuUsage();
    const result = await work();
    const { user, system } = process.cpuUsage(start);
    costs[name] = (user + system) / 1000;
    return result;
  };

  await timed('Import CSV', () => importRows(api, 'csv', csv));
  await timed('Import JSONL', () => importRows(api, 'jsonl', jsonl));
  await timed('Estimate', () => api('experiments/estimate', { dataset: 'csv' }));
  const asked = await timed('Experiment, from stored answers', () => runExperiment(api, 'csv'));
  const { id } = await timed('Import probabilities', () => api('experiments/import?dataset=csv', csv));
  await timed('Report', () => api(`experiments/${id}/report`));
  await timed('Comparison', () => api(`experiments/${id}/comparison?with=${asked}`));
  await timed('Threshold', () => api(`experiments/${id}/threshold`, { precision: 0.95 }));
  await timed('Export', () => api(`experiments/${id}/export`));
  return { costs, megabytes: (process.resourceUsage().maxRSS * 1024 - rssBefore) / 1e6 };
}

/** Each size has a process of its own, since a peak of memory cannot be reset. */
function inChild(folder, count) {
  const args = [import.meta.filename, folder, String(count)];
  return JSON.parse(execFileSync(process.execPath, args, { encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'] }));
}

function compare(scratch) {
  const prepared = join(scratch, 'prepared');
  inChild(prepared, 0);
  const [small, large] = SIZES.map((count) => {
    cpSync(prepared, join(scratch, String(count)), { recursive: true });
    return inChild(join(scratch, String(count)), count);
  });
  const printRow = (name, few, many, unit) =>
    console.log(`| ${name} | ${few.toFixed(0)} ${unit} | ${many.toFixed(0)} ${unit} | ${(many / few).toFixed(1)} |`);
  console.log(`| Step | ${SIZES.map((count) => `${count.toLocaleString('en')} rows`).join(' | ')} | Ratio |`);
  console.log('| --- | --- | --- | --- |');
  for (const [name, ms] of Object.entries(small.costs)) printRow(name, ms, large.costs[name], 'ms');
  printRow('Peak memory, above that at the start', small.megabytes, large.megabytes, 'MB');
}

const [folder, count] = process.argv.slice(2);
if (folder === undefined) {
  const scratch = mkdtempSync(join(tmpdir(), 'verdict-bench-'));
  process.once('exit', () => rmSync(scratch, { recursive: true, force: true }));
  compare(scratch);
} else {
  const result = await withServer(folder, (api) => (count === '0' ? prepare(api) : measure(api, Number(count))));
  console.log(JSON.stringify(result));
}
