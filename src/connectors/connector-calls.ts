import { Injectable } from '@nestjs/common';
import { OutboundClient } from '../platform/outbound/outbound-client.js';
import { ResourceStore } from '../resources/resource-store.js';
import {
  ConnectorPort,
  type Gathered,
  type OutgoingReply,
  type PlatformCalls,
  type Posting,
  type RoutedConnector,
} from '../routing/connector-port.js';
import type { IncomingEvent } from '../routing/events/incoming-event.js';
import type { Connector } from './connector.js';
import { gather, orNothing } from './gather.js';
import { CallFailed, type Link, PlatformClient } from './platforms/platform-client.js';
import type { Platform } from './platforms/platform.js';
import { PLATFORMS } from './platforms/platforms.js';

/** What routing asks of a platform, done by that platform's strategy with one connector's address and token. */
@Injectable()
export class ConnectorCalls implements PlatformCalls {
  constructor(
    private readonly outbound: OutboundClient,
    private readonly store: ResourceStore,
    port: ConnectorPort,
  ) {
    port.calls = this;
  }

  gather(connector: RoutedConnector, event: IncomingEvent, signal: AbortSignal): Promise<Gathered> {
    const [{ host }, client] = this.open(connector, signal);
    return gather(host!, client, event);
  }

  async isCollaborator(connector: RoutedConnector, event: IncomingEvent, signal: AbortSignal): Promise<boolean> {
    const [{ host }, client] = this.open(connector, signal);
    return (await orNothing(host!.isCollaborator(client, event.repository!, event.message.sender.id))) ?? false;
  }

  async post(connector: RoutedConnector, reply: OutgoingReply, signal: AbortSignal): Promise<Posting> {
    const [platform, client] = this.open(connector, signal);
    try {
      return { result: 'accepted', ...(await platform.post(client, reply)) };
    } catch (error: unknown) {
      if (error instanceof CallFailed) return error.attempt;
      throw error;
    }
  }

  private open(routed: RoutedConnector, signal: AbortSignal): [Platform, PlatformClient] {
    const connector: Connector = routed as Connector;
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
