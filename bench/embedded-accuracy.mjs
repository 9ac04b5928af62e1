// Measures the embedded model on public labelled sets, and prints the table in docs/embedded-model.md.
// After a build: VERDICT_SHARED_DIR=… node bench/embedded-accuracy.mjs [set…]
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { EmbeddedModel } from '../dist/gateway/decisions/embedded/embedded-model.js';
import { parseDecisionRequest } from '../dist/gateway/decisions/request-validator.js';
import { JsonText } from '../dist/platform/json/json-text.js';

const RUNS = [
  { set: 'support-intent', examples: [0, 3, 10, 50] },
  { set: 'comment-spam', examples: [3, 10, 50] },
  { set: 'sms-spam', examples: [10, 50] },
  { set: 'assistant-domain', examples: [0, 10] },
  { set: 'sentiment', examples: [0, 50] },
  { set: 'banking77', examples: [0, 10], test: 'jev-banking77', train: 'banking77-train' },
];

const sharedDir = process.env.VERDICT_SHARED_DIR;
if (!sharedDir) throw new Error('Set VERDICT_SHARED_DIR to the folder that holds data/labelled');
const read = (file) => readFileSync(join(sharedDir, 'data/labelled', file), 'utf8');
const definitions = JSON.parse(read('questions.json'));

function rowsOf(file, split) {
  const lines = read(`${file}.jsonl`).trim().split('\n');
  return lines.map((line) => JSON.parse(line)).filter((row) => row.split === split);
}

/** The question, with the first `count` training rows of each answer as its examples. */
function questionFor({ type, question, options, levels }, train, count) {
  const criteria = Object.entries(options ?? levels).map(([label, description]) => {
    const texts = train.filter((row) => String(row.label) === label).map((row) => row.text);
    return [label, { description, examples: texts.slice(0, count) }];
  });
  return {
    type: type === 'yes_no' ? 'noul' : type,
    instructions: question,
    criteria: levels ? criteria.map(([, level]) => level) : Object.fromEntries(criteria),
  };
}

/** A refusal has no label, and so counts as wrong. */
function labelOf(answer) {
  if (answer.type === 'noul') return answer.noul >= 0.5;
  return answer.type === 'score' ? Math.round(answer.score) : answer.choice;
}

const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
const percent = (share) => `${(100 * share).toFixed(1)}%`;

function correlation(xs, ys) {
  const covariance = (a, b) => mean(a.map((value, index) => value * b[index])) - mean(a) * mean(b);
  return covariance(xs, ys) / Math.sqrt(covariance(xs, xs) * covariance(ys, ys));
}

/** Each run has a model of its own, so that its first call finds nothing cached. */
async function ask(question, rows) {
  const model = new EmbeddedModel();
  const results = [];
  for (const { text, label } of rows) {
    const request = parseDecisionRequest(JsonText.of(text), JsonText.of({ question }));
    const start = performance.now();
    const { answers } = await model.answer(request, new AbortController().signal);
    results.push({ label, answer: answers.get('question'), ms: performance.now() - start });
  }
  await model.onApplicationShutdown();
  return results;
}

function summarise(results) {
  const share = (test) => mean(results.map((result) => Number(test(result))));
  const labels = new Set(results.map(({ label }) => label));
  const scored = results.filter(({ answer }) => answer.type === 'score');
  const r = correlation(
    scored.map(({ answer }) => answer.score),
    scored.map(({ label }) => label),
  );
  const [first, ...later] = results.map(({ ms }) => ms);
  return [
    results.length,
    percent(Math.max(...[...labels].map((each) => share(({ label }) => label === each)))),
    percent(share(({ answer, label }) => labelOf(answer) === label)) + (scored.length ? `, r = ${r.toFixed(2)}` : ''),
    results.filter(({ answer }) => answer.type === 'refusal').length,
    `${(first / 1000).toFixed(1)} s`,
    `${later.sort((a, b) => a - b)[later.length >> 1].toFixed(0)} ms`,
  ];
}

const printRow = (cells) => console.log(`| ${cells.join(' | ')} |`);
const COLUMNS = ['Set', 'Examples an answer', 'Rows', 'Majority', 'Accuracy', 'Refused', 'First call', 'Later calls'];
printRow(COLUMNS);
printRow(COLUMNS.map(() => '---'));

const wanted = process.argv.slice(2);
for (const { set, examples, test = set, train = set } of RUNS) {
  if (wanted.length > 0 && !wanted.includes(set)) continue;
  for (const count of examples) {
    const question = questionFor(definitions[test], rowsOf(train, 'train'), count);
    printRow([set, count, ...summarise(await ask(question, rowsOf(test, 'test')))]);
  }
}
