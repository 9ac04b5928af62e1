import { hash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../support/processes.js';

/** Holds a folder for each release, written by `npm run release:fixture` and never again once it is out. */
export const RELEASES = import.meta.dirname;

const MIGRATIONS = join(ROOT, 'src/platform/database/migrations');

/** The list of migrations and their shared helper grow with each release. */
export function migrationDigests() {
  const names = readdirSync(MIGRATIONS).filter((name) => !['index.ts', 'schema.ts'].includes(name));
  const digestOf = (name) => hash('sha256', readFileSync(join(MIGRATIONS, name), 'utf8').replaceAll('\r\n', '\n'));
  return Object.fromEntries(names.map((name) => [name, digestOf(name)]));
}
