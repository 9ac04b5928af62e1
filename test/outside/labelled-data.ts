import { readFileSync } from 'node:fs';
import { join } from 'node:path';

const shared = process.env.VERDICT_SHARED_DIR;
if (shared === undefined) throw new Error('Set VERDICT_SHARED_DIR to the folder that holds data/labelled');

export const pathOf = (file) => join(shared, 'data', 'labelled', file);
export const definitions = JSON.parse(readFileSync(pathOf('questions.json'), 'utf8'));

export function rowsOf(set, split) {
  const lines = readFileSync(pathOf(`${set}.jsonl`), 'utf8')
    .trim()
    .split('\n');
  return lines.map((line) => JSON.parse(line)).filter((row) => row.split === split);
}

export function questionOf(set) {
  const { type, question, options } = definitions[set];
  return { type: type === 'yes_no' ? 'noul' : type, instructions: question, criteria: options };
}
