import { stringifyJson } from '../../platform/json/json-text.js';

export interface OutputOptions {
  readonly json?: boolean;
}

/** Names and messages come from other people, whose control characters must not drive this terminal. */
function printable(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]/gu, '\uFFFD');
}

/** The start of a text, short enough for the last column of a table. */
export function oneLine(text: string): string {
  return text.replace(/\s+/g, ' ').replace(/^(.{79}).{2,}$/u, '$1…');
}

export function counted(count: number, one: string, many: string): string {
  return `${count} ${count === 1 ? one : many}`;
}

export function print(text: string = ''): void {
  process.stdout.write(`${printable(text)}\n`);
}

export function warn(text: string): void {
  process.stderr.write(`${printable(text)}\n`);
}

/** Prints a command's result: one line of JSON for a program, or `describe()` for a person. */
export function report({ json }: OutputOptions, result: unknown, describe: () => string): void {
  if (json) process.stdout.write(`${stringifyJson(result)}\n`);
  else print(describe());
}

export function table(rows: readonly (readonly string[])[]): string {
  const widths: number[] = [];
  for (const row of rows) row.forEach((cell, column) => (widths[column] = Math.max(widths[column] ?? 0, cell.length)));
  return rows
    .map((row) =>
      row
        .map((cell, column) => cell.padEnd(widths[column]!))
        .join('  ')
        .trimEnd(),
    )
    .join('\n');
}
