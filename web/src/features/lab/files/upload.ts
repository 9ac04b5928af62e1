import { parseQuestion } from '../../../../../src/gateway/decisions/request-validator';
import { Labels } from '../../../../../src/lab/files/labels';
import { isFormulaError } from '../../../../../src/lab/files/numbers';
import { JsonText } from '../../../../../src/platform/json/json-text';
import type { Schemas } from '../../../api/client';
import { ApiFailure } from '../../../api/failure';

export type FilePreview = Schemas['FilePreviewDto'];
export type FileColumn = Schemas['ColumnPreviewDto'];

/** A file, and how to read it. */
export interface Upload {
  file: File | null;
  encoding: string;
  /** Undefined until the file has been read. */
  preview: FilePreview | undefined;
  textColumn: string;
  /** The column of labels, or of recorded answers. Empty if the file has none. */
  labelColumn: string;
  /** What the words in that column mean, where they are no answers. An empty text means none. */
  meanings: Record<string, string>;
}

export const NO_UPLOAD: Upload = {
  file: null,
  encoding: 'utf-8',
  preview: undefined,
  textColumn: '',
  labelColumn: '',
  meanings: {},
};

interface RawBody {
  readonly body: string;
  readonly bodySerializer: () => File | null;
  readonly headers: Record<string, string>;
}

export function asBody(file: File | null): RawBody {
  return { body: '', bodySerializer: () => file, headers: { 'content-type': 'application/octet-stream' } };
}

export function columnNamed({ columns }: FilePreview, wanted: string): FileColumn | undefined {
  return columns.find(({ name }) => name === wanted) ?? columns.find(({ name }) => name.toLowerCase() === wanted);
}

/** The column named so, or else the one with the longest cells that are not JSON. */
export function guessTextColumn(preview: FilePreview): string {
  const length = ({ sample }: FileColumn): number => (/^[[{]/.test(sample[0] ?? '') ? 0 : sample.join('').length);
  const [longest] = preview.columns.toSorted((one, other) => length(other) - length(one));
  return (columnNamed(preview, 'text') ?? longest)?.name ?? '';
}

/** The column named so, or else the one in which most cells are answers, or else the one with the fewest values. */
export function guessLabelColumn(preview: FilePreview, question: Schemas['QuestionDto']): string {
  const labels: Labels = labelsOf(question);
  const answers = ({ values }: FileColumn): number =>
    values!.reduce((sum, { value, rows }) => sum + (labels.find(value) === undefined ? 0 : rows), 0);
  const [likeliest] = preview.columns
    .filter(({ name, values, sample }) => name !== guessTextColumn(preview) && values && !/^[[{]/.test(sample[0] ?? ''))
    .filter((column) => column.values!.length > 1 || answers(column) > 0)
    .toSorted((one, other) => answers(other) - answers(one) || one.values!.length - other.values!.length);
  return (columnNamed(preview, 'label') ?? likeliest)?.name ?? '';
}

/** The words in the column of labels that are none of the question's answers. */
export function unknownLabelsIn({ preview, labelColumn }: Upload, question: Schemas['QuestionDto']): string[] {
  const labels: Labels = labelsOf(question);
  return ((preview && labelColumn && columnNamed(preview, labelColumn)?.values) || [])
    .map(({ value }) => value)
    .filter((value) => value !== '' && !isFormulaError(value) && labels.find(value) === undefined);
}

/** What both kinds of import are told of a file. */
export function fileQueryOf(
  upload: Upload,
  question: Schemas['QuestionDto'],
): { encoding: string; header: boolean; textColumn: string; labelMap: string } {
  const { file, preview, encoding, textColumn, meanings } = upload;
  if (file === null || preview === undefined) throw ApiFailure.at(['file'], 'must be a file that can be read');
  const unknown: string[] = unknownLabelsIn(upload, question);
  if (!unknown.every((word) => Object.hasOwn(meanings, word)))
    throw ApiFailure.at(['meanings'], 'must be given for each word');
  const labelMap: string = JSON.stringify(Object.fromEntries(unknown.map((word) => [word, meanings[word]])));
  return { encoding, header: preview.header, textColumn, labelMap };
}

/** A fault in the file shows at the file's input. */
export function atFileInput(error: unknown): never {
  throw error instanceof ApiFailure && error.code === 'invalid_file' ? ApiFailure.at(['file'], error.message) : error;
}

function labelsOf(question: Schemas['QuestionDto']): Labels {
  return Labels.of(parseQuestion(JsonText.of(question)));
}
