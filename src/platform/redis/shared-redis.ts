import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { Injectable, Logger, type OnApplicationShutdown, type OnModuleInit } from '@nestjs/common';
import { Redis, type RedisOptions } from 'ioredis';
import { mysqlDatabaseName, Settings } from '../settings/settings.js';

const COMMAND_TIMEOUT_MS: number = 500;
const CONNECT_TIMEOUT_MS: number = 2000;
const RECONNECT_MS: number = 500;

const FAIL_FAST: RedisOptions = {
  enableOfflineQueue: false,
  maxRetriesPerRequest: 0,
  autoResendUnfulfilledCommands: false,
  commandTimeout: COMMAND_TIMEOUT_MS,
  // A server that has gone silent is dropped, so that later commands fail at once instead of each waiting its time.
  socketTimeout: CONNECT_TIMEOUT_MS,
};

/**
 * The Redis or Valkey that replicas share. Nothing in it is the only copy, so whoever uses it must carry on when a
 * command fails, which it does at once while the server is down.
 */
@Injectable()
export class SharedRedis implements OnModuleInit, OnApplicationShutdown {
  /** Undefined without `REDIS_URL`. */
  readonly client: Redis | undefined;
  /** What the others know this replica by, for as long as it runs. */
  readonly replica: string = randomUUID();
  private readonly logger: Logger = new Logger('redis');
  private readonly connections: Redis[] = [];

  constructor(private readonly settings: Settings) {
    this.client = settings.REDIS_URL === undefined ? undefined : this.connect(FAIL_FAST);
  }

  /** A key or channel of this installation. Others, on databases of other names, may share the server. */
  key(name: string): string {
    return `verdict:${mysqlDatabaseName(this.settings)}:${name}`;
  }

  /** A connection of its own, for a subscriber or a blocking reader. It reconnects until the server shuts down. */
  connect(options: RedisOptions = {}): Redis {
    const connection: Redis = new Redis(this.settings.REDIS_URL!, {
      connectTimeout: CONNECT_TIMEOUT_MS,
      disconnectTimeout: COMMAND_TIMEOUT_MS,
      retryStrategy: (): number => RECONNECT_MS,
      // After a failover the old primary answers, but takes no writes.
      reconnectOnError: ({ message }): boolean => message.startsWith('READONLY'),
      ...options,
    });
    // An outage is logged once, for the shared connection.
    this.connections.push(connection.on('error', () => undefined));
    return connection;
  }

  /** Waits for the first attempt to connect, however it ends. */
  async onModuleInit(): Promise<void> {
    if (this.client === undefined) return;
    this.logOutagesOf(this.client);
    if (this.client.status === 'ready') return;
    await once(this.client, 'ready', { signal: AbortSignal.timeout(CONNECT_TIMEOUT_MS) }).catch(() => undefined);
  }

  onApplicationShutdown(): void {
    for (const connection of this.connections) connection.disconnect();
  }

  private logOutagesOf(client: Redis): void {
    let isDown: boolean = false;
    client.on('error', ({ code, message }: NodeJS.ErrnoException) => {
      // Not the error itself: a refused login carries its command, with the password.
      if (!isDown) this.logger.warn({ msg: 'REDIS_URL is not reachable', cause: code ?? message });
      isDown = true;
    });
    client.on('ready', () => {
      if (isDown) this.logger.log({ msg: 'REDIS_URL is reachable again' });
      isDown = false;
    });
  }
}
