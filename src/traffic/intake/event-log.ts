import { Injectable } from '@nestjs/common';
import { In, IsNull, Not } from 'typeorm';
import { Database, isDuplicateKey, type Reader, type Transaction } from '../../platform/database/database.js';
import { findRow, insertRow, updateRow } from '../../platform/database/rows.js';
import { JobQueue } from '../../platform/queue/job-queue.js';
import type { Connector } from '../../workbench/connectors/connector.js';
import { type IncomingEvent, threadOf } from '../../workbench/connectors/incoming-event.js';
import { cutEntry } from '../../workbench/evaluations/context/context-builder.js';
import type { Entry } from '../../workbench/evaluations/context/material.js';
import { HistorySettingsService } from '../../workbench/evaluations/history/history-settings.service.js';
import { expiredIds, Retention } from '../../workbench/evaluations/history/retention.js';
import { recogniseReply } from './echoes.js';
import { EVENT_QUEUE, EventEntity, type EventStatus, keyOf, ThreadAgentEntity } from './event.entity.js';

export interface Receipt {
  readonly status: 'stored' | 'duplicate';
  readonly eventId?: number;
}

export function entryOf({ message: { id, sender, text, quote, time }, threadId }: IncomingEvent): Entry {
  return { id, sender: { id: sender.id }, text, quote, threadId, time };
}

/** The record of every conversation. */
@Injectable()
export class EventLog {
  constructor(
    private readonly database: Database,
    private readonly queue: JobQueue,
    private readonly historySettings: HistorySettingsService,
    retention: Retention,
  ) {
    retention.register(async (transaction, expired) => {
      const events: number[] = await expiredIds(transaction, EventEntity, expired, {
        status: In(['settled', 'posted', 'failed']),
      });
      if (events.length > 0) await transaction.delete(EventEntity, events);
      const joined: number[] = await expiredIds(transaction, ThreadAgentEntity, expired, {}, 'activeAt');
      if (joined.length > 0) await transaction.delete(ThreadAgentEntity, joined);
      return Math.max(events.length, joined.length);
    });
  }

  /** Stores an event and its place in line. Once this returns it may be acknowledged, and will get one outcome. */
  async receive(connector: Connector, event: IncomingEvent): Promise<Receipt> {
    const identity: string = keyOf(connector.id, event.identity);
    try {
      return await this.database.write(async (transaction) => {
        const replyId: number | undefined = await recogniseReply(transaction, connector.id, event);
        if (replyId !== undefined) return { status: 'duplicate', eventId: replyId };
        return { status: 'stored', eventId: await this.insert(transaction, connector, event) };
      }, 'grouped');
    } catch (error: unknown) {
      if (!isDuplicateKey(error)) throw error;
      return { status: 'duplicate', eventId: (await entryAt(this.database.read, identity))?.id };
    }
  }

  /** Changes what later messages see of an earlier one, or with null hides it. Nothing is judged again. */
  amend(
    { id: connectorId }: Connector,
    { identity, text }: { identity: string; text: string | null; mentions?: readonly string[] },
  ): Promise<number | undefined> {
    return this.database.write(async (transaction) => {
      const event: Pick<EventEntity, 'id' | 'entry'> | null = await entryAt(transaction, keyOf(connectorId, identity));
      if (event !== null && text === null)
        await transaction.update(EventEntity, { id: event.id, replyTo: IsNull() }, { detail: { isDeleted: true } });
      if (!event?.entry) return undefined;
      const entry: Entry | null = text === null ? null : cutEntry({ ...event.entry, text, truncated: undefined });
      // The event may just have been settled where no text is kept.
      await transaction.update(EventEntity, { id: event.id, entry: Not(IsNull()) }, { entry });
      return event.id;
    });
  }

  find(id: number): Promise<EventEntity | undefined> {
    return findRow(this.database.read, EventEntity, id);
  }

  /** The newest messages of the conversation before this one, oldest first. Skipped ones and replies count. */
  async before(event: EventEntity, limit: number, unseenBy?: { agentId: number; afterId: number }): Promise<Entry[]> {
    if (limit === 0 || !(await this.historySettings.of(event.namespaceId)).keepsText) return [];
    const rows: { entry: string }[] = await this.database.query(
      `SELECT entry FROM events
       WHERE conversation_key = ? AND id < ? AND id > ? AND entry IS NOT NULL AND (agent_id IS NULL OR agent_id <> ?)
       ORDER BY id DESC LIMIT ?`,
      [event.conversationKey, event.id, unseenBy?.afterId ?? 0, unseenBy?.agentId ?? 0, limit],
    );
    return (JSON.parse(`[${rows.map(({ entry }) => entry).join(',')}]`) as Entry[]).toReversed();
  }

  /** Those of them that have come since the agent's last delivery there, without its own replies. */
  async unseenBy(transaction: Transaction, agentId: number, event: EventEntity, limit: number): Promise<Entry[]> {
    const [last] = await transaction.query<{ id: number | null }[]>(
      'SELECT MAX(event_id) AS id FROM deliveries WHERE agent_id = ? AND conversation_key = ?',
      [agentId, event.conversationKey],
    );
    return this.before(event, limit, { agentId, afterId: last?.id ?? 0 });
  }

  /** Gives an event its last status, and drops its text if the namespace keeps none. */
  async close(
    transaction: Transaction,
    event: EventEntity,
    status: EventStatus,
    changes: Partial<EventEntity> = {},
  ): Promise<void> {
    const { keepsText } = await this.historySettings.of(event.namespaceId);
    const textless: Partial<EventEntity> = keepsText ? {} : { entry: null, content: withoutText(event.content) };
    await updateRow(transaction, EventEntity, event, {
      status,
      heldBy: null,
      detail: { isDeleted: event.detail.isDeleted },
      ...changes,
      ...textless,
    });
  }

  private async insert(transaction: Transaction, connector: Connector, event: IncomingEvent): Promise<number> {
    const { id: connectorId, namespaceId } = connector;
    const threadKey: string = keyOf(connectorId, event.conversation.id, threadOf(event));
    const { id } = await insertRow(transaction, EventEntity, {
      namespaceId,
      connectorId,
      connector: connector.name,
      identity: keyOf(connectorId, event.identity),
      conversationKey: keyOf(connectorId, event.conversation.id),
      threadKey,
      status: 'pending',
      heldBy: null,
      replyTo: null,
      replyKey: null,
      agentId: null,
      createdAt: new Date(),
      detail: {},
      entry: cutEntry(entryOf(event)),
      content: event,
    });
    // A reply must wait for the message above it, to learn which agents have the thread.
    await this.queue.add(transaction, {
      queue: EVENT_QUEUE,
      subjectId: id,
      groupId: namespaceId,
      lane: `thread ${threadKey}`,
    });
    return id;
  }
}

function entryAt(reader: Reader, identity: string): Promise<Pick<EventEntity, 'id' | 'entry'> | null> {
  return reader.findOne(EventEntity, { select: { id: true, entry: true }, where: { identity } });
}

/** What is left is enough to post a reply. */
function withoutText({ conversation, message, repository, ...rest }: IncomingEvent): IncomingEvent {
  return {
    ...rest,
    conversation: { id: conversation.id, isDirect: conversation.isDirect },
    message: { id: message.id, sender: message.sender, text: '' },
    repository: repository && {
      ...repository,
      subject: { kind: repository.subject.kind, number: repository.subject.number, title: '', body: '' },
    },
  };
}
