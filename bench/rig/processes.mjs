import { fork } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, openSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export const ROOT = join(import.meta.dirname, '../..');

/** Starts a server on loopback, in a folder of its own. Its output goes to a file there, as a service's would. */
export async function startServer(script, { args = [], env = {}, execArgv = [] } = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'verdict-bench-'));
  const logFile = join(folder, 'output.log');
  const log = openSync(logFile, 'a');
  const child = fork(script, args, {
    cwd: folder,
    env: { PATH: process.env.PATH, NODE_ENV: 'production', ...env },
    execArgv: ['--require', join(import.meta.dirname, 'probe.cjs'), ...execArgv],
    stdio: ['ignore', log, log, 'ipc'],
  });
  const exited = once(child, 'exit');
  const [{ port }] = await Promise.race([
    once(child, 'message'),
    exited.then(() => Promise.reject(new Error(`${script} ended:\n${readFileSync(logFile, 'utf8')}`))),
  ]);
  async function ask(question) {
    child.send(question);
    return (await once(child, 'message'))[0];
  }
  return {
    url: `http://127.0.0.1:${port}`,
    folder,
    /** Its CPU time so far, and its resident memory now. */
    usage: () => ask('usage'),
    /** What `work` gives, with the longest that the server's event loop was held meanwhile. */
    async withLongestHold(work) {
      await ask('watchEventLoop');
      return { ...(await work()), longestHoldMs: await ask('longestHoldMs') };
    },
    async stop() {
      child.kill();
      await exited;
      rmSync(folder, { recursive: true, force: true });
    },
  };
}

/** Runs `work` with a function that keeps a server, and stops all that were kept however it ends. */
export async function withServers(work) {
  const servers = [];
  try {
    return await work(async (starting) => {
      servers.push(await starting);
      return servers.at(-1);
    });
  } finally {
    for (const server of servers.toReversed()) await server.stop();
  }
}
