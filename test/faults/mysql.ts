import { execFile } from 'node:child_process';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { createConnection } from 'mysql2/promise';
import { freePort, Service } from '../support/service.js';

export const MYSQL_PASSWORD = 'planted-mysql-password';

/** A real MySQL on loopback, whose commits survive its own death. They need not survive the machine's. */
export class TestMysql extends Service {
  private port;
  private options;

  /** Over TLS, as in docker-compose.yml. */
  get url() {
    return `mysql://verdict:${MYSQL_PASSWORD}@127.0.0.1:${this.port}/verdict?ssl={"rejectUnauthorized":false}`;
  }

  async create(folder) {
    this.port = await freePort();
    const data = ['--no-defaults', `--user=${userInfo().username}`, `--datadir=${join(folder, 'mysql')}`];
    await promisify(execFile)(process.env.MYSQLD_BIN, [
      ...data,
      '--initialize-insecure',
      '--innodb-flush-method=nosync',
    ]);
    const network = ['--bind-address=127.0.0.1', `--port=${this.port}`, `--socket=${join(folder, 'mysql.sock')}`];
    this.options = [
      ...data,
      ...network,
      '--mysqlx=OFF',
      '--skip-log-bin',
      '--performance-schema=OFF',
      '--innodb-flush-log-at-trx-commit=2',
    ];
    await this.start();
    for (const sql of [
      'CREATE DATABASE verdict',
      `CREATE USER verdict IDENTIFIED BY '${MYSQL_PASSWORD}'`,
      'GRANT ALL ON verdict.* TO verdict',
    ]) {
      await this.query(sql, `mysql://root@127.0.0.1:${this.port}`);
    }
  }

  start() {
    return this.run(process.env.MYSQLD_BIN, this.options, 'ready for connections');
  }

  async query(sql, uri = this.url) {
    const connection = await createConnection({ uri, decimalNumbers: true });
    return (await connection.query(sql).finally(() => connection.end()))[0];
  }

  /** Every row of every table, as text. */
  async dump() {
    const rows = [];
    for (const table of await this.query('SHOW TABLES')) {
      rows.push(...(await this.query(`SELECT * FROM ${table.Tables_in_verdict}`)));
    }
    return rows.map((row) => Object.values(row).join('\t')).join('\n');
  }
}
