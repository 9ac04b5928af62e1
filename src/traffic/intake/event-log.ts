import { Injectable } from '@nestjs/common';
import type { FindOptionsWhere } from 'typeorm';
import { Database, isDuplicateKey, type Transaction } from '../../platform/database/database.js';
import { findRow, insertRow, updateRow } from '../../platform/database/rows.js';
import { JobQueue } from '../../platform/queue/job-queue.js';
import { BindingPlaces } from '../../workbench/bindings/binding-places.js';
import type { Connector } from '../../workbench/connectors/connector.js';
import { type Amendment, type IncomingEvent, threadOf } from '../../workbench/connectors/incoming-event.js';
import { cutEntry } from '../../workbench/evaluations/context/context-builder.js';
import type { HistoryEntry } from '../../workbench/evaluations/context/context-parts.js';
import { EvaluationRecorder } from '../../workbench/evaluations/history/evaluation-recorder.js';
import { HistorySettingsService } from '../../workbench/evaluations/history/history-settings.service.js';
import { HoldEntity } from '../judge/holds/hold.entity.js';
import { unjudged } from '../judge/plan.js';
import { recogniseReply } from './echoes.js';
import { EVENT_QUEUE, type EventDetail, EventEntity, type EventStatus, keyOf } from './event.entity.js';
import { addsMention } from './mentions.js';

export interface Receipt {
  readonly status: 'stored' | 'duplicate';
  readonly eventId?: number;
}

/** The parts of an event that change after it is stored. */
export type EventProgress = Pick<EventEntity, 'id' | 'status' | 'edits' | 'detail'>;

export function entryOf({ message: { id, sender, text, quote, time }, threadId }: IncomingEvent): HistoryEntry {
  return { id, sender: { id: sender.id }, text, quote, threadId, time };
}

export function conversationOf({ conversation: { id, name, isDirect } }: IncomingEvent): EventEntity['conversation'] {
  return { id, name, isDirect };
}

/** Stores events and their progress. Every event comes through here, which is why its SQL is written out. */
@Injectable()
export class EventLog {
  constructor(
    private readonly database: Database,
    private readonly jobs: JobQueue,
    private readonly places: BindingPlaces,
    private readonly historySettings: HistorySettingsService,
    private readonly recorder: EvaluationRecorder,
  ) {}

  /** Stores an event and its place in line. Once this returns it is on the disk, and may be acknowledged. */
  receive(connector: Connector, event: IncomingEvent): Promise<Receipt> {
    return this.database
      .write<Receipt>(async (transaction) => {
        const replyId: number | undefined = await recogniseReply(transaction, connector.id, event);
        if (replyId !== undefined) return { status: 'duplicate', eventId: replyId };
        return { status: 'stored', eventId: await this.insert(transaction, connector, event) };
      }, 'grouped')
      .catch(async (error: unknown) => {
        if (!isDuplicateKey(error)) throw error;
        // The first copy may still be on its way to the disk.
        await this.database.synced();
        return { status: 'duplicate', eventId: await this.idOf(connector, event.identity) };
      });
  }

  /**
   * Changes what later messages see of an earlier one. It is judged again only if the edit adds a mention. One that is
   * held will be judged as it now reads, or never if it was deleted.
   */
  async amend(connector: Connector, { identity, text, mentions }: Amendment): Promise<number | undefined> {
    const id: number | undefined = await this.idOf(connector, identity);
    if (id === undefined) return undefined;
    return this.database.write(async (transaction) => {
      if ((await this.lock(transaction, id)) === undefined) return undefined;
      const event: EventEntity = (await findRow(transaction, EventEntity, id))!;
      if (event.detail.isDeleted) return undefined;
      if (text === null) {
        const changes: Partial<EventEntity> = { entry: null, detail: { ...event.detail, isDeleted: true } };
        await this.endHolds(transaction, await updateRow(transaction, EventEntity, event, changes));
        return id;
      }

      const content: IncomingEvent = {
        ...event.content,
        message: { ...event.content.message, text },
        mentions: mentions ?? event.content.mentions,
      };
      const isNewlyAddressed: boolean = await this.isNewlyAddressed(connector, event, content);
      if (isNewlyAddressed) await this.judgeAgain(transaction, event, { content, edits: event.edits + 1 });
      else if (await transaction.existsBy(HoldEntity, { eventId: id }))
        await updateRow(transaction, EventEntity, event, { content });
      // Where no text is kept, a settled event has no entry to change.
      if (event.entry)
        await updateRow(transaction, EventEntity, event, {
          entry: cutEntry({ ...event.entry, text, truncated: undefined }),
        });
      return event.entry || isNewlyAddressed ? id : undefined;
    });
  }

