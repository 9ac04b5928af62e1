import type { QuestionShape } from '../../gateway/decisions/question.js';
import { UNLABELLED } from '../datasets/row.js';
import { answersOf, type Prediction } from '../statistics/prediction.js';
import type { LabelReader } from './label-reader.js';
import { isMissing, requireNumber } from './numbers.js';
import { FileError, findColumn, requireColumn, type FileTable, type TableRow } from './table.js';

const EACH_ANSWER_PREFIX: string = 'p_';

export interface RecordedColumns {
  /** The probability of yes, or of the chosen option. */
  readonly probabilityColumn?: string;
  /** The chosen option, or the score. */
  readonly answerColumn?: string;
}

type AnswerColumn = readonly [answer: string, column: number];

/** The column that holds one answer's probability, in exports and imports alike. */
export function probabilityColumnOf(answer: string): string {
  return EACH_ANSWER_PREFIX + answer;
}

/** The answers that a model gave elsewhere, one for each of the table's rows. Undefined where a row has none. */
export function predictionsIn(
  table: FileTable,
  shape: QuestionShape,
  reader: LabelReader,
  named: RecordedColumns,
): (Prediction | undefined)[] {
  const { probabilityColumn = 'probability', answerColumn = shape.type === 'score' ? 'score' : 'answer' } = named;
  if (shape.type === 'noul') {
    const column: number = requireColumn(table, probabilityColumn);
    return table.rows.map((row) =>
      lacks(row, column) ? undefined : { type: 'noul', noul: probabilityAt(row, column) },
    );
  }

  const answerAt: number = requireColumn(table, answerColumn);
  const each: AnswerColumn[] | undefined = columnsOfEachAnswer(table, shape, reader);
  if (shape.type === 'score') {
    return table.rows.map((row) => {
      const probabilities: Record<string, number> | undefined = lacks(row, answerAt)
        ? undefined
        : probabilitiesAt(row, each ?? []);
      return (
        probabilities && {
          type: 'score',
          score: requireNumber(row.cells[answerAt]!, shape.levels - 1, 'score', row.number),
          probabilities,
        }
      );
    });
  }

  const chosenAt: number | undefined = each ? undefined : requireColumn(table, probabilityColumn);
  const choices: Map<TableRow, string> = choicesIn(table, answerAt, reader);
  return table.rows.map((row) => {
    const choice: string = choices.get(row) ?? UNLABELLED;
    const probabilities: Record<string, number> | undefined =
      choice === UNLABELLED ? undefined : probabilitiesAt(row, each ?? [[choice, chosenAt!]]);
    return probabilities && { type: 'choice', choice, probabilities };
  });
}

function choicesIn({ rows }: FileTable, column: number, reader: LabelReader): Map<TableRow, string> {
  // "none" may well be an option.
  const answered: TableRow[] = rows.filter((row) => !lacks(row, column) || reader.find(row.cells[column] ?? ''));
  return new Map(reader.column(answered, column, 'answer').map((choice, index) => [answered[index]!, choice]));
}

function columnsOfEachAnswer(table: FileTable, shape: QuestionShape, reader: LabelReader): AnswerColumn[] | undefined {
  const meant: (string | undefined)[] = table.columns.map((name) =>
    name.toLowerCase().startsWith(EACH_ANSWER_PREFIX) ? reader.find(name.slice(EACH_ANSWER_PREFIX.length)) : undefined,
  );
  const columns: AnswerColumn[] = answersOf(shape)
    .map((answer): AnswerColumn => [
      answer,
      meant.includes(answer) ? meant.indexOf(answer) : (findColumn(table, probabilityColumnOf(answer)) ?? -1),
    ])
    .filter(([, column]) => column >= 0);
  if (columns.length === 0) return undefined;
  if (columns.length === answersOf(shape).length) return columns;
  throw new FileError("has a p_ column for some of the question's answers, but not for all");
}

/** Undefined if any of them is missing. */
function probabilitiesAt(row: TableRow, columns: readonly AnswerColumn[]): Record<string, number> | undefined {
  if (columns.some(([, column]) => lacks(row, column))) return undefined;
  return Object.fromEntries(columns.map(([answer, column]) => [answer, probabilityAt(row, column)]));
}

function lacks({ cells }: TableRow, column: number): boolean {
  return isMissing(cells[column] ?? '');
}

function probabilityAt({ cells, number }: TableRow, column: number): number {
  return requireNumber(cells[column] ?? '', 1, 'probability', number);
}
