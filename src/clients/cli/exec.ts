import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:os';
import { appHeaderOf } from '../../gateway/apps/app-header.js';
import type { Backend } from '../executor/backend-client.js';
import { appEnvironment, DecisionRouter, declaresDecisionModel, Launcher } from '../executor/index.js';
import { ApiClient } from './api-client.js';
import { type Connection, currentConnection } from './connection.js';
import { readDocuments, type SourceDocument } from './documents.js';
import { CommandError, usageError } from './exit.js';
import { warnOfOldVariables } from './old-variables.js';
import { warn } from './output.js';

export interface ExecOptions {
  readonly manifest?: string;
  readonly keepEnv?: string[];
  readonly app?: string;
  readonly namespace: string;
}

const FORWARDED: readonly NodeJS.Signals[] = ['SIGINT', 'SIGQUIT', 'SIGTERM', 'SIGHUP', 'SIGUSR2'];
/** A terminal sends these to the app as well, and many apps take a second one as "quit without cleaning up". */
const FROM_KEYBOARD: readonly NodeJS.Signals[] = ['SIGINT', 'SIGQUIT'];

// As shells report them.
const CANNOT_RUN: number = 126;
const NOT_FOUND: number = 127;
const KILLED_BY_SIGNAL: number = 128;

export async function exec(command: string, args: string[], options: ExecOptions): Promise<void> {
  const { manifest, keepEnv, namespace } = options;
  const app: Backend['app'] = options.app === undefined ? undefined : { namespace, name: options.app };
  warnOfOldVariables();
  const granted: boolean = manifest === undefined || (await asksForDecisions(manifest));
  const connection: Connection = currentConnection();
  // The login is read afresh for each request, but the app stays with the server that it was started on.
  const router: DecisionRouter = await DecisionRouter.start({
    backend: () => ({ ...currentConnection(connection.url), app }),
  });
  try {
    process.exitCode = await new Launcher<number>(router).launch({
      id: command,
      granted,
      // A missing login or server is clearer here, at once, than later and in the app's words.
      prepare: async () => granted && new ApiClient(connection, appHeaderOf(app)).get('/api/models/decisions'),
      run: (access) =>
        run(command, args, appEnvironment(process.env, access, { token: connection.token, keep: keepEnv })),
    });
  } finally {
    await router.close();
  }
}

async function asksForDecisions(path: string): Promise<boolean> {
  const [manifest, ...others]: SourceDocument[] = await readDocuments(path);
  if (manifest?.json.kind !== 'object' || others.length > 0)
    throw usageError(`${path} must hold one JSON or YAML object`);
  if (declaresDecisionModel(manifest.json.value)) return true;
  warn(`${path} does not set capabilities.decisionModel to true, so the app gets no decision route.`);
  return false;
}

/** Resolves to the app's exit code. */
async function run(command: string, args: string[], env: NodeJS.ProcessEnv): Promise<number> {
  let app: ChildProcess | undefined;
  const forward = (signal: NodeJS.Signals): void => {
    if (!(process.stdin.isTTY && FROM_KEYBOARD.includes(signal))) app?.kill(signal);
  };
  for (const signal of FORWARDED) process.on(signal, forward);
  try {
    app = spawn(command, args, { env, stdio: 'inherit' });
    const [code, signal] = (await once(app, 'exit')) as [number | null, NodeJS.Signals];
    return code ?? KILLED_BY_SIGNAL + constants.signals[signal];
  } catch (error: unknown) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === 'ENOENT' || command === '') throw new CommandError(NOT_FOUND, `"${command}": command not found`);
    throw new CommandError(CANNOT_RUN, `"${command}" cannot be run (${code})`);
  } finally {
    for (const signal of FORWARDED) process.off(signal, forward);
  }
}
