// The lab's sample: 200 made-up support messages, model-labelled.
import { readFileSync } from 'node:fs';
import Papa from 'papaparse';

const file = readFileSync(new URL('../lab/messages.csv', import.meta.url), 'utf8');
export const MESSAGES = Papa.parse(file, { header: true, skipEmptyLines: true }).data;
