import { connect, Socket } from 'node:net';
import { Logger } from '@nestjs/common';
import { createPool, type Pool } from 'mysql2/promise';

const PROBE_MS: number = 1000;
/** Counted in turns of the timer, so that a pause of this process is not taken for MySQL's. */
const SILENT_TURNS: number = 3;

interface MysqlAddress {
  readonly config: { readonly host: string; readonly port: number; readonly socketPath?: string };
}

/**
 * A MySQL that has stopped refuses connections, but one that is frozen or cut off just says nothing, and queries would
 * wait for minutes. So this owns the sockets, probes on one of its own, and fails them all when the probe goes unanswered.
 */
export class MysqlWatch {
  /** When a probe last failed, in milliseconds. */
  lastOutageAt: number = 0;
  private readonly logger: Logger = new Logger('database');
  private readonly sockets: Set<Socket> = new Set();
  private probes: Pool | undefined;
  private timer: NodeJS.Timeout | undefined;
  /** Undefined while no probe is waiting for its answer. */
  private turnsWaited: number | undefined;
  private isDown: boolean = false;
  private isSilent: boolean = false;

  /** For mysql2's `stream` option. */
  readonly socketFor = (target: MysqlAddress): Socket =>
    this.isSilent ? new Socket().destroy(silence()) : this.open(target);

  start(uri: string): void {
    this.probes = createPool({ uri, connectionLimit: 1, stream: (target: MysqlAddress): Socket => this.open(target) });
    this.timer = setInterval(() => this.turn(), PROBE_MS).unref();
  }

  stop(): void {
    clearInterval(this.timer);
    // Not waited for, since a silent MySQL would hold the shutdown up.
    this.probes?.end().catch(() => undefined);
    for (const socket of this.sockets) socket.unref();
  }

  private open({ config: { host, port, socketPath } }: MysqlAddress): Socket {
    const socket: Socket = socketPath ? connect(socketPath) : connect({ host, port, noDelay: true, keepAlive: true });
    this.sockets.add(socket);
    return socket.once('close', () => this.sockets.delete(socket));
  }

  private turn(): void {
    if (this.turnsWaited === undefined) return void this.probe();
    if (++this.turnsWaited < SILENT_TURNS) return;
    this.isSilent = true;
    for (const socket of this.sockets) socket.destroy(silence());
  }

  private async probe(): Promise<void> {
    this.turnsWaited = 0;
    try {
      await this.probes!.query('SELECT 1');
      if (this.isDown) this.logger.log({ msg: 'DATABASE_URL is reachable again' });
      this.isDown = this.isSilent = false;
    } catch (error: unknown) {
      const { code, message } = error as NodeJS.ErrnoException;
      if (!this.isDown) this.logger.error({ msg: 'DATABASE_URL is not reachable', cause: code ?? message });
      this.isDown = true;
      this.lastOutageAt = Date.now();
    }
    this.turnsWaited = undefined;
  }
}

function silence(): Error {
  return new Error(`MySQL has said nothing for ${(PROBE_MS * SILENT_TURNS) / 1000} seconds`);
}
