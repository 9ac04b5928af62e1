import { Injectable } from '@nestjs/common';
import type { FailedAttempt } from '../agents/deliveries/attempt.js';
import type { Entry, PullRequest } from '../evaluations/context/material.js';
import type { KindOf } from '../resources/resource-store.js';
import type { Resource } from '../resources/resource.entity.js';
import type { IncomingEvent } from './events/incoming-event.js';

/** All that routing needs to know of a connector. */
export interface ConnectorState {
  readonly platform: string;
  readonly carries: 'chat' | 'repositories';
  /** The platform's id for the account that our agents speak as. */
  readonly account?: string;
}

export type RoutedConnector = Resource<object, ConnectorState>;

export const CONNECTORS: KindOf<RoutedConnector> = { name: 'Connector' };

/** What a code host's API adds to an event. */
export interface Gathered {
  /** Comments from before the event, oldest first. Absent if they could not be read. */
  readonly discussion?: readonly Entry[];
  readonly pullRequest?: PullRequest;
  /** What is missing, such as `pull_request_unavailable`. */
  readonly gaps: readonly string[];
}

export interface OutgoingReply {
  /** The same on every attempt. */
  readonly id: string;
  /** The reply as an event, in the conversation and the thread where it belongs. */
  readonly to: IncomingEvent;
  readonly agent: string;
  readonly text: string;
}

/** The identity under which a post will come back as an event, and its id in a history, where the platform says. */
export interface Posted {
  readonly identity?: string;
  readonly messageId?: string;
}

export type Posting = ({ readonly result: 'accepted' } & Posted) | FailedAttempt;

/** The calls back to a platform. Each ends when its signal fires. */
export interface PlatformCalls {
  /** Gives what it could read, and never rejects. */
  gather(connector: RoutedConnector, event: IncomingEvent, signal: AbortSignal): Promise<Gathered>;
  /** False unless the host confirms it. */
  isCollaborator(connector: RoutedConnector, event: IncomingEvent, signal: AbortSignal): Promise<boolean>;
  /** Rejects with an `OutboundError` if there is no answer. */
  post(connector: RoutedConnector, reply: OutgoingReply, signal: AbortSignal): Promise<Posting>;
}

/** Connectors depend on routing, so they fill this in. */
@Injectable()
export class ConnectorPort {
  calls!: PlatformCalls;
}
