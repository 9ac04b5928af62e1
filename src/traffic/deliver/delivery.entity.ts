import { Column, Entity, PrimaryGeneratedColumn } from 'typeorm';
import type { RuntimeTarget } from '../../workbench/rules/chain.js';
import type { AttemptRun } from './attempt-log.js';
import type { Retries } from './retry-policy.js';

export type DeliveryStatus = 'pending' | 'delivered' | 'dead' | 'dismissed';
export const DELIVERY_STATUSES: readonly DeliveryStatus[] = ['pending', 'delivered', 'dead', 'dismissed'];

export const DELIVERY_QUEUE: string = 'deliveries';

/** One event handed to one agent. */
@Entity('deliveries')
export class DeliveryEntity {
  @PrimaryGeneratedColumn() id!: number;
  @Column('integer') namespaceId!: number;
  /** The id that the agent sees, the same on every attempt. */
  @Column('varchar') publicId!: string;
  /** The group of its jobs. The agent itself is known by its name. */
  @Column('integer') agentId!: number;
  @Column('varchar') agent!: string;
  @Column('integer') eventId!: number;
  @Column('integer') evaluationId!: number;
  @Column('varchar') conversationKey!: string;
  /** A repository event whose sender nobody vouched for. It must never start a daemon's command. */
  @Column('boolean') isFromStranger!: boolean;
  @Column('simple-json', { nullable: true }) runtime!: RuntimeTarget | null;
  @Column('varchar') status!: DeliveryStatus;
  @Column('integer') attempts!: number;
  @Column('simple-json', { nullable: true }) attemptLog!: readonly AttemptRun[] | null;
  @Column('simple-json', { nullable: true }) retries!: Retries | null;
  @Column('datetime', { nullable: true }) lastAttemptAt!: Date | null;
  @Column('datetime', { nullable: true }) nextAttemptAt!: Date | null;
  @Column('varchar', { nullable: true }) lastError!: string | null;
  @Column('datetime') createdAt!: Date;
  /** When it was delivered or dismissed. Retention counts from then, so it spares dead letters. */
  @Column('datetime', { nullable: true }) settledAt!: Date | null;
  /** Its history holds the conversation's messages after the event with this id, and at most so many. */
  @Column('integer') historyAfter!: number;
  @Column('integer') historyLimit!: number;
  /** Its conversation's key, from its first failure until the agent has accepted its messages in some delivery. */
  @Column('varchar', { nullable: true }) unseenIn!: string | null;
  /** The body, frozen when the event was judged. Null once delivered, where the namespace keeps no text. */
  @Column('text', { nullable: true }) payload!: string | null;
}
