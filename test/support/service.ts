import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';

export async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** A real process that outlives a test, and can be killed, frozen and started again. */
export class Service {
  child;
  starts = 0;
  /** All that it has printed, in every life. */
  output = '';

  get isRunning() {
    return this.child?.pid !== undefined && this.child.exitCode === null && this.child.signalCode === null;
  }

  /** Returns once it has printed `ready`. */
  async run(command, args, ready, { env = {}, cwd = tmpdir() } = {}) {
    const from = this.output.length;
    this.starts++;
    this.child = spawn(command, args, { cwd, env: { PATH: process.env.PATH, HOME: cwd, ...env } });
    for (const stream of [this.child.stdout, this.child.stderr]) stream.on('data', (text) => (this.output += text));
    await once(this.child, 'spawn');
    const isReady = () => this.output.includes(ready, from);
    await vi.waitUntil(() => isReady() || !this.isRunning, { timeout: 90_000, interval: 20 });
    if (!isReady()) throw new Error(`${command} did not start:\n${this.output.slice(from)}`);
    return this;
  }

  async stop(signal = 'SIGKILL') {
    if (this.isRunning && this.child.kill(signal)) await once(this.child, 'exit');
  }

  freeze() {
    this.child.kill('SIGSTOP');
  }

  thaw() {
    this.child.kill('SIGCONT');
  }
}
