import { move, transferableSymbol, valueSymbol } from 'piscina';
import { ApiError } from '../../platform/errors/api-error.js';
import { copyLog } from '../bulk/copy-log.js';
import { previewOf } from '../datasets/file-preview.js';
import { rowsToImport } from '../datasets/rows-to-import.js';
import { recordedResults } from '../experiments/recorded-results.js';
import { comparisonOf, figuresOf } from '../reports/figures.js';
import { checkOf, curveFor, fitOf } from '../thresholds/fitting.js';
import { buffersIn } from './packed.js';

// What the lab's threads load. Nothing that it imports may load Nest or TypeORM, which take a second.

const TASKS = {
  checkOf,
  previewOf,
  rowsToImport,
  recordedResults,
  figuresOf,
  comparisonOf,
  curveFor,
  fitOf,
  copyLog,
} as const;

export type LabTasks = typeof TASKS;

export interface LabTask {
  readonly name: keyof LabTasks;
  readonly input: unknown;
}

/** An error loses its class and its fields on the way between threads. */
export type LabTaskEnd =
  { readonly output: unknown } | { readonly refusal: Pick<ApiError, 'status' | 'code' | 'message' | 'details'> };

export default function runTask({ name, input }: LabTask): unknown {
  try {
    const end: LabTaskEnd = { output: TASKS[name](input as never) };
    return move({ [transferableSymbol]: buffersIn(end), [valueSymbol]: end });
  } catch (error: unknown) {
    if (!(error instanceof ApiError)) throw error;
    const { status, code, message, details } = error;
    return { refusal: { status, code, message, details } } satisfies LabTaskEnd;
  }
}
