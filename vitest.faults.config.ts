import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { defineConfig } from 'vitest/config';
import base from './vitest.config.js';

const cache = process.env.VERDICT_CI_CACHE ?? join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'verdict');

/** Where `.ci/run` has installed it, or else on the PATH. */
function program(folder: string, name: string): string {
  const installed = join(cache, folder, 'bin', name);
  return existsSync(installed) ? installed : name;
}

// Two replicas under load, on a MySQL and a Valkey of their own. `--mode short` is the form that CI runs.
export default defineConfig(({ mode }) => ({
  test: {
    ...base.test,
    include: ['test/faults/**/*.test.ts'],
    exclude: [],
    hookTimeout: (mode === 'short' ? 6 : 20) * 60_000,
    disableConsoleIntercept: true,
    reporters: ['verbose'],
    env: {
      FAULTS_FORM: mode,
      MYSQLD_BIN: process.env.MYSQLD_BIN ?? program('mysql', 'mysqld'),
      VALKEY_BIN: process.env.VALKEY_BIN ?? program('valkey', 'valkey-server'),
    },
  },
}));
