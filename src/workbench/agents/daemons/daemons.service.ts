import { Injectable } from '@nestjs/common';
import { AskLater } from '../../../gateway/decisions/admission/stored-work.js';
import type { Relay } from '../../../gateway/decisions/provider-client.js';
import { ApiError } from '../../../platform/errors/api-error.js';
import { Extends } from '../../../platform/extensions.js';
import type { JsonObject } from '../../../platform/json/json-text.js';
import type { Attempt } from '../../../platform/outbound/attempt.js';
import type { OutboundReply, OutboundRequest } from '../../../platform/outbound/outbound-client.js';
import { ResourceStore } from '../../../resources/resource-store.js';
import { RELAY_FINDER, type RelayFinder } from '../../evaluations/relays.js';
import type { Agent } from '../agent.js';
import { DaemonLinks, type DaemonWork } from './daemon-links.js';
import { attemptOf, replyOf } from './daemon-results.js';
import { type Daemon, DAEMONS, type DaemonStatus } from './daemon.js';
import { type Presence, statusOf } from './presence.js';
import type { CommandRequest } from './protocol.js';

const RECONNECT_MS: number = 1000;

class DaemonAway extends ApiError {
  constructor(cause: string) {
    super(503, 'daemon_unavailable', cause, { retryable: true });
  }
}

export interface LinkedDaemon {
  readonly daemon: Daemon;
  /** Undefined while it is not connected. */
  readonly presence?: Presence;
}

export interface Availability extends Pick<DaemonStatus, 'state'> {
  readonly problems: readonly string[];
  /** The one daemon that serves all of the agents, if there is one. */
  readonly relay?: Relay;
}

/** What the server asks of daemons: to run a command, and to call a provider. */
@Injectable()
@Extends(RELAY_FINDER)
export class DaemonsService implements RelayFinder {
  constructor(
    private readonly store: ResourceStore,
    private readonly links: DaemonLinks,
  ) {}

  async relayNamed(namespaceId: number, name: string): Promise<Relay | undefined> {
    const daemon: Daemon | undefined = await this.store.find(DAEMONS, namespaceId, name);
    return daemon && this.relayThrough(daemon);
  }

  /** The daemons of these agents, which must be of one namespace, by name. */
  async of(agents: readonly Agent[]): Promise<Map<string, LinkedDaemon>> {
    const names: string[] = [...new Set(agents.flatMap(({ spec }) => spec.daemon ?? []))];
    const linked: Map<string, LinkedDaemon> = new Map();
    if (names.length === 0) return linked;
    for (const [name, daemon] of await this.store.findMany(DAEMONS, agents[0]!.namespaceId, names)) {
      linked.set(name, { daemon, presence: await this.links.presenceOf(daemon) });
    }
    return linked;
  }

  /** Agents can work as long as one of them can. Deliveries to the others wait, so one machine stops nobody else. */
  availabilityOf(agents: readonly Agent[], daemons: ReadonlyMap<string, LinkedDaemon>): Availability {
    const homes: (LinkedDaemon | undefined)[] = agents.map(({ spec }) => daemons.get(spec.daemon ?? ''));
    const statuses: DaemonStatus[] = homes.map((home, index) =>
      home === undefined ? { state: 'ready' } : statusOf(home.daemon, home.presence, [agents[index]!.name]),
    );
    return {
      state: statuses.some(({ state }) => state === 'ready') ? 'ready' : statuses[0]!.state,
      problems: [...new Set(statuses.flatMap(({ message }) => message ?? []))],
      relay: new Set(homes).size === 1 ? homes[0] && this.relayThrough(homes[0].daemon) : undefined,
    };
  }

  /** An attempt lasts as long as the command, so a conversation's next message waits for it. */
  async deliver(agent: Agent, request: Omit<CommandRequest, 'agent'>, shutdown: AbortSignal): Promise<Attempt> {
    const daemon: Daemon | undefined = await this.store.findById(DAEMONS, agent.state.daemonId!);
    try {
      return attemptOf(
        await this.call(daemon, { type: 'deliver', request: { ...request, agent: agent.name } }, shutdown),
      );
    } catch (error: unknown) {
      if (error instanceof DaemonAway) return { result: 'away', cause: error.message };
      throw error;
    }
  }

  private relayThrough({ id, name }: Daemon): Relay {
    const send = async ({ signal, ...request }: OutboundRequest, timeoutMs?: number): Promise<OutboundReply> => {
      try {
        return replyOf(
          name,
          await this.call(await this.store.findById(DAEMONS, id), { type: 'evaluate', request, timeoutMs }, signal),
        );
      } catch (error: unknown) {
        // A lost link says nothing about the model, so a stored event is judged anew, and held if need be.
        throw error instanceof DaemonAway && timeoutMs !== undefined
          ? new AskLater(error.message, RECONNECT_MS)
          : error;
      }
    };
    return { name, send };
  }

  private async call(daemon: Daemon | undefined, work: DaemonWork, signal: AbortSignal): Promise<JsonObject> {
    if (daemon === undefined) throw new DaemonAway('The daemon has been deleted');
    const presence: Presence | undefined = await this.links.presenceOf(daemon);
    const { message } = statusOf(daemon, presence, []);
    if (message !== undefined) throw new DaemonAway(message);
    const result: JsonObject | null = await this.links.call(daemon, presence!, work, signal);
    if (result === null) throw new DaemonAway(`The daemon '${daemon.name}' disconnected`);
    return result;
  }
}
