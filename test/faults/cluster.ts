import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import { CLI } from '../support/processes.js';
import { freePort, Service } from '../support/service.js';
import { TestValkey } from '../support/valkey.js';
import { PASSWORD, SECRET_KEY } from '../support/verdict.js';
import { TestMysql } from './mysql.js';

export const METRICS_TOKEN = 'a-token-for-the-metrics';

class Replica extends Service {
  port;

  constructor(private readonly cluster: Cluster) {
    super();
  }

  get url() {
    return `http://127.0.0.1:${this.port}`;
  }

  async start() {
    const { folder, mysql, valkey } = this.cluster;
    const env = {
      PORT: (this.port ??= await freePort()),
      DATABASE_URL: mysql.url,
      REDIS_URL: valkey.url,
      VERDICT_SECRET_KEY: SECRET_KEY,
      VERDICT_ADMIN_PASSWORD: PASSWORD,
      VERDICT_METRICS_TOKEN: METRICS_TOKEN,
      VERDICT_TRUSTED_HOSTS: '127.0.0.1',
      VERDICT_EMBEDDED_MODEL: 'off',
      VERDICT_DECISION_TIMEOUT_MS: 3000,
      VERDICT_LOG_LEVEL: 'debug',
    };
    return this.run(process.execPath, [CLI, 'serve'], 'is listening', { env, cwd: folder });
  }
}

/** Two `verdict serve` processes on a MySQL and a Valkey of their own, and a `verdict daemon` behind a proxy. */
export class Cluster {
  readonly folder = mkdtempSync(join(tmpdir(), 'verdict-faults-'));
  readonly mysql = new TestMysql();
  readonly valkey = new TestValkey();
  readonly replicas = [new Replica(this), new Replica(this)];
  readonly daemon = new Service();
  /** The replica to which the proxy last passed the daemon. */
  holder;
  private readonly proxy = createServer((socket) => {
    this.holder = this.replicas.find((replica) => replica !== this.holder);
    pipeline(socket, connect(this.holder.port, '127.0.0.1'), socket, () => socket.destroy());
  });

  async start() {
    await Promise.all([this.mysql.create(this.folder), this.valkey.start()]);
    // Together, on an empty database.
    await Promise.all(this.replicas.map((replica) => replica.start()));
    await once(this.proxy.listen(0, '127.0.0.1'), 'listening');
  }

  startDaemon(token, command) {
    const env = { VERDICT_URL: `http://127.0.0.1:${this.proxy.address().port}`, VERDICT_TOKEN: token };
    return this.daemon.run(process.execPath, [CLI, 'daemon', '--', ...command], 'Agents:', { env, cwd: this.folder });
  }

  async stop() {
    await Promise.all([this.daemon, ...this.replicas, this.valkey, this.mysql].map((service) => service.stop()));
    this.proxy.close();
    rmSync(this.folder, { recursive: true, force: true });
  }
}
