import { Injectable, Logger } from '@nestjs/common';
import type { WebSocket } from 'ws';
import { describeFault } from '../../platform/errors/describe-fault.js';
import { ResourceStore } from '../../resources/resource-store.js';
import { AGENTS } from '../agent.js';
import { DaemonLink, LinkClosed } from './daemon-link.js';
import { type Daemon, DAEMONS, type DaemonStatus } from './daemon.js';
import { HEARTBEAT_MS, PROTOCOL, REPLACED, REVOKED } from './protocol.js';

type SyncListener = (agentIds: readonly number[]) => Promise<unknown>;

/** The daemons that are connected to this server, and what each has confirmed. */
@Injectable()
export class DaemonLinks {
  private readonly logger: Logger = new Logger('daemons');
  private readonly links: Map<number, DaemonLink> = new Map();
  private readonly listeners: SyncListener[] = [];

  constructor(private readonly store: ResourceStore) {}

  /** The newest connection wins, since an older one may be dead without anybody knowing yet. */
  add(daemon: Daemon, protocol: string, socket: WebSocket): void {
    this.links.get(daemon.id)?.socket.close(REPLACED);
    const link: DaemonLink = new DaemonLink(daemon, protocol, socket);
    this.links.set(daemon.id, link);
    const heartbeat: NodeJS.Timeout = setInterval(() => {
      socket.ping();
      this.sync(daemon.id);
    }, HEARTBEAT_MS).unref();
    socket.once('close', () => {
      clearInterval(heartbeat);
      if (this.links.get(daemon.id) === link) this.links.delete(daemon.id);
    });
    this.sync(daemon.id);
  }

  /** Takes the daemon as it was read just now, so a renewed token cuts the old one off before anything more is sent. */
  to(daemon: Daemon): DaemonLink | undefined {
    const link: DaemonLink | undefined = this.links.get(daemon.id);
    return link?.daemon.tokenHash === daemon.tokenHash ? link : undefined;
  }

  /** Whether the daemon can take work for all of these agents now. */
  statusOf(daemon: Daemon, agents: readonly string[]): DaemonStatus {
    const link: DaemonLink | undefined = this.to(daemon);
    const its = (state: DaemonStatus['state'], cause: string): DaemonStatus => ({
      state,
      message: `The daemon '${daemon.name}' ${cause}`,
    });
    if (link === undefined) return its('daemon_offline', 'is not connected. Run verdict daemon on its machine');
    if (link.protocol !== PROTOCOL)
      return its('unsupported', "speaks another protocol. Run the server's version of Verdict there");
    const { commands } = link;
    const unserved: string | undefined = agents.find((agent) => commands?.get(agent) === false);
    if (unserved !== undefined) return its('unsupported', `has no command for '${unserved}'. Add one on its machine`);
    if (commands !== undefined && agents.every((agent) => commands.has(agent))) return { state: 'ready' };
    return its('pending_sync', 'has not confirmed its agents yet');
  }

  /** Tells a daemon who its agents are now, if that has changed, and drops one whose token no longer holds. */
  sync(daemonId: number): void {
    const link: DaemonLink | undefined = this.links.get(daemonId);
    if (link === undefined) return;
    this.refresh(link).catch((error: unknown) => {
      if (!(error instanceof LinkClosed))
        this.logger.warn({ msg: 'a daemon was not synced', fault: describeFault(error) });
    });
  }

  onSynced(listener: SyncListener): void {
    this.listeners.push(listener);
  }

  private async refresh(link: DaemonLink): Promise<void> {
    const daemon: Daemon | undefined = await this.store.findById(DAEMONS, link.daemon.id);
    if (daemon?.tokenHash !== link.daemon.tokenHash) return link.socket.close(REVOKED);
    const agents: string[] = (await this.store.usesOf(daemon)).map(({ name }) => name);
    const isKnown: boolean =
      link.commands?.size === agents.length && agents.every((agent) => link.commands!.has(agent));
    if (isKnown || link.protocol !== PROTOCOL) return;

    const { unserved } = await link.call('sync', { agents });
    link.commands = new Map(agents.map((agent) => [agent, Array.isArray(unserved) && !unserved.includes(agent)]));
    const ids: number[] = [...(await this.store.findMany(AGENTS, daemon.namespaceId, agents)).values()].map(
      ({ id }) => id,
    );
    for (const listener of this.listeners) await listener(ids);
  }
}
