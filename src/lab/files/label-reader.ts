import { ApiError } from '../../platform/errors/api-error.js';
import { UNLABELLED } from '../datasets/row.js';
import { NO, YES } from '../statistics/prediction.js';
import type { Labels } from './labels.js';
import { isFormulaError, numberIn } from './numbers.js';
import { FileError, folded, listed, quoted, type TableRow } from './table.js';

const MAX_UNKNOWN_LISTED: number = 255;

/** What a file's labels mean, where they are not spelled as the question's answers. */
export interface LabelMapping {
  /** From the file's word to an answer, or to an empty text for no label. */
  readonly labelMap?: Readonly<Record<string, string>>;
  /** The label that means yes. Every other then means no. */
  readonly yesLabel?: string;
}

/** Reads the labels of a file, and the answers that were recorded in it. */
export class LabelReader {
  private readonly mapped: Map<string, string> = new Map();
  private readonly yesLabel: string | undefined;

  constructor(
    private readonly labels: Labels,
    { labelMap = {}, yesLabel }: LabelMapping = {},
  ) {
    if (yesLabel !== undefined && labels.values.join() !== [YES, NO].join()) {
      throw badMapping(
        `A label that means yes is of no use here: each must be ${labels.expectation}. Map them instead`,
      );
    }
    this.yesLabel = yesLabel;
    for (const [written, meant] of Object.entries(labelMap)) {
      const answer: string | undefined = meant === '' ? UNLABELLED : labels.find(meant);
      if (answer === undefined) {
        throw badMapping(
          `The label ${quoted(written)} is mapped to ${quoted(meant)}, which must be ${labels.expectation}`,
        );
      }
      this.mapped.set(keyOf(written), answer);
    }
  }

  /** Undefined for a label that is unknown. */
  find(written: string): string | undefined {
    if (written.trim() === '') return UNLABELLED;
    const mapped: string | undefined = this.mapped.get(keyOf(written));
    if (mapped !== undefined) return mapped;
    if (isFormulaError(written)) return this.labels.find(written) ?? UNLABELLED;
    if (this.yesLabel !== undefined) return keyOf(written) === keyOf(this.yesLabel) ? YES : NO;
    return this.labels.find(written);
  }

  /** Each row's label. A refusal names all that are unknown, so that they can be mapped at one go. */
  column(rows: readonly TableRow[], column: number, what: string = 'label'): string[] {
    const written: string[] = rows.map(({ cells }) => (cells[column] ?? '').trim());
    const meanings: Map<string, string | undefined> = new Map(
      [...new Set(written)].map((each) => [each, this.find(each)]),
    );
    const unknown: string[] = [...meanings.keys()].filter((each) => meanings.get(each) === undefined);
    if (unknown.length > 0) throw this.unknown(what, unknown, rows[written.indexOf(unknown[0]!)]!.number);
    if (this.yesLabel !== undefined && ![...meanings.values()].includes(YES)) {
      throw new FileError(`has no row with the label ${quoted(this.yesLabel)}`);
    }
    return written.map((each) => meanings.get(each)!);
  }

  private unknown(what: string, unknown: readonly string[], row: number): FileError {
    const [first, ...others] = unknown;
    const alsoUnknown: string = others.length === 0 ? '' : `, like ${listed(others)}`;
    return new FileError(
      `the ${what} ${quoted(first!)} is unknown${alsoUnknown}. It must be ${this.labels.expectation}`,
      row,
      {
        unknownLabels: unknown.slice(0, MAX_UNKNOWN_LISTED).map((each) => each.slice(0, 200).toWellFormed()),
      },
    );
  }
}

/** A spreadsheet may have turned the class number 1 into 1.0. */
function keyOf(written: string): string {
  return String(numberIn(written) ?? folded(written));
}

function badMapping(message: string): ApiError {
  return new ApiError(422, 'invalid_label_map', message);
}
