import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { defineConfig } from 'vitest/config';

const cache = process.env.VERDICT_CI_CACHE ?? join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'verdict');

/** Where `.ci/run` has installed it, or else on the PATH. */
function program(folder: string, name: string): string {
  const installed = join(cache, folder, 'bin', name);
  return existsSync(installed) ? installed : name;
}

const shared = {
  globals: true,
  // Loading Nest and TypeORM costs more than most files' tests, so a worker keeps them between files.
  isolate: false,
  maxWorkers: 2,
  testTimeout: 30_000,
  hookTimeout: 60_000,
  env: {
    MYSQLD_BIN: process.env.MYSQLD_BIN ?? program('mysql', 'mysqld'),
    VALKEY_BIN: process.env.VALKEY_BIN ?? program('valkey', 'valkey-server'),
    GITEA_BIN: process.env.GITEA_BIN ?? program('gitea', 'gitea'),
    COMPOSE_BIN: process.env.COMPOSE_BIN ?? program('compose', 'docker-compose'),
    NODE24_DIR: process.env.NODE24_DIR ?? join(cache, 'node24'),
  },
};

const inFolder = (name: string) => ({ ...shared, name, include: [`test/${name}/**/*.test.ts`] });

export default defineConfig({
  test: {
    projects: [
      {
        test: { ...shared, name: 'main', include: ['test/**/*.test.ts'], exclude: ['test/{system,faults,outside}/**'] },
      },
      // What is slow or needs another program: Chromium, Gitea, a packed copy of Verdict.
      {
        test: {
          ...inFolder('system'),
          expect: { poll: { timeout: 20_000 } },
          testTimeout: 180_000,
          hookTimeout: 180_000,
        },
      },
      // Servers under load while their parts fail.
      {
        test: { ...inFolder('faults'), testTimeout: 300_000, hookTimeout: 20 * 60_000, disableConsoleIntercept: true },
      },
      // Checks against data that is not part of the project. VERDICT_SHARED_DIR names the folder that holds it.
      { test: { ...inFolder('outside'), testTimeout: 180_000 } },
    ],
  },
});
