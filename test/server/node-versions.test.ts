import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import semver from 'semver';
import { ROOT } from '../support/processes.js';

const read = (file) => readFileSync(join(ROOT, file), 'utf8');
const { '': verdict, ...packages } = JSON.parse(read('package-lock.json')).packages;

it.each([
  ['To run', false],
  ['To develop', true],
])("the docs name each package that declares a later Node than Verdict's own: %s", (heading, isDev) => {
  const oldest = semver.minVersion(verdict.engines.node);
  const later = Object.entries(packages)
    .filter(([, { engines, dev = false }]) => dev === isDev && !semver.satisfies(oldest, engines?.node ?? '*'))
    .map(([path]) => path.split('node_modules/').at(-1));
  const row = read('docs/package.md')
    .split('\n')
    .find((line) => line.startsWith(`| ${heading} `));
  expect(new Set([...row.matchAll(/`(.+?)`/g)].map(([, name]) => name))).toEqual(new Set(later));
});
