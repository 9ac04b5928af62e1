import type { Table } from '../files/table.js';
import { type ColumnPreviewDto, countValues, type FilePreviewDto } from './dataset.dto.js';

const SAMPLE_ROWS: number = 10;
const MAX_CELL_SHOWN: number = 200;
const MAX_VALUES: number = 255;

export function previewOf({ format, columns, rows }: Table): FilePreviewDto {
  const columnAt = (name: string, index: number): ColumnPreviewDto => {
    const cells: string[] = rows.map((row) => (row.cells[index] ?? '').slice(0, MAX_CELL_SHOWN).trim().toWellFormed());
    return {
      name,
      sample: cells.slice(0, SAMPLE_ROWS),
      values: new Set(cells).size > MAX_VALUES ? null : countValues(cells),
    };
  };
  return { format, rows: rows.length, columns: columns.map(columnAt) };
}
