import { Injectable } from '@nestjs/common';
import type { Relay } from '../../../gateway/decisions/provider-client.js';
import { ApiError } from '../../../platform/errors/api-error.js';
import { Extends } from '../../../platform/extensions.js';
import type { JsonObject } from '../../../platform/json/json-text.js';
import type { Attempt } from '../../../platform/outbound/attempt.js';
import type { OutboundReply, OutboundRequest } from '../../../platform/outbound/outbound-client.js';
import { OutboundError } from '../../../platform/outbound/outbound-error.js';
import { ResourceStore } from '../../../resources/resource-store.js';
import { RELAY_FINDER, type RelayFinder } from '../../evaluations/relays.js';
import { type Agent, MAX_REPLY_LENGTH } from '../agent.js';
import { DaemonLinks, type Work } from './daemon-links.js';
import { type Daemon, DAEMONS, type DaemonStatus } from './daemon.js';
import { type Presence, statusOf } from './presence.js';
import type { Calls } from './protocol.js';

/** `EX_DATAERR`: the command says that this input will never work. */
const DO_NOT_RETRY: number = 65;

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

  /** Agents can work as long as one of them can. Deliveries to the others wait, so one machine stops nobody else. */
  async availabilityOf(agents: readonly Agent[]): Promise<Availability> {
    const names: string[] = [...new Set(agents.flatMap(({ spec }) => spec.daemon ?? []))];
    if (names.length === 0) return { state: 'ready', problems: [] };
    const daemons: Map<string, Daemon> = await this.store.findMany(DAEMONS, agents[0]!.namespaceId, names);
    const homes: (Daemon | undefined)[] = agents.map(({ spec }) => daemons.get(spec.daemon ?? ''));
    const presences: Map<Daemon, Presence | undefined> = new Map();
    for (const daemon of daemons.values()) presences.set(daemon, await this.links.presenceOf(daemon));
    const statuses: DaemonStatus[] = homes.map((daemon, index) =>
      daemon === undefined ? { state: 'ready' } : statusOf(daemon, presences.get(daemon), [agents[index]!.name]),
    );
    return {
      state: statuses.some(({ state }) => state === 'ready') ? 'ready' : statuses[0]!.state,
      problems: [...new Set(statuses.flatMap(({ message }) => message ?? []))],
      relay: new Set(homes).size === 1 ? homes[0] && this.relayThrough(homes[0]) : undefined,
    };
  }

  /** An attempt lasts as long as the command, so a conversation's next message waits for it. */
  async deliver(
    agent: Agent,
    delivery: { publicId: string; payload: string | null; isFromStranger: boolean },
    shutdown: AbortSignal,
  ): Promise<Attempt> {
    // Routing has checked this too, but the agent may have moved to a daemon since.
    if (delivery.isFromStranger)
      return { result: 'refused for good', cause: "A stranger's event may not start a command" };
    const daemon: Daemon | undefined = await this.store.findById(DAEMONS, agent.state.daemonId!);
    try {
      const request: Calls['deliver']['request'] = {
        deliveryId: delivery.publicId,
        agent: agent.name,
        payload: delivery.payload!,
      };
      return attemptOf(await this.call(daemon, { type: 'deliver', request }, shutdown));
    } catch (error: unknown) {
      if (error instanceof ApiError) return { result: 'away', cause: error.message };
      throw error;
    }
  }

  private relayThrough({ id, name }: Daemon): Relay {
    const send = async ({ signal, ...request }: OutboundRequest): Promise<OutboundReply> => {
      const { failure, status, body } = await this.call(
        await this.store.findById(DAEMONS, id),
        { type: 'evaluate', request },
        signal,
      );
      if (failure === 'full') throw new ApiError(429, 'upstream_rate_limited', `The daemon '${name}' is full`);
      if (failure === 'address refused') {
        throw new OutboundError(
          failure,
          `The daemon '${name}' needs the provider's host in its own VERDICT_TRUSTED_HOSTS`,
        );
      }
      if (typeof status === 'number' && typeof body === 'string')
        return { status, headers: {}, body: Buffer.from(body, 'base64') };
      throw new OutboundError(failure === 'unreachable' ? failure : 'unusable reply', 'The daemon got no usable reply');
    };
    return { name, send };
  }

  private async call(daemon: Daemon | undefined, work: Work, signal: AbortSignal): Promise<JsonObject> {
    const gone = (cause: string): ApiError => new ApiError(503, 'daemon_unavailable', cause, { retryable: true });
    if (daemon === undefined) throw gone('The daemon has been deleted');
    const presence: Presence | undefined = await this.links.presenceOf(daemon);
    const { message } = statusOf(daemon, presence, []);
    if (message !== undefined) throw gone(message);
    const result: JsonObject | null = await this.links.call(daemon, presence!, work, signal);
    if (result === null) throw gone(`The daemon '${daemon.name}' disconnected`);
    return result;
  }
}

function attemptOf({ end, code, reply }: JsonObject): Attempt {
  if (end === 'exited' && code === 0) {
    const text: string = typeof reply === 'string' ? reply.replaceAll('\0', '').trim() : '';
    return { result: 'accepted', reply: text.slice(0, MAX_REPLY_LENGTH).toWellFormed() };
  }
  if (end === 'exited' && Number.isInteger(code)) {
    return {
      result: code === DO_NOT_RETRY ? 'refused for good' : 'failed',
      cause: `The command exited with ${code as number}`,
    };
  }
  const causes: Map<unknown, string> = new Map([
    ['timed out', 'The command ran past its timeout'],
    ['not started', "The command could not be started. See the daemon's log"],
    ['no command', 'The daemon has no command for this agent'],
  ]);
  return { result: 'failed', cause: causes.get(end) ?? 'The command was killed' };
}
