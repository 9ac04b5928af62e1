import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    exclude: ['test/outside/**', 'test/system/**', 'test/faults/**'],
    globals: true,
    // Loading Nest and TypeORM costs more than most files' tests, so a worker keeps them between files.
    isolate: false,
    maxWorkers: 2,
    testTimeout: 30_000,
    hookTimeout: 60_000,
  },
});
