import { Command, Option } from 'commander';
import { PACKAGE } from '../../platform/package-info.js';
import { ROLES } from '../../platform/settings/role.js';
import { addAppCommands } from './app-commands.js';
import type { AskCommandOptions } from './ask.js';
import type { DaemonOptions } from './daemon.js';
import { collect, command } from './declare.js';
import type { ExecOptions } from './exec.js';
import { addLabCommands } from './lab-commands.js';
import type { LoginOptions } from './login.js';
import type { MigrateOptions } from './migrate-env.js';
import type { BackupOptions } from './operator/backup.js';
import type { OutputOptions } from './output.js';
import type { ApplyOptions } from './resources/apply.js';
import type { DeleteOptions } from './resources/delete.js';
import type { GetOptions } from './resources/get.js';
import type { ServeOptions } from './serve.js';
import type { StartersOptions } from './starters.js';
import { addTrafficCommands } from './traffic-commands.js';

const FOOTER: string = `
Environment:
  VERDICT_URL    the server (default: that of your login, else http://127.0.0.1:8000)
  VERDICT_TOKEN  an API key or a login token (default: your login)

Exit codes: 0 done, 1 refused or failed, 2 bad usage or file, 3 not logged in, 4 no server, 5 no answer`;

const ASK_EXAMPLES: string = `
Examples:
  verdict ask "I was charged twice" -c billing="Charges and refunds" -c technical="Something is broken"
  verdict ask -f mail.txt -m jev -q "Is this spam?"
  git log -1 --format=%B | verdict ask -q "How risky is this change?" -l Low -l Medium -l High
  verdict ask "The export hangs" --decision support-category -n support`;

/** Each command loads its own code when it runs, so that asking a question never waits for the server's. */
export function createProgram(): Command {
  const program: Command = new Command('verdict')
    .description(PACKAGE.description)
    .version(PACKAGE.version)
    .addHelpText('after', FOOTER)
    .enablePositionalOptions()
    .exitOverride();
  addRunners(program);
  addClientCommands(program);
  addResourceCommands(program);
  addAppCommands(program);
  addTrafficCommands(program);
  addLabCommands(program);
  addDatabaseCommands(program);
  addOperatorCommands(program);
  return program;
}

function addRunners(program: Command): void {
  command(program, 'serve', 'run the server')
    .addOption(
      new Option('--role <role>', 'with REDIS_URL: answer requests, run jobs, or both (default: all)').choices(ROLES),
    )
    .action(async (options: ServeOptions) => (await import('./serve.js')).serve(options));

  command(program, 'demo', 'run a throw-away server that routes sample messages to three agents').action(
    async (options: OutputOptions) => (await import('./demo/demo.js')).demo(options),
  );

  program
    .command('exec <command> [args...]')
    .description('run a Smart App with a route to your decision models, and none of your keys')
    .usage('[options] -- <command> [args...]')
    .option('--app <name>', 'record its calls under this App; they are still made as you')
    .option('-n, --namespace <team>', "the App's team", 'default')
    .option('--manifest <path>', 'give a route only if this file sets capabilities.decisionModel')
    .option('--keep-env <name>', 'pass on a variable that looks like a secret; repeat it', collect)
    .passThroughOptions()
    .action(async (name: string, args: string[], options: ExecOptions) =>
      (await import('./exec.js')).exec(name, args, options),
    );

  command(program, 'daemon [command...]', "hand your agents' deliveries to a command on this machine")
    .usage('[options] -- <command...>')
    .option('--config <path>', 'a YAML or JSON file with a command for each agent')
    .option('--cwd <folder>', 'where the command runs')
    .option('--timeout <seconds>', 'when it is stopped (default: 600)', Number)
    .option('--concurrency <count>', 'how many may run at once (default: 1)', Number)
    .option('--reply', 'post what it prints as the reply')
    .option('--keep-env <name>', 'pass on a variable that looks like a secret; repeat it', collect)
    .passThroughOptions()
    .action(async (words: string[], options: DaemonOptions) => (await import('./daemon.js')).daemon(words, options));
}

