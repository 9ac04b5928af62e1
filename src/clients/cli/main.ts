#!/usr/bin/env node
import { CommanderError } from 'commander';
import { StartupError } from '../../platform/settings/startup-error.js';
import { CommandError, EXIT } from './exit.js';
import { warn } from './output.js';
import { createProgram } from './program.js';

// `verdict get | head` closes the pipe early, which is no failure.
process.stdout.on('error', (error: NodeJS.ErrnoException) => process.exit(error.code === 'EPIPE' ? 0 : EXIT.failed));

try {
  await createProgram().parseAsync();
} catch (error: unknown) {
  if (error instanceof CommanderError) process.exit(error.exitCode === 0 ? 0 : EXIT.usage);
  if (!(error instanceof CommandError || error instanceof StartupError)) throw error;
  warn(error.message);
  process.exit(error instanceof CommandError ? error.exitCode : EXIT.failed);
}
