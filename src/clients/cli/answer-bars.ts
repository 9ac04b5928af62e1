import type { Answer } from '../../gateway/decisions/answer.js';
import type { JsonText } from '../../platform/json/json-text.js';
import { readableText } from '../../platform/json/readable-text.js';
import { table } from './output.js';

const BAR_WIDTH: number = 30;
const MAX_LABEL: number = 40;

type Bar = [label: string, probability: number];

/** An answer's headline, then a bar for each probability, in the question's order. */
export function drawAnswer(json: JsonText, advice?: unknown): string {
  const lines: string = describe(json);
  return typeof advice === 'string' ? `${lines}\n  Note: ${advice}` : lines;
}

function describe(json: JsonText): string {
  const answer: Answer = json.value as Answer;
  const rows: Bar[] = (json.member('probabilities')?.members() ?? []).map(([key, { value }]) => [key, value as number]);
  switch (answer.type) {
    case 'refusal':
      return 'refused: the model gave no answer';
    case 'noul':
      return withBars(answer.noul >= 0.5 ? 'yes' : 'no', [
        ['yes', answer.noul],
        ['no', 1 - answer.noul],
      ]);
    case 'choice':
      return withBars(answer.choice, rows);
    case 'score':
      return withBars(
        `${answer.score.toFixed(2)} on a scale of 0 to ${rows.length - 1}`,
        rows.map(([index, probability]) => [
          `${index} ${levelName(json.member('legend')!.member(index)!)}`,
          probability,
        ]),
      );
  }
}

function levelName(level: JsonText): string {
  const name: string[] = Array.from(readableText(level.member('description') ?? level).replace(/\s+/g, ' '));
  return name.length > MAX_LABEL ? `${name.slice(0, MAX_LABEL - 1).join('')}…` : name.join('');
}

function withBars(headline: string, rows: readonly Bar[]): string {
  const bar = (probability: number): string => '█'.repeat(Math.round(probability * BAR_WIDTH)).padEnd(BAR_WIDTH, '░');
  const percent = (probability: number): string => `${(probability * 100).toFixed(1)}%`.padStart(6);
  return `${headline}\n${table(rows.map(([label, probability]) => ['', label, bar(probability), percent(probability)]))}`;
}
