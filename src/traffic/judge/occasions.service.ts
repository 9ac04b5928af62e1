import { Injectable } from '@nestjs/common';
import { Database } from '../../platform/database/database.js';
import { findRows } from '../../platform/database/rows.js';
import { ResourceStore } from '../../resources/resource-store.js';
import { ConnectorCalls } from '../../workbench/connectors/connector-calls.js';
import { type Connector, CONNECTORS } from '../../workbench/connectors/connector.js';
import type { Gathered } from '../../workbench/connectors/platform-exchanges.js';
import { MAX_HISTORY } from '../../workbench/evaluations/context/context-builder.js';
import type { Entry } from '../../workbench/evaluations/context/material.js';
import { EventLog } from '../intake/event-log.js';
import { type EventEntity, ThreadAgentEntity } from '../intake/event.entity.js';
import { agentsNamedIn, type Occasion } from './occasion.js';

/** For all calls to a code host's API about one event, inside the evaluation's own deadline. */
const FETCH_MS: number = 1500;

export interface Audience {
  /** The agents that could get the event. */
  readonly agents: readonly string[];
  /** Whether any of them is a daemon's, which makes it worth asking the host who the sender is. */
  readonly hasDaemon: boolean;
  readonly authors?: readonly string[];
}

export interface LiveOccasion extends Occasion {
  readonly stored: EventEntity;
  readonly joined: readonly ThreadAgentEntity[];
}

/** Reads what surrounds a stored event. */
@Injectable()
export class OccasionsService {
  constructor(
    private readonly database: Database,
    private readonly store: ResourceStore,
    private readonly log: EventLog,
    private readonly platforms: ConnectorCalls,
  ) {}

  async of(stored: EventEntity, audience: Audience): Promise<LiveOccasion> {
    const { content: event, threadKey } = stored;
    const connector: Connector | undefined = await this.store.findById(CONNECTORS, stored.connectorId);
    const joined: ThreadAgentEntity[] = await findRows(
      this.database.read,
      ThreadAgentEntity,
      'thread_key = ? ORDER BY id',
      [threadKey],
    );
    const account: string | undefined = connector?.state.account ?? event.account;
    const mentionsOurAccount: boolean = event.mentions?.some((id) => id === account) ?? false;
    const named: string[] = agentsNamedIn(event.message.text, audience.agents);

    let gathering: Promise<Gathered> | undefined;
    return {
      stored,
      event,
      joined,
      platform: connector?.state.platform ?? 'unknown',
      named: named.length > 0 || mentionsOurAccount ? named : await this.otherAccountsMentioned(stored, connector),
      mentionsOurAccount,
      threadAgents: joined.map(({ agent }) => agent),
      isTrusted: await this.isTrusted(stored, connector, audience),
      surroundings: (limit) => this.surroundings(stored, () => (gathering ??= this.gather(stored, connector)), limit),
    };
  }

  /** An agent may speak through a connector of its own, and is then mentioned by that one's account. */
  private async otherAccountsMentioned(
    { namespaceId, content }: EventEntity,
    connector?: Connector,
  ): Promise<string[]> {
    if (!content.mentions?.length) return [];
    const connectors: Connector[] = await this.store.all(CONNECTORS, namespaceId);
    return connectors
      .filter(
        ({ state }) =>
          state.platform === connector?.state.platform && content.mentions!.some((id) => id === state.account),
      )
      .map(({ state }) => `@${state.account}`);
  }

  private async isTrusted(
    { content }: EventEntity,
    connector: Connector | undefined,
    { authors = [], hasDaemon }: Audience,
  ): Promise<boolean> {
    if (content.repository === undefined) return true;
    const login: string = content.message.sender.id.toLowerCase();
    if (content.repository.isCollaborator || authors.some((author) => author.toLowerCase() === login)) return true;
    return (
      hasDaemon &&
      connector !== undefined &&
      (await this.platforms.hasWriteAccess(connector, content, AbortSignal.timeout(FETCH_MS))) === true
    );
  }

  private async surroundings(
    stored: EventEntity,
    gather: () => Promise<Gathered>,
    historyLimit: number = MAX_HISTORY,
  ): ReturnType<Occasion['surroundings']> {
    // One more than is sent, so that the context can say that there were more.
    const history: Entry[] = await this.log.before(stored, historyLimit + 1);
    const gathered: Gathered = await gather();
    return { history: merged(history, gathered.discussion ?? [], stored.content.message.id), ...gathered };
  }

  private async gather({ content }: EventEntity, connector?: Connector): Promise<Gathered> {
    if (content.repository === undefined || connector === undefined) return { gaps: [] };
    return this.platforms.gather(connector, content, AbortSignal.timeout(FETCH_MS));
  }
}

/** The host knows comments from before the hook was set up. Only the log knows the other events. */
function merged(logged: readonly Entry[], fetched: readonly Entry[], currentId: string): Entry[] {
  if (fetched.length === 0) return [...logged];
  const known: Set<string | undefined> = new Set([currentId, ...logged.map(({ id }) => id)]);
  const timeOf = ({ time }: Entry): number => Date.parse(time ?? '') || Number.MAX_SAFE_INTEGER;
  const unknown: Entry[] = fetched.filter(({ id }) => !known.has(id));
  return unknown.length === 0 ? [...logged] : [...unknown, ...logged].toSorted((a, b) => timeOf(a) - timeOf(b));
}
