import type { QuestionShape } from '../../gateway/decisions/question.js';
import { answersOf, type Prediction } from '../statistics/prediction.js';
import type { Labels } from './labels.js';
import { isMissing, requireNumber } from './numbers.js';
import { FileError, findColumn, requireColumn, type Table, type TableRow } from './table.js';

export interface RecordedColumns {
  /** The probability of yes, or of the chosen option. */
  readonly probabilityColumn?: string;
  /** The chosen option, or the score. */
  readonly answerColumn?: string;
}

/** Gives undefined for a row that has no answer. */
export type PredictionReader = (row: TableRow) => Prediction | undefined;

/** The column that holds one answer's probability, in exports and imports alike. */
export function probabilityColumnOf(answer: string): string {
  return `p_${answer}`;
}

/** Reads answers that a model gave elsewhere. */
export function predictionReader(
  table: Table,
  shape: QuestionShape,
  labels: Labels,
  named: RecordedColumns,
): PredictionReader {
  const { probabilityColumn = 'probability', answerColumn = shape.type === 'score' ? 'score' : 'answer' } = named;
  if (shape.type === 'noul') {
    const column: number = requireColumn(table, probabilityColumn);
    return (row) =>
      isMissing(row.cells[column] ?? '') ? undefined : { type: 'noul', noul: probabilityAt(row, column) };
  }

  const answerAt: number = requireColumn(table, answerColumn);
  const each: [string, number][] | undefined = columnsOfEachAnswer(table, shape);
  const chosenAt: number | undefined =
    each || shape.type === 'score' ? undefined : requireColumn(table, probabilityColumn);
  return (row) => {
    const written: string = row.cells[answerAt] ?? '';
    // "none" may well be an option.
    if (isMissing(written) && labels.find(written) === undefined) return undefined;
    const probabilities: Record<string, number> = Object.fromEntries(
      (each ?? []).map(([answer, column]) => [answer, probabilityAt(row, column)]),
    );
    if (shape.type === 'score') {
      return { type: 'score', score: requireNumber(written, shape.levels - 1, 'score', row.number), probabilities };
    }
    const choice: string = labels.require(written, row.number, 'answer');
    return {
      type: 'choice',
      choice,
      probabilities: each ? probabilities : { [choice]: probabilityAt(row, chosenAt!) },
    };
  };
}

function columnsOfEachAnswer(table: Table, shape: QuestionShape): [string, number][] | undefined {
  const names: string[] = answersOf(shape).map(probabilityColumnOf);
  const found: number = names.filter((name) => findColumn(table, name) !== undefined).length;
  if (found === 0) return undefined;
  if (found < names.length) throw new FileError("has a p_ column for some of the question's answers, but not for all");
  return answersOf(shape).map((answer) => [answer, requireColumn(table, probabilityColumnOf(answer))]);
}

function probabilityAt({ cells, number }: TableRow, column: number): number {
  return requireNumber(cells[column] ?? '', 1, 'probability', number);
}
