import { type Command, Option } from 'commander';
import { collect, command, inTeam, withLimit } from './declare.js';
import type { OverviewOptions } from './overview.js';
import type { DeadOptions } from './traffic/dead.js';
import type { HeldOptions } from './traffic/held.js';
import type { ListOptions } from './traffic/requests.js';
import type { StoryOptions } from './traffic/story.js';

export function addTrafficCommands(program: Command): void {
  inTeam(command(program, 'overview', 'say what needs attention, and sum up the traffic'))
    .addOption(new Option('--period <period>', 'of the totals').choices(['day', 'week', 'month']).default('week'))
    .option('--check', 'exit with 1 if anything needs attention')
    .action(async (options: OverviewOptions) => (await import('./overview.js')).overview(options));
  withLimit(inTeam(command(program, 'search <text>', 'list the messages that hold a text, newest first'))).action(
    async (text: string, options: StoryOptions & ListOptions) =>
      (await import('./traffic/story.js')).search(text, options),
  );
  inTeam(command(program, 'story <id>', 'tell all that became of one message')).action(
    async (id: string, options: StoryOptions) => (await import('./traffic/story.js')).tellStory(id, options),
  );
  addHeldCommands(program.command('held').description('list, release or dismiss the messages that bindings hold'));
  addDeadCommands(program.command('dead').description('list, resend or dismiss the deliveries that were given up on'));
}

function addHeldCommands(held: Command): void {
  const heldCommand = (usage: string, description: string): Command =>
    inTeam(command(held, usage, description))
      .option('--binding <name>', 'only those that this binding holds')
      .addOption(new Option('--waits-for <what>', 'only those that wait for this').choices(['repair', 'person']));

  withLimit(heldCommand('list', 'list them, newest first')).action(async (options: HeldOptions & ListOptions) =>
    (await import('./traffic/held.js')).listHeld(options),
  );
  withAll(heldCommand('release [ids...]', 'judge again those that wait for a person, or deliver any with --to'))
    .option('--to <agent>', 'deliver them to this agent, unjudged; repeat it', collect)
    .action(async (ids: string[], options: HeldOptions) =>
      (await import('./traffic/held.js')).releaseHeld(ids, options),
    );
  withAll(heldCommand('dismiss [ids...]', 'settle them with no delivery')).action(
    async (ids: string[], options: HeldOptions) => (await import('./traffic/held.js')).dismissHeld(ids, options),
  );
}

function addDeadCommands(dead: Command): void {
  const deadCommand = (usage: string, description: string): Command =>
    inTeam(command(dead, usage, description)).option('--agent <name>', "only this agent's");

  withLimit(deadCommand('list', 'list them, newest first')).action(async (options: DeadOptions & ListOptions) =>
    (await import('./traffic/dead.js')).listDead(options),
  );
  withAll(deadCommand('resend [ids...]', 'send them again, in their order')).action(
    async (ids: string[], options: DeadOptions) => (await import('./traffic/dead.js')).resendDead(ids, options),
  );
  withAll(deadCommand('dismiss [ids...]', 'give them up for good')).action(
    async (ids: string[], options: DeadOptions) => (await import('./traffic/dead.js')).dismissDead(ids, options),
  );
}

function withAll(declared: Command): Command {
  return declared.option('--all', 'all of them; needed when no id or filter is given');
}
