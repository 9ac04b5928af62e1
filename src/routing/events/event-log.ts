import { hash } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { In } from 'typeorm';
import { cutEntry } from '../../evaluations/context/context-builder.js';
import type { Entry } from '../../evaluations/context/material.js';
import { HistorySettingsService } from '../../evaluations/history/history-settings.service.js';
import { expiredIds, Retention } from '../../evaluations/history/retention.js';
import { Database, isDuplicateKey, type Transaction } from '../../platform/database/database.js';
import { insertRow, updateRow } from '../../platform/database/rows.js';
import { JobQueue } from '../../platform/queue/job-queue.js';
import type { RoutedConnector } from '../connector-port.js';
import { EVENT_QUEUE, EventEntity, type EventStatus, ThreadAgentEntity } from './event.entity.js';
import { type IncomingEvent, threadOf } from './incoming-event.js';

export function keyOf(connectorId: number, ...ids: string[]): string {
  return hash('sha256', JSON.stringify([connectorId, ...ids]));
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
  async receive(connector: RoutedConnector, event: IncomingEvent): Promise<'stored' | 'duplicate'> {
    const { id: connectorId, namespaceId } = connector;
    const threadKey: string = keyOf(connectorId, event.conversation.id, threadOf(event));
    try {
      await this.database.write(async (transaction) => {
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
      });
      return 'stored';
    } catch (error: unknown) {
      if (isDuplicateKey(error)) return 'duplicate';
      throw error;
    }
  }

  async find(id: number): Promise<EventEntity | undefined> {
    return (await this.database.read.findOneBy(EventEntity, { id })) ?? undefined;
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
    return rows.map(({ entry }) => JSON.parse(entry) as Entry).toReversed();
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
    await updateRow(transaction, EventEntity, event, { status, heldBy: null, detail: {}, ...changes, ...textless });
  }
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
