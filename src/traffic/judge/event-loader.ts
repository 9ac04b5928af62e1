import { Injectable } from '@nestjs/common';
import { Database } from '../../platform/database/database.js';
import { marksFor } from '../../platform/database/rows.js';
import type { FailedAttempt } from '../../platform/outbound/attempt.js';
import { ResourceStore } from '../../resources/resource-store.js';
import type { Agent } from '../../workbench/agents/agent.js';
import { BindingLoader, type LoadedBinding } from '../../workbench/bindings/binding-loader.js';
import { BindingPlaces, type Coverage } from '../../workbench/bindings/binding-places.js';
import type { EventFacts } from '../../workbench/bindings/uses/binding-use.js';
import { ConnectorCalls } from '../../workbench/connectors/connector-calls.js';
import { type Connector, CONNECTORS } from '../../workbench/connectors/connector.js';
import type { IncomingEvent } from '../../workbench/connectors/incoming-event.js';
import { MAX_HISTORY } from '../../workbench/evaluations/context/context-builder.js';
import type { HistoryEntry } from '../../workbench/evaluations/context/context-parts.js';
import { HistorySettingsService } from '../../workbench/evaluations/history/history-settings.service.js';
import { cannotRun } from '../../workbench/rules/situation.js';
import { DeliveryStore } from '../deliver/delivery-store.js';
import { ConversationHistory } from '../intake/conversation-history.js';
import type { EventEntity } from '../intake/event.entity.js';
import { agentsNamedIn } from '../intake/mentions.js';
import { HoldStore } from './holds/hold-store.js';
import type { HoldEntity } from './holds/hold.entity.js';
import type { LoadedEvent, StoredEvent, Surroundings } from './loaded-event.js';
import type { Plan } from './plan.js';
import { bindingsThatMayAsk } from './screening.js';
import { ThreadStore } from './thread-store.js';

/** For all calls to a code host's API about one event. */
const FETCH_MS: number = 1500;

/** An event is held if the host does not say in time, so this can be longer. */
const SENDER_MS: number = 5000;

const NOTHING: Surroundings = { history: [], gaps: [], spentMs: 0 };

/** Agents that get an event with no rule asked, on the word of a member or because its binding is gone. */
export interface Release {
  readonly agents: readonly Agent[];
  readonly authors?: readonly string[];
}

interface Purpose extends Coverage {
  /** If it is no longer on its first way through, the event waits behind no other. */
  readonly wasHeld?: boolean;
  readonly release?: Release;
}

/** The first step of an event's path: it reads what judging needs, and writes nothing. */
@Injectable()
export class EventLoader {
  constructor(
    private readonly database: Database,
    private readonly store: ResourceStore,
    private readonly places: BindingPlaces,
    private readonly bindings: BindingLoader,
    private readonly holds: HoldStore,
    private readonly threads: ThreadStore,
    private readonly deliveries: DeliveryStore,
    private readonly history: ConversationHistory,
    private readonly historySettings: HistorySettingsService,
    private readonly platforms: ConnectorCalls,
  ) {}

  /** For all the bindings of its place, but those that hold it already. */
  async load(stored: EventEntity): Promise<StoredEvent> {
    const { bindings, learned } = await this.coverageOf(stored);
    const held: HoldEntity[] = stored.edits > 0 ? await this.holds.ofEvents([stored.id]) : [];
    return this.loadFor(stored, {
      bindings: bindings.filter(({ id }) => !held.some(({ bindingId }) => bindingId === id)),
      learned,
    });
  }

  coverageOf({ namespaceId, connectorId, content }: EventEntity): Promise<Coverage> {
    return this.places.ofEvent(namespaceId, connectorId, content);
  }

  async loadFor(
    stored: EventEntity,
    { bindings: saved, learned, wasHeld = false, release }: Purpose,
  ): Promise<StoredEvent> {
    const { namespaceId, content } = stored;
    const connector: Connector | undefined = await this.store.findById(CONNECTORS, stored.connectorId);
    const bindings: LoadedBinding[] = await this.bindings.loadAll(saved);
    const agents: readonly Agent[] = release?.agents ?? bindings.flatMap((binding) => [...binding.agents.values()]);
    const names: string[] = [
      ...new Set([...saved.flatMap(({ state }) => state.agents), ...agents.map(({ name }) => name)]),
    ];
    const isFresh: boolean = stored.edits === 0 && !wasHeld && release === undefined;

    const event: StoredEvent = {
      stored,
      namespaceId,
      content,
      learned,
      wasHeld,
      bindings,
      platform: connector?.state.platform ?? 'unknown',
      channel: content.conversation.id,
      isDirect: content.conversation.isDirect,
      // Before the thread, so that an earlier message which leaves its hold meanwhile is seen in one or the other.
      heldAhead:
        wasHeld || release
          ? new Map()
          : await this.holds.aheadOf(
              stored,
              saved.map(({ id }) => id),
            ),
      thread: await this.threads.agentsOf(stored.threadKey),
      served: isFresh ? [] : await this.deliveries.agentsServed(stored.id),
      runtimes: await this.bindings.loadAll(await this.places.ofRuntimes(namespaceId, names)),
      keepsText: (await this.historySettings.of(namespaceId)).keepsText,
      ...(await this.mentionsIn(stored, connector, names)),
      ...(await this.senderOf(
        content,
        connector,
        agents,
        release?.authors ?? saved[0]?.spec.authors,
        release ? [] : bindings,
      )),
      surroundings: NOTHING,
    };
    const asking: LoadedBinding[] = bindingsThatMayAsk(event, release !== undefined);
    return asking.length === 0
      ? event
      : { ...event, surroundings: await this.surroundingsOf(event, connector, asking) };
  }

