import { Injectable } from '@nestjs/common';
import type { FailedAttempt } from '../../platform/outbound/attempt.js';
import { OutboundClient } from '../../platform/outbound/outbound-client.js';
import { ResourceStore } from '../../resources/resource-store.js';
import type { Connector } from './connector.js';
import { gather, orNothing } from './gather.js';
import type { IncomingEvent } from './incoming-event.js';
import type { Gathered, OutgoingReply, Posting } from './platform-exchanges.js';
import { CallFailed, type Link, PlatformClient } from './platforms/platform-client.js';
import type { Platform } from './platforms/platform.js';
import { PLATFORMS } from './platforms/platforms.js';

/** What traffic asks of a platform, done by that platform's strategy with one connector's address and token. */
@Injectable()
export class ConnectorCalls {
  constructor(
    private readonly outbound: OutboundClient,
    private readonly store: ResourceStore,
  ) {}

  /** Gives what it could read, and never rejects. */
  gather(connector: Connector, event: IncomingEvent, signal: AbortSignal): Promise<Gathered> {
    const [{ host }, client] = this.open(connector, signal);
    return gather(host!, client, event);
  }

  /** Whether the sender may write to the repository, or why the host could not say just now. It never rejects. */
  async hasWriteAccess(
    connector: Connector,
    event: IncomingEvent,
    signal: AbortSignal,
  ): Promise<boolean | FailedAttempt> {
    const [{ host }, client] = this.open(connector, signal);
    return (await orNothing(host!.isCollaborator(client, event.repository!, event.message.sender.id))) ?? false;
  }

  /** Rejects with an `OutboundError` if there is no answer. */
  async post(connector: Connector, reply: OutgoingReply, signal: AbortSignal): Promise<Posting> {
    const [platform, client] = this.open(connector, signal);
    try {
      return { result: 'accepted', ...(await platform.post(client, reply)) };
    } catch (error: unknown) {
      if (error instanceof CallFailed) return error.attempt;
      throw error;
    }
  }

  private open(connector: Connector, signal: AbortSignal): [Platform, PlatformClient] {
    const { platform: name, baseUrl, token, replyUrl } = connector.spec;
    const platform: Platform = PLATFORMS[name];
    const link: Link = {
      // With neither, nothing says that the events come from the public host.
      root: (baseUrl ?? token) === undefined ? undefined : platform.api?.root(baseUrl),
      replyUrl,
      hasToken: token !== undefined,
      headers: () => (token === undefined ? {} : platform.api!.headers(this.store.secret(connector, ['token'])!)),
      secret: () => this.store.secret(connector, ['secret'])!,
    };
    return [platform, new PlatformClient(this.outbound, link, signal)];
  }
}
