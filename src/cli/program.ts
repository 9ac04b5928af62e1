import { Command } from 'commander';

export function createProgram(): Command {
  const program: Command = new Command('verdict').description('A gateway and workbench for decision models');
  program
    .command('serve')
    .description('Run the server')
    .action(async () => (await import('./serve.js')).serve());
  return program;
}
