import { parseQuestion } from '../../gateway/decisions/request-validator.js';
import { JsonText } from '../../platform/json/json-text.js';
import { datasetRowsIn, type RowColumns } from '../files/dataset-rows.js';
import { type LabelMapping, LabelReader } from '../files/label-reader.js';
import type { Labels } from '../files/labels.js';
import { type ReadOptions, readTable } from '../files/read-table.js';
import type { FileTable } from '../files/table.js';
import { inPages } from '../pages.js';
import { countValues } from '../statistics/counts.js';
import { pack, type Packed, unpack } from '../threads/packed.js';
import type { ImportedDto } from './dataset.dto.js';
import { type LabelKind, labelsOf } from './label-kind.js';
import { type RowContent, type RowLabel, UNLABELLED } from './row.js';

interface RowFile extends ReadOptions, RowColumns, LabelMapping {
  readonly file: Uint8Array;
  readonly question: string;
  readonly labelKind: LabelKind | undefined;
  /** The rows that the dataset has. */
  readonly stored: Packed<RowLabel>[];
}

/** A file's rows in batches, and what adding them comes to. */
export function rowsToImport(input: RowFile): { batches: Packed<RowContent>[]; summary: Omit<ImportedDto, 'rows'> } {
  const labels: Labels = labelsOf(input.labelKind, parseQuestion(JsonText.parse(input.question)));
  const reader: LabelReader = new LabelReader(labels, input);
  const table: FileTable = readTable(input.file, input);
  const rows: RowContent[] = datasetRowsIn(table, input, reader);
  const labelled: RowContent[] = rows.filter(({ label }) => label !== UNLABELLED);
  return {
    batches: [...inPages(rows, ({ text, state }) => text.length + (state?.length ?? 0))].map(pack),
    summary: {
      format: table.format,
      added: rows.length,
      unlabelled: rows.length - labelled.length,
      ...repeatsAmong(labelled, input.stored.flatMap(unpack)),
      labels: countValues(labelled.map(({ label }) => label)),
    },
  };
}

function repeatsAmong(
  added: readonly RowContent[],
  stored: readonly RowLabel[],
): Pick<ImportedDto, 'repeats' | 'conflicts'> {
  const firstLabels: Map<number | null, string> = new Map();
  for (const { fingerprint, label } of stored) {
    if (label !== UNLABELLED && !firstLabels.has(fingerprint)) firstLabels.set(fingerprint, label);
  }
  let [repeats, conflicts] = [0, 0];
  for (const { fingerprint, label } of added) {
    if (firstLabels.has(fingerprint)) repeats++;
    else firstLabels.set(fingerprint, label);
    if (firstLabels.get(fingerprint) !== label) conflicts++;
  }
  return { repeats, conflicts };
}
