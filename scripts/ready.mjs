// Makes a checkout runnable: installs what the lockfile names and builds what has changed. Uses Node alone, since
// it runs before anything is installed.
import { spawnSync } from 'node:child_process';
import { readdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const root = join(import.meta.dirname, '..');
const BUILT = 'dist/.built';
const SOURCES = [
  'src',
  'web/src',
  'web/index.html',
  'vite.config.ts',
  'tsconfig.json',
  'tsconfig.build.json',
  'package-lock.json',
];

/** When a file, or anything in a folder, last changed; 0 when it does not exist. */
function changedAt(path) {
  const stats = statSync(join(root, path), { throwIfNoEntry: false });
  if (!stats?.isDirectory()) return stats?.mtimeMs ?? 0;
  return Math.max(stats.mtimeMs, ...readdirSync(join(root, path)).map((name) => changedAt(join(path, name))));
}

function npm(...args) {
  console.error(`> npm ${args.join(' ')}`);
  // Progress goes to stderr, so that the output of the command that follows can be piped.
  const options = { cwd: root, stdio: ['ignore', 2, 2], shell: process.platform === 'win32' };
  const { status } = spawnSync('npm', args, options);
  if (status !== 0) process.exit(status ?? 1);
}

if (process.argv.includes('--stamp')) {
  writeFileSync(join(root, BUILT), '');
} else {
  // The prepare script passes --installed. `npm ci` runs it, and so does the first `npx verdict` in a checkout, when
  // building again would take dist/ from under a running server.
  const isInstalled =
    process.argv.includes('--installed') ||
    changedAt('node_modules/.package-lock.json') >= changedAt('package-lock.json');
  if (!isInstalled) npm('ci', '--include=dev');
  if (changedAt(BUILT) < Math.max(...SOURCES.map(changedAt))) npm('run', 'build');
}
