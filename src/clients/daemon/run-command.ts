import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { MAX_REPLY_LENGTH } from '../../workbench/agents/agent.js';
import type { CommandEnd } from '../../workbench/agents/daemons/protocol.js';
import type { CommandConfig } from './daemon-config.js';

const KILL_AFTER_MS: number = 5000;
/** Something that the command left running may hold its output open. */
const LAST_OUTPUT_MS: number = 1000;

export interface CommandInput {
  readonly stdin: string;
  readonly env: NodeJS.ProcessEnv;
  /** Ends the command early. */
  readonly signal: AbortSignal;
}

/** Runs a command to its end. It rejects only if the command could not be started. */
export async function runCommand(config: CommandConfig, { stdin, env, signal }: CommandInput): Promise<CommandEnd> {
  signal.throwIfAborted();
  const [program, ...args] = config.command;
  // In a process group of its own, so that whatever it starts is stopped with it.
  const child: ChildProcess = spawn(program!, args, {
    cwd: config.cwd,
    env,
    detached: true,
    stdio: ['pipe', config.reply ? 'pipe' : 'inherit', 'inherit'],
  });
  const closed: Promise<unknown> = new Promise((resolve) => child.once('close', resolve));
  let output: string = '';
  child.stdout?.setEncoding('utf8').on('data', (text: string) => (output = (output + text).slice(0, MAX_REPLY_LENGTH)));
  // A command need not read its input.
  child.stdin!.on('error', () => undefined).end(stdin);

  let hasTimedOut: boolean = false;
  const stop = (): void => {
    signalGroup(child, 'SIGTERM');
    setTimeout(() => signalGroup(child, 'SIGKILL'), KILL_AFTER_MS).unref();
  };
  const deadline: NodeJS.Timeout = setTimeout(() => {
    hasTimedOut = true;
    stop();
  }, config.timeoutSeconds * 1000);
  signal.addEventListener('abort', stop);

  const [code] = (await once(child, 'exit').finally(() => {
    clearTimeout(deadline);
    signal.removeEventListener('abort', stop);
  })) as [number | null];
  await Promise.race([closed, sleep(LAST_OUTPUT_MS)]);
  if (hasTimedOut) return { end: 'timed out' };
  return code === null || signal.aborted ? { end: 'killed' } : { end: 'exited', code, reply: output };
}

function signalGroup({ pid }: ChildProcess, signal: NodeJS.Signals): void {
  try {
    process.kill(-pid!, signal);
  } catch {
    // The whole group has ended.
  }
}
