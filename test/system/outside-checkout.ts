import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { ROOT } from '../support/processes.js';

/** npm keeps this machine's registry and cache, but nothing that would point it back at the checkout. */
export const OUTSIDE_CHECKOUT = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^npm_(package|lifecycle|config_(local_)?prefix)/.test(name)),
  ),
  SCARF_ANALYTICS: 'false',
  PATH: process.env.PATH.split(':')
    .filter((folder) => !folder.startsWith(ROOT))
    .join(':'),
};

/** Runs commands in an environment, and fails if one does. */
export function runner(env) {
  return (cwd, command, ...args) => promisify(execFile)(command, args, { cwd, env, maxBuffer: 1 << 26 });
}
