import { Injectable, Logger } from '@nestjs/common';
import type { WebSocket } from 'ws';
import { describeFault } from '../../../platform/errors/describe-fault.js';
import { isDatabaseOutage } from '../../../platform/errors/outage.js';
import { ExtensionPoint, Extensions } from '../../../platform/extensions.js';
import { ResourceStore } from '../../../resources/resource-store.js';
import { AGENTS } from '../agent.js';
import { DaemonLink, LinkClosed } from './daemon-link.js';
import { type Daemon, DAEMONS } from './daemon.js';
import { LinkDirectory } from './link-directory.js';
import { HEARTBEAT_MS, PROTOCOL, REPLACED, REVOKED } from './protocol.js';

export interface SyncListener {
  /** A daemon has just confirmed these agents. */
  onSynced(agentIds: readonly number[]): Promise<unknown>;
}

export const SYNC_LISTENERS: ExtensionPoint<SyncListener> = new ExtensionPoint();

/** The daemons that are connected to this server, and what each has confirmed. */
@Injectable()
export class HeldLinks {
  /** Set when the server stops. Its daemons stay listed while they move to another replica, so that their work waits. */
  isLeaving: boolean = false;
  private readonly logger: Logger = new Logger('daemons');
  private readonly links: Map<number, { link: DaemonLink; entered: Promise<void> }> = new Map();

  constructor(
    private readonly store: ResourceStore,
    private readonly directory: LinkDirectory,
    private readonly extensions: Extensions,
  ) {}

  /** The newest connection wins, since an older one may be dead without anybody knowing yet. */
  add(daemon: Daemon, protocol: string, socket: WebSocket): void {
    this.links.get(daemon.id)?.link.socket.close(REPLACED);
    const link: DaemonLink = new DaemonLink(daemon, protocol, socket);
    // A link that other replicas cannot find is of no use, and the daemon will try again.
    const entered: Promise<void> = this.directory.enter(link).catch(() => socket.terminate());
    this.links.set(daemon.id, { link, entered });
    const heartbeat: NodeJS.Timeout = setInterval(() => {
      socket.ping();
      this.sync(daemon.id);
    }, HEARTBEAT_MS).unref();
    socket.once('close', () => {
      clearInterval(heartbeat);
      if (this.links.get(daemon.id)?.link === link) this.links.delete(daemon.id);
      // An entry that cannot be removed runs out.
      if (!this.isLeaving) entered.then(() => this.directory.remove(link)).catch(() => undefined);
    });
    this.sync(daemon.id);
  }

  /** Takes the daemon as it was read just now, so a renewed token cuts the old one off before anything more is sent. */
  to({ id, tokenHash }: Pick<Daemon, 'id' | 'tokenHash'>): DaemonLink | undefined {
    const link: DaemonLink | undefined = this.links.get(id)?.link;
    return link?.daemon.tokenHash === tokenHash ? link : undefined;
  }

  /** Tells a daemon who its agents are now, if that has changed, and drops one whose token or place no longer holds. */
  sync(daemonId: number): void {
    const { link, entered } = this.links.get(daemonId) ?? {};
    entered
      ?.then(() => this.refresh(link!))
      .catch((error: unknown) => {
        if (!(error instanceof LinkClosed) && !isDatabaseOutage(error))
          this.logger.warn({ msg: 'a daemon was not synced', fault: describeFault(error) });
      });
  }

  private async refresh(link: DaemonLink): Promise<void> {
    const daemon: Daemon | undefined = await this.store.findById(DAEMONS, link.daemon.id);
    if (daemon?.tokenHash !== link.daemon.tokenHash) return link.socket.close(REVOKED);
    if (!(await this.directory.confirm(link))) return link.socket.close(REPLACED);
    const agents: string[] = (await this.store.usesOf(daemon)).map(({ name }) => name);
    const isKnown: boolean =
      link.commands?.size === agents.length && agents.every((agent) => link.commands!.has(agent));
    if (isKnown || link.protocol !== PROTOCOL) return;

    await link.sync(agents);
    await this.directory.confirm(link);
    const ids: number[] = [...(await this.store.findMany(AGENTS, daemon.namespaceId, agents)).values()].map(
      ({ id }) => id,
    );
    for (const listener of this.extensions.of(SYNC_LISTENERS)) await listener.onSynced(ids);
  }
}