function addClientCommands(program: Command): void {
  command(program, 'login', 'log in, and remember the server and the token')
    .option('--url <address>', 'the server')
    .option('-u, --user <name>', 'your user name; the password is asked for, or read from stdin')
    .action(async (options: LoginOptions) => (await import('./login.js')).login(options));

  command(program, 'models', 'list the decision models that you may ask').action(async (options: OutputOptions) =>
    (await import('./models.js')).listModels(options),
  );

  command(program, 'ask [text]', 'ask a question about a text, a file or stdin')
    .option('-f, --file <path>', 'read the text from a file')
    .option('--structured', 'the text is a JSON object or array, and is sent as one')
    .option('-q, --question <text>', 'the question; yes/no unless it has choices or levels')
    .option('-c, --choice <name[=description]>', 'one option of a choice; repeat it', collect)
    .option('-l, --level <description>', 'one level of a score, lowest first; repeat it', collect)
    .option('--questions <path>', 'a YAML or JSON file of up to 20 named questions')
    .option('-m, --model <name>', "a model's name, provider id or catalog id (default: the catalog's defaultModel)")
    .option('-d, --decision <name>', 'ask a saved decision instead')
    .option('-n, --namespace <team>', "the decision's team", 'default')
    .addHelpText('after', ASK_EXAMPLES)
    .action(async (text: string | undefined, options: AskCommandOptions) =>
      (await import('./ask.js')).ask(text, options),
    );
}

function addResourceCommands(program: Command): void {
  command(program, 'apply', 'create or update the resources in YAML or JSON files: all of them, or none')
    .requiredOption('-f, --file <path>', 'a file, a folder of them, or - for stdin; repeat it', collect)
    .option('-n, --namespace <team>', 'for resources that name no team (default: your own)')
    .option('--public', 'publish the Models for everyone (admins only)')
    .option('--dry-run', 'check everything and change nothing')
    .option('--force', 'go ahead despite a conflict that allows it, such as a fitted threshold')
    .option('--secrets-file <path>', 'add new tokens to this file instead of printing them; needed when CI is set')
    .action(async (options: ApplyOptions) => (await import('./resources/apply.js')).apply(options));

  command(program, 'get [kind] [name]', 'print resources as YAML that apply reads')
    .option('-n, --namespace <team>', 'the team', 'default')
    .option('--public', 'the public Models (admins only)')
    .action(async (kind: string | undefined, name: string | undefined, options: GetOptions) =>
      (await import('./resources/get.js')).get(kind, name, options),
    );

  command(program, 'starters [name]', 'list the ready-made decisions, or print one for apply')
    .option('-m, --model <name>', 'its model (default: embedded)')
    .action(async (name: string | undefined, options: StartersOptions) =>
      (await import('./starters.js')).starters(name, options),
    );

  command(program, 'delete <kind> <name>', 'delete one resource')
    .option('-n, --namespace <team>', 'the team', 'default')
    .option('--public', 'a public Model (admins only)')
    .option('--dry-run', 'only say what would stop working')
    .option('-y, --yes', 'do not ask, even if something stops working')
    .action(async (kind: string, name: string, options: DeleteOptions) =>
      (await import('./resources/delete.js')).remove(kind, name, options),
    );
}

function addDatabaseCommands(program: Command): void {
  command(program, 'backup <folder>', 'copy the SQLite database and its generated key to a new folder, while serving')
    .option('--no-key', 'leave the secret key out')
    .action(async (folder: string, options: BackupOptions) =>
      (await import('./operator/backup.js')).backup(folder, options),
    );

  command(
    program,
    'restore <folder>',
    'put a backup in place of the SQLite database; the server must be stopped',
  ).action(async (folder: string, options: OutputOptions) =>
    (await import('./operator/restore.js')).restore(folder, options),
  );

  const db: Command = program.command('db').description('move the database');
  command(db, 'copy [mysql-url]', 'copy SQLite into an empty MySQL database; with no address, it is asked for').action(
    async (url: string | undefined, options: OutputOptions) =>
      (await import('./operator/copy-database.js')).copyDatabase(url, options),
  );
}

function addOperatorCommands(program: Command): void {
  const keys: Command = program.command('keys').description("manage the server's secret key");
  command(keys, 'rotate', 'encrypt every stored secret again under VERDICT_SECRET_KEY').action(
    async (options: OutputOptions) => (await import('./operator/rotate-keys.js')).rotateKeys(options),
  );

  const admin: Command = program.command('admin').description("work on the server's database directly");
  command(admin, 'reset-password [user]', 'give a user (default: admin) a new password, and end their logins')
    .option('--prompt', 'ask for the password, or read it from stdin, instead of generating one')
    .action(async (user: string | undefined, options: OutputOptions & { prompt?: boolean }) =>
      (await import('./operator/reset-password.js')).resetPassword(user, options),
    );

  command(program, 'migrate-env', 'turn the two old WEWORK_DECISION_PROXY_* variables into a public Model')
    .option('--name <name>', "the Model's name (default: from the provider's model id)")
    .option('--protocol <name>', 'systemone or openai')
    .option('--allow <users>', 'a comma list of user names, or "" for everyone')
    .option('--hide-embedded', 'hide the embedded model')
    .option('--no-hide-embedded', 'leave the embedded model as it is')
    .action(async (options: MigrateOptions) => (await import('./migrate-env.js')).migrateEnv(options));
}
