import { type ReadOptions, readTable } from '../files/read-table.js';
import { countValues } from '../statistics/counts.js';
import type { ColumnPreviewDto, FilePreviewDto } from './dataset.dto.js';

const SAMPLE_ROWS: number = 10;
const MAX_CELL_SHOWN: number = 200;
const MAX_VALUES: number = 255;

export function previewOf({ file, ...options }: ReadOptions & { file: Uint8Array }): FilePreviewDto {
  const { format, hasHeader, columns, rows } = readTable(file, options);
  const columnAt = (name: string, index: number): ColumnPreviewDto => {
    const cells: string[] = rows.map((row) => (row.cells[index] ?? '').slice(0, MAX_CELL_SHOWN).trim().toWellFormed());
    return {
      name: name.slice(0, MAX_CELL_SHOWN).toWellFormed(),
      sample: cells.slice(0, SAMPLE_ROWS),
      values: new Set(cells).size > MAX_VALUES ? null : countValues(cells),
    };
  };
  return { format, header: hasHeader, rows: rows.length, columns: columns.map(columnAt) };
}