  find(id: number): Promise<EventEntity | undefined> {
    return findRow(this.database.read, EventEntity, id);
  }

  /** Reads an event's progress, and keeps others from changing it until the transaction ends. */
  async lock(transaction: Transaction, id: number): Promise<EventProgress | undefined> {
    // On SQLite every write already has the database to itself.
    const locking: string = this.database.dialect === 'mysql' ? 'FOR UPDATE' : '';
    const [row] = await transaction.query<(Omit<EventProgress, 'detail'> & { detail: string })[]>(
      `SELECT id, status, edits, detail FROM events WHERE id = ? ${locking}`,
      [id],
    );
    return row && { ...row, detail: JSON.parse(row.detail) as EventDetail };
  }

  /** Gives an event its last status, and drops its text if the namespace keeps none. */
  async close(
    transaction: Transaction,
    event: EventEntity,
    status: EventStatus,
    changes: Partial<EventEntity> = {},
  ): Promise<void> {
    const { keepsText } = await this.historySettings.of(event.namespaceId, transaction);
    const content: IncomingEvent | undefined = keepsText ? undefined : withoutText(event.content);
    await updateRow(transaction, EventEntity, event, {
      status,
      settledAt: new Date(),
      detail: { isDeleted: event.detail.isDeleted },
      ...changes,
      ...(content && { entry: null, content, conversation: conversationOf(content) }),
    });
  }

  async hold(transaction: Transaction, event: EventEntity): Promise<void> {
    await updateRow(transaction, EventEntity, event, { status: 'held', settledAt: null });
  }

  async judgeAgain(transaction: Transaction, event: EventEntity, changes: Partial<EventEntity> = {}): Promise<void> {
    await updateRow(transaction, EventEntity, event, { ...changes, status: 'pending', settledAt: null });
    await this.enqueue(transaction, event);
  }

  private async insert(transaction: Transaction, connector: Connector, event: IncomingEvent): Promise<number> {
    const { id: connectorId, namespaceId } = connector;
    const stored: EventEntity = await insertRow(transaction, EventEntity, {
      namespaceId,
      connectorId,
      connector: connector.name,
      identity: keyOf(connectorId, event.identity),
      conversationKey: keyOf(connectorId, event.conversation.id),
      threadKey: keyOf(connectorId, event.conversation.id, threadOf(event)),
      status: 'pending',
      replyTo: null,
      replyKey: null,
      createdAt: new Date(),
      edits: 0,
      conversation: conversationOf(event),
      detail: {},
      entry: cutEntry(entryOf(event)),
      content: event,
    });
    await this.enqueue(transaction, stored);
    return stored.id;
  }

  private async endHolds(transaction: Transaction, deleted: EventEntity): Promise<void> {
    const { id: eventId, namespaceId } = deleted;
    const holds: HoldEntity[] = await transaction.findBy(HoldEntity, { eventId });
    if (holds.length === 0) return;
    await transaction.delete(HoldEntity, { eventId });
    for (const { binding } of holds) {
      const { record } = unjudged(namespaceId, 'deleted', { binding: binding ?? undefined });
      await this.recorder.record(transaction, { ...record, source: 'binding', eventId });
    }
    await this.close(transaction, deleted, 'settled');
  }

  /** A reply must wait for the message above it, to learn which agents have the thread. */
  private enqueue(transaction: Transaction, { id, namespaceId, threadKey }: EventEntity): Promise<void> {
    return this.jobs.add(transaction, {
      queue: EVENT_QUEUE,
      subjectId: id,
      groupId: namespaceId,
      lane: `thread ${threadKey}`,
    });
  }

  private async idOf(connector: Connector, identity: string): Promise<number | undefined> {
    const where: FindOptionsWhere<EventEntity> = { identity: keyOf(connector.id, identity) };
    return (await this.database.read.findOne(EventEntity, { select: { id: true }, where }))?.id;
  }

  private async isNewlyAddressed(connector: Connector, event: EventEntity, edited: IncomingEvent): Promise<boolean> {
    if (event.replyTo !== null || edited.repository !== undefined || edited.isEcho) return false;
    const { bindings } = await this.places.ofEvent(event.namespaceId, connector.id, edited);
    const agents: string[] = bindings.flatMap(({ state }) => state.agents);
    return bindings.length > 0 && addsMention(event.content, edited, agents, connector.state.account ?? edited.account);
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