  /** Whether rules or a question that a plan rests on have changed since. A new display name does not count. */
  async isOutdated({ evaluations, holds }: Plan): Promise<boolean> {
    const used: Map<number, string> = new Map();
    for (const { binding, record } of [...evaluations, ...holds.flatMap(({ evaluation }) => evaluation ?? [])]) {
      if (binding === undefined || record.asked === undefined) continue;
      used.set(binding.id!, JSON.stringify(binding.spec));
      for (const { decision } of binding.steps.values()) used.set(decision.id, JSON.stringify(decision.state));
    }
    if (used.size === 0) return false;
    // Written out, and compared as text, since every judged event makes this read.
    const now: { id: number; content: string }[] = await this.database.query(
      `SELECT id, CASE kind WHEN 'Binding' THEN spec ELSE state END AS content FROM resources WHERE id IN (${marksFor([...used])})`,
      [...used.keys()],
    );
    return now.length < used.size || now.some(({ id, content }) => content !== used.get(id));
  }

  private async mentionsIn(
    { namespaceId, content }: EventEntity,
    connector: Connector | undefined,
    agents: readonly string[],
  ): Promise<Pick<EventFacts, 'named' | 'mentionsOurAccount'>> {
    const { mentions = [], message } = content;
    const account: string | undefined = connector?.state.account ?? content.account;
    const mentionsOurAccount: boolean = mentions.some((id) => id === account);
    const named: string[] = agentsNamedIn(message.text, agents);
    if (named.length > 0 || mentionsOurAccount || mentions.length === 0) return { named, mentionsOurAccount };

    // An agent may speak through a connector of its own, and is then mentioned by that one's account.
    const others: Connector[] = (await this.store.all(CONNECTORS, namespaceId)).filter(
      ({ state }) => state.platform === connector?.state.platform && mentions.some((id) => id === state.account),
    );
    return { named: others.map(({ state }) => `@${state.account}`), mentionsOurAccount };
  }

  /** The host is asked only when a daemon's agent could get the event now. */
  private async senderOf(
    content: IncomingEvent,
    connector: Connector | undefined,
    agents: readonly Agent[],
    authors: readonly string[] = [],
    bindings: readonly LoadedBinding[],
  ): Promise<Pick<LoadedEvent, 'isTrusted' | 'senderUnknown'>> {
    const login: string = content.message.sender.id.toLowerCase();
    if (
      content.repository === undefined ||
      content.repository.isCollaborator ||
      authors.some((author) => author.toLowerCase() === login)
    )
      return { isTrusted: true };
    if (connector === undefined || content.isEcho || !agents.some(({ spec }) => spec.daemon !== undefined))
      return { isTrusted: false };
    if (bindings.some(({ status, spec }) => cannotRun(status) && spec.mode !== 'observe'))
      return { isTrusted: false, senderUnknown: 'The code host is not asked while the binding cannot run' };

    const access: boolean | FailedAttempt = await this.platforms.hasWriteAccess(
      connector,
      content,
      AbortSignal.timeout(SENDER_MS),
    );
    return typeof access === 'boolean' ? { isTrusted: access } : { isTrusted: false, senderUnknown: access.cause };
  }

  private async surroundingsOf(
    { stored, content, keepsText }: StoredEvent,
    connector: Connector | undefined,
    asking: readonly LoadedBinding[],
  ): Promise<Surroundings> {
    // One more than is sent, so that the context can say that there were more.
    const limit: number = Math.max(...asking.map(({ spec }) => spec.history ?? MAX_HISTORY)) + 1;
    const logged: HistoryEntry[] = keepsText ? await this.history.before(stored, limit) : [];
    if (content.repository === undefined || connector === undefined) return { ...NOTHING, history: logged };

    const startedAt: number = performance.now();
    const { discussion = [], ...gathered } = await this.platforms.gather(
      connector,
      content,
      AbortSignal.timeout(FETCH_MS),
    );
    return {
      ...gathered,
      history: merged(logged, discussion, content.message.id),
      spentMs: performance.now() - startedAt,
    };
  }
}

/** The host knows comments from before the hook was set up. Only the log knows the other events. */
function merged(logged: readonly HistoryEntry[], fetched: readonly HistoryEntry[], currentId: string): HistoryEntry[] {
  if (fetched.length === 0) return [...logged];
  const known: Set<string | undefined> = new Set([currentId, ...logged.map(({ id }) => id)]);
  const timeOf = ({ time }: HistoryEntry): number => Date.parse(time ?? '') || Number.MAX_SAFE_INTEGER;
  const unknown: HistoryEntry[] = fetched.filter(({ id }) => !known.has(id));
  return unknown.length === 0 ? [...logged] : [...unknown, ...logged].toSorted((a, b) => timeOf(a) - timeOf(b));
}
