import { Column, Entity, PrimaryGeneratedColumn } from 'typeorm';

export type DeliveryStatus = 'pending' | 'delivered' | 'dead';
export const DELIVERY_STATUSES: readonly DeliveryStatus[] = ['pending', 'delivered', 'dead'];

export const DELIVERY_QUEUE: string = 'deliveries';

/** One event handed to one agent. The pair is unique, so an agent never gets a message under two ids. */
@Entity('deliveries')
export class DeliveryEntity {
  @PrimaryGeneratedColumn() id!: number;
  @Column('integer') namespaceId!: number;
  /** The id that the agent sees, the same on every attempt. */
  @Column('varchar') publicId!: string;
  @Column('integer') agentId!: number;
  @Column('varchar') agent!: string;
  @Column('integer') eventId!: number;
  @Column('integer') evaluationId!: number;
  @Column('varchar') conversationKey!: string;
  /** A repository event whose sender nobody vouched for. It must never start a daemon's command. */
  @Column('boolean') isFromStranger!: boolean;
  @Column('varchar') status!: DeliveryStatus;
  @Column('integer') attempts!: number;
  @Column('datetime', { nullable: true }) failingSince!: Date | null;
  @Column('datetime', { nullable: true }) lastAttemptAt!: Date | null;
  @Column('datetime', { nullable: true }) nextAttemptAt!: Date | null;
  @Column('varchar', { nullable: true }) lastError!: string | null;
  @Column('datetime') createdAt!: Date;
  /** The body, frozen when the event was judged. Null once delivered, where the namespace keeps no text. */
  @Column('text', { nullable: true }) payload!: string | null;
}
