import { confirm, input, password } from '@inquirer/prompts';
import { CommandError, usageError } from './exit.js';
import { readText, STDIN } from './input.js';

let pipedLines: string[] | undefined;

/** Asks on a terminal. With no terminal, each answer is the next line of the standard input. */
export async function ask(message: string, options: { fallback?: string; isSecret?: boolean } = {}): Promise<string> {
  const { fallback, isSecret } = options;
  const typed: string = process.stdin.isTTY
    ? await interruptible((isSecret ? password : input)({ message, default: fallback }, { output: process.stderr }))
    : await nextLine();
  const answer: string | undefined = (isSecret ? typed : typed.trim()) || fallback;
  if (answer === undefined) throw usageError(`No answer was given to: ${message}`);
  return answer;
}

export async function agree(message: string): Promise<boolean> {
  if (process.stdin.isTTY) return interruptible(confirm({ message, default: false }, { output: process.stderr }));
  return /^y(es)?$/i.test((await nextLine()).trim());
}

async function nextLine(): Promise<string> {
  pipedLines ??= (await readText(STDIN)).split(/\r?\n/);
  return pipedLines.shift() ?? '';
}

function interruptible<Answer>(prompt: Promise<Answer>): Promise<Answer> {
  return prompt.catch(() => Promise.reject(new CommandError(130, 'Cancelled')));
}
