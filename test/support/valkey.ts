import { onMysql } from './database.js';
import { freePort, Service } from './service.js';

export const VALKEY_PASSWORD = 'planted-valkey-password';

/** Tests of several replicas need VERDICT_TEST_MYSQL_URL, and VALKEY_BIN, the path of `valkey-server`. */
export const canCluster = onMysql && Boolean(process.env.VALKEY_BIN);

/** A real Valkey on loopback that keeps nothing: started again, it has the same address and no data. */
export class TestValkey extends Service {
  port;

  get url() {
    return `redis://:${VALKEY_PASSWORD}@127.0.0.1:${this.port}`;
  }

  async start() {
    this.port ??= await freePort();
    const options = ['--bind', '127.0.0.1', '--port', this.port, '--save', '', '--requirepass', VALKEY_PASSWORD];
    return this.run(process.env.VALKEY_BIN, options, 'Ready to accept connections');
  }
}

/** One Valkey for the enclosing file or `describe`. */
export function useValkey() {
  const valkey = new TestValkey();
  beforeAll(() => valkey.start());
  afterAll(() => valkey.stop());
  return valkey;
}
