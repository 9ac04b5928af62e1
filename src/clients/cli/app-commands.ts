import { type Command, InvalidArgumentError, Option } from 'commander';
import type { NewKeyOptions } from './apps/api-keys.js';
import type { RenewOptions, TeamOptions } from './apps/apps.js';
import type { CallOptions, FeedbackOptions } from './apps/calls.js';
import type { CostOptions } from './apps/costs.js';
import type { QuestionOptions, SaveQuestionOptions } from './apps/questions.js';
import { command, inTeam, parseCount, withLimit } from './declare.js';
import type { OutputOptions } from './output.js';

const UNIT_SECONDS: Readonly<Record<string, number>> = { '': 1, s: 1, m: 60, h: 3600, d: 86_400 };

export function addAppCommands(program: Command): void {
  addApps(program.command('apps').description("see Apps' spending, and renew their tokens"));
  addCalls(program.command('calls').description("read the records of Apps' calls, and give feedback"));
  addQuestions(program.command('questions').description("see the questions found in Apps' calls, and save one"));
  addApiKeys(program.command('api-keys').description('list, create or revoke your personal API keys'));

  command(program, 'costs', 'say what calls cost, by team, App and model (admins only)')
    .option('--from <day>', 'the first UTC day, as 2027-01-01 (default: the first of this month)')
    .option('--to <day>', 'the last one')
    .option('--by <list>', 'some of team, app and model, with commas (default: all three)')
    .addOption(new Option('--csv', 'print all of it as CSV').conflicts('json'))
    .action(async (options: CostOptions) => (await import('./apps/costs.js')).costs(options));
}

function addApps(apps: Command): void {
  inTeam(command(apps, 'list', 'list them, with their spending against their budgets', { isDefault: true })).action(
    async (options: TeamOptions) => (await import('./apps/apps.js')).listApps(options),
  );
  inTeam(command(apps, 'renew <name>', 'print a new token, and end the old one'))
    .option('--grace <time>', 'how long the old one goes on working, as 90s, 10m, 12h or 30d', parseGrace, 0)
    .action(async (name: string, options: RenewOptions) => (await import('./apps/apps.js')).renewApp(name, options));
}

function addCalls(calls: Command): void {
  withLimit(inTeam(command(calls, 'list', 'list them, newest first', { isDefault: true })))
    .option('--app <name>', "only this App's")
    .option('-m, --model <name>', 'only those to this model')
    .option('--question <id>', 'only those that asked this found question')
    .option('--failed', 'only those that failed')
    .option('--metadata <key=value>', 'only those that were sent with this')
    .addOption(new Option('--feedback <kind>', 'only those that have feedback').choices(['any', 'mistake']))
    .action(async (options: CallOptions) => (await import('./apps/calls.js')).listCalls(options));
  inTeam(command(calls, 'show <request-id>', 'print one, with its state if that was kept')).action(
    async (id: string, options: TeamOptions) => (await import('./apps/calls.js')).showCall(id, options),
  );
  inTeam(command(calls, 'feedback <request-id> <label>', 'say what the right answer was'))
    .option('-q, --question <name>', 'its name in the call; needed if the call asked several')
    .action(async (id: string, label: string, options: FeedbackOptions) =>
      (await import('./apps/calls.js')).giveFeedback(id, label, options),
    );
}

function addQuestions(questions: Command): void {
  inTeam(command(questions, 'list', 'list them, the latest asked first', { isDefault: true }))
    .option('--app <name>', "only this App's")
    .action(async (options: QuestionOptions) => (await import('./apps/questions.js')).listQuestions(options));
  inTeam(command(questions, 'show', 'print one, with the histogram of its answers'))
    .argument('<id>', 'as the list shows it', parseCount)
    .action(async (id: number, options: TeamOptions) =>
      (await import('./apps/questions.js')).showQuestion(id, options),
    );
  inTeam(command(questions, 'save', 'save one as a decision, with its kept calls as a dataset'))
    .argument('<id>', 'as the list shows it', parseCount)
    .option('--name <name>', "of the decision and the dataset (default: the question's)")
    .option('-m, --model <name>', "the decision's model (default: the one that answered last)")
    .action(async (id: number, options: SaveQuestionOptions) =>
      (await import('./apps/questions.js')).saveQuestion(id, options),
    );
  inTeam(command(questions, 'forget', 'delete the wording and the counts of one'))
    .argument('<id>', 'as the list shows it', parseCount)
    .action(async (id: number, options: TeamOptions) =>
      (await import('./apps/questions.js')).forgetQuestion(id, options),
    );
}

function addApiKeys(keys: Command): void {
  command(keys, 'list', 'list them', { isDefault: true }).action(async (options: OutputOptions) =>
    (await import('./apps/api-keys.js')).listKeys(options),
  );
  command(keys, 'create <name>', 'print a new key')
    .option('--execute-only', 'it can only ask, list models and send feedback')
    .option('--expires <day>', 'when it stops working, as 2027-01-31 or 2027-01-31T09:00:00Z')
    .action(async (name: string, options: NewKeyOptions) =>
      (await import('./apps/api-keys.js')).createKey(name, options),
    );
  command(keys, 'revoke', 'end one')
    .argument('<id>', 'as the list shows it', parseCount)
    .action(async (id: number, options: OutputOptions) => (await import('./apps/api-keys.js')).revokeKey(id, options));
}

function parseGrace(text: string): number {
  const [, count, unit] = /^(\d{1,9})([smhd]?)$/.exec(text.trim().toLowerCase()) ?? [];
  const seconds: number = count === undefined ? Infinity : Number(count) * UNIT_SECONDS[unit!]!;
  if (seconds > 30 * UNIT_SECONDS.d!)
    throw new InvalidArgumentError('It must be a time such as 90s, 10m or 12h, up to 30d.');
  return seconds;
}
