import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { lab } from '../lab/fixtures.js';
import { succeeded } from '../support/client.js';
import { runCli } from '../support/processes.js';
import { useVerdict } from '../support/verdict.js';
import { pathOf, questionOf } from './labelled-data.js';

// The digests are what lab-reference.py printed with scikit-learn 1.9.1. They stand in for the figures, which a hosted
// model's terms may forbid publishing. Each covers all the figures at once, since one alone could be guessed.
const SETS = [
  {
    set: 'jev-sms-spam',
    columns: { probabilityColumn: 'jev_p_yes' },
    flags: ['--probability-column', 'jev_p_yes'],
    digest: 'd2cf28faea67c703797aa3f89546b381a32728813afd1ac345d5f7e3715fabfc',
  },
  {
    set: 'jev-banking77',
    columns: { probabilityColumn: 'jev_p_choice', answerColumn: 'jev_choice' },
    flags: ['--probability-column', 'jev_p_choice', '--answer-column', 'jev_choice'],
    digest: '1ccbc6b39d893a6c48f4fd17e9428e230caa8a70d6f272eedffd546ff4148c04',
  },
];

function digestOf({ accuracy, accuracyInterval, perAnswer, confusion, brier, calibrationError, reliability }) {
  const figures = [
    [accuracy, accuracyInterval.low, accuracyInterval.high],
    ['precision', 'recall'].map((field) => perAnswer.map((answer) => answer[field])),
    confusion.counts,
    [brier, calibrationError],
    ['rows', 'stated', 'observed'].map((field) => reliability.map((bin) => bin[field])),
  ].flat(2);
  const text = figures.map((value) => value?.toFixed(9) ?? 'none').join(' ');
  return createHash('sha256').update(text).digest('hex');
}

const verdict = useVerdict();

it.each(SETS)('reports on $set what scikit-learn does, to nine decimals', async ({ set, columns, flags, digest }) => {
  const file = pathOf(`${set}.jsonl`);
  const { owner, base, path, get } = await lab(verdict, { decision: { question: questionOf(set) } });
  await succeeded(owner.post(`${path}/rows`, readFileSync(file)));
  const query = new URLSearchParams({ dataset: 'labels', ...columns }).toString();
  const { id } = await succeeded(owner.post(`${base}/experiments/import?${query}`, readFileSync(file)));
  const report = await get(`${base}/experiments/${id}/report`);
  expect(digestOf(report)).toBe(digest);

  const { accuracy, brier, calibrationError } = report;
  const { stdout } = await runCli(['tune', file, ...flags, '--json']);
  expect(JSON.parse(stdout)).toMatchObject({ rows: 300, accuracy, brier, calibrationError });
});
