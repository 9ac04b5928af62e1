import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { onMysql } from './database.js';

export const VALKEY_PASSWORD = 'planted-valkey-password';

/** Tests of several replicas need VERDICT_TEST_MYSQL_URL, and VALKEY_BIN, the path of `valkey-server`. */
export const canCluster = onMysql && Boolean(process.env.VALKEY_BIN);

export async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** A real Valkey on loopback that keeps nothing: started again, it has the same address and no data. */
export class TestValkey {
  port;
  child;

  get url() {
    return `redis://:${VALKEY_PASSWORD}@127.0.0.1:${this.port}`;
  }

  async start() {
    this.port ??= await freePort();
    const options = ['--bind', '127.0.0.1', '--port', this.port, '--save', '', '--requirepass', VALKEY_PASSWORD];
    this.child = spawn(process.env.VALKEY_BIN!, options, { cwd: tmpdir() });
    let output = '';
    this.child.stdout.on('data', (text) => (output += text));
    await vi.waitFor(() => expect(output).toContain('Ready to accept connections'), { timeout: 15_000, interval: 20 });
    return this;
  }

  async stop() {
    if (this.child.kill('SIGKILL')) await once(this.child, 'exit');
  }
}

/** One Valkey for the enclosing file or `describe`. */
export function useValkey() {
  const valkey = new TestValkey();
  beforeAll(() => valkey.start());
  afterAll(() => valkey.stop());
  return valkey;
}
