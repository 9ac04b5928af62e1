import { type CommandError, usageError } from './exit.js';

/** How `eval` and `tune` are told to read a file. */
export interface FileOptions {
  readonly textColumn?: string;
  readonly labelColumn: string;
  readonly yesLabel?: string;
  readonly mapLabel?: readonly string[];
  readonly header?: boolean;
  readonly encoding?: string;
}

export function labelMapOf({ mapLabel = [] }: FileOptions): Record<string, string> {
  const entryOf = (pair: string): [string, string] => {
    const at: number = pair.lastIndexOf('=');
    if (at < 1) throw usageError('--map-label must be a label and its answer, such as spam=yes');
    return [pair.slice(0, at), pair.slice(at + 1)];
  };
  return Object.fromEntries(mapLabel.map(entryOf));
}

export function badFile(message: string, details: object = {}): CommandError {
  return usageError(
    'unknownLabels' in details ? `${message}. For other labels, give --yes-label or --map-label` : message,
  );
}
