import { hash } from 'node:crypto';
import { Column, Entity, PrimaryGeneratedColumn } from 'typeorm';
import type { Conversation, IncomingEvent } from '../../workbench/connectors/incoming-event.js';
import type { HistoryEntry } from '../../workbench/evaluations/context/context-parts.js';
import type { RuntimeTarget } from '../../workbench/rules/chain.js';
import type { Retries } from '../deliver/retry-policy.js';

/** An incoming event is `pending`, `held`, `settled` or `failed`. An agent's reply is `posting`, `posted` or `failed`. */
export type EventStatus = 'pending' | 'held' | 'settled' | 'posting' | 'posted' | 'failed';
export const EVENT_STATUSES: readonly EventStatus[] = ['pending', 'held', 'settled', 'posting', 'posted', 'failed'];

export const EVENT_QUEUE: string = 'events';

export function keyOf(connectorId: number, ...ids: string[]): string {
  return hash('sha256', JSON.stringify([connectorId, ...ids]));
}

export interface EventDetail {
  /** Why a reply has not been posted, or an event could not be judged. */
  readonly error?: string;
  readonly retries?: Retries;
  /** Whether the platform has said that the message was deleted. */
  readonly isDeleted?: boolean;
}

/** A message in a conversation: one that came in, or an agent's reply. Its id is its place in line. */
@Entity('events')
export class EventEntity {
  @PrimaryGeneratedColumn() id!: number;
  @Column('integer') namespaceId!: number;
  @Column('integer') connectorId!: number;
  @Column('varchar') connector!: string;
  /** These three are hashed with the connector's id, so a platform's ids of any length fit and never collide. */
  @Column('varchar') identity!: string;
  @Column('varchar') conversationKey!: string;
  @Column('varchar') threadKey!: string;
  @Column('varchar') status!: EventStatus;
  /** For a reply: the delivery that it answers, and what makes a retry of it harmless. */
  @Column('integer', { nullable: true }) replyTo!: number | null;
  @Column('varchar', { nullable: true }) replyKey!: string | null;
  @Column('datetime') createdAt!: Date;
  /** When it got its last status. Retention counts from then. */
  @Column('datetime', { nullable: true }) settledAt?: Date | null;
  /** How often it has been sent back to be judged again, by an edit or after a fault. */
  @Column('integer') edits!: number;
  @Column('simple-json', { nullable: true }) conversation!: Omit<Conversation, 'topic'>;
  @Column('simple-json') detail!: EventDetail;
  /** What later messages see of it, already cut to size. Null where the namespace keeps no text. */
  @Column('simple-json', { nullable: true }) entry!: HistoryEntry | null;
  @Column('simple-json', { nullable: true }) content!: IncomingEvent;
}

/** An agent that has joined a thread, with the runtime that it keeps there. The first to join owns the thread. */
@Entity('thread_agents')
export class ThreadAgentEntity {
  @PrimaryGeneratedColumn() id!: number;
  @Column('integer') namespaceId!: number;
  @Column('varchar') threadKey!: string;
  @Column('varchar') agent!: string;
  @Column('simple-json', { nullable: true }) runtime!: RuntimeTarget | null;
  @Column('datetime') activeAt!: Date;
}
