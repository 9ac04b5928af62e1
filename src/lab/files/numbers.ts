import { FileError, quoted } from './table.js';

const NUMBER: RegExp = /^([+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?)\s*(%?)$/i;
const MISSING: RegExp = /^(|na|n\/a|nan|null|none|-)$/i;
/** What a spreadsheet writes for a formula that failed, in any of its languages: `#DIV/0!`, `#WERT!`, `Err:502`. */
const FORMULA_ERROR: RegExp = /^(#[¡¿]?[\p{Lu}\d/_.]{2,20}[!?]|#N\/[AD]|#NV|Err:\d{3})$/u;

/** The lab reads no number above 9, so a comma is always a decimal one. */
export function numberIn(cell: string): number | undefined {
  const [, digits, percent] = NUMBER.exec(cell.normalize('NFKC').trim().replace(',', '.')) ?? [];
  if (digits === undefined) return undefined;
  // Dividing by 100 would leave 57% just short of 0.57.
  return percent ? Number((Number(digits) / 100).toPrecision(15)) : Number(digits);
}

export function isMissing(cell: string): boolean {
  return MISSING.test(cell.trim()) || isFormulaError(cell);
}

export function isFormulaError(cell: string): boolean {
  return FORMULA_ERROR.test(cell.trim());
}

export function requireNumber(cell: string, max: number, what: string, row: number): number {
  const value: number | undefined = numberIn(cell);
  if (value !== undefined && value >= 0 && value <= max) return value;
  throw new FileError(`the ${what} ${quoted(cell)} must be a number from 0 to ${max}`, row);
}
