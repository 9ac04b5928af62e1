import { defineConfig } from 'vitest/config';
import base from './vitest.config.js';

// Checks against data that is not part of the project. VERDICT_SHARED_DIR names the folder that holds it.
export default defineConfig({
  test: { ...base.test, include: ['test/outside/**/*.test.ts'], exclude: [], testTimeout: 180_000 },
});
