import { defineConfig } from 'vitest/config';
import base from './vitest.config.js';

// Checks that are slow or need another program: Chromium, Gitea, a packed copy of Verdict. `.ci/run` sets them up.
export default defineConfig({
  test: {
    ...base.test,
    include: ['test/system/**/*.test.ts'],
    exclude: [],
    expect: { poll: { timeout: 20_000 } },
    testTimeout: 180_000,
    hookTimeout: 180_000,
  },
});
