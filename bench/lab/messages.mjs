import { readFileSync } from 'node:fs';
import Papa from 'papaparse';

export const sample = (file) => readFileSync(new URL(`../../examples/lab/${file}`, import.meta.url), 'utf8');

const MESSAGES = Papa.parse(sample('messages.csv'), { header: true, skipEmptyLines: true }).data;

/** The sample messages over and over, with probabilities that seldom tie. Unless they may repeat, each is numbered. */
export function rowsOf(count, { mayRepeat = false } = {}) {
  return Array.from({ length: count }, (_, index) => {
    const { text, label } = MESSAGES[index % MESSAGES.length];
    const probability = (label === 'yes' ? 0.4 : 0) + 0.6 * ((index * Math.SQRT2) % 1);
    return { text: mayRepeat ? text : `${text} (${index})`, label, probability };
  });
}
