#!/usr/bin/env node
import { StartupError } from '../platform/settings/settings.js';
import { createProgram } from './program.js';

try {
  await createProgram().parseAsync();
} catch (error: unknown) {
  if (!(error instanceof StartupError)) throw error;
  process.stderr.write(`${error.message}\n`);
  process.exit(1);
}
