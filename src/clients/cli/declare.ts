import { type Command, type CommandOptions, InvalidArgumentError } from 'commander';

/** Gathers the values of an option that may be repeated. */
export const collect = (value: string, before: string[] = []): string[] => [...before, value];

const DEFAULT_LIMIT: number = 50;

export function inTeam(declared: Command): Command {
  return declared.option('-n, --namespace <team>', 'the team', 'default');
}

export function withLimit(declared: Command): Command {
  return declared.option('--limit <count>', 'how many to list', parseCount, DEFAULT_LIMIT);
}

export function parseCount(text: string): number {
  if (!/^[1-9]\d{0,8}$/.test(text)) throw new InvalidArgumentError('It must be a whole number above 0.');
  return Number(text);
}

/** Declares a command that takes `--json`. Its action should import its code, so that `--help` loads none of it. */
export function command(parent: Command, usage: string, description: string, options?: CommandOptions): Command {
  return parent.command(usage, options).description(description).option('--json', 'print the result as JSON');
}
