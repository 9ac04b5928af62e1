import { Column, Entity, PrimaryGeneratedColumn } from 'typeorm';
import type { NamespaceKind } from '../../identity/teams/namespace.entity.js';

/** The record of one of an App's executions. It holds none of the caller's text. */
@Entity('calls')
export class CallEntity {
  @PrimaryGeneratedColumn() id!: number;
  @Column('integer') namespaceId!: number;
  @Column('integer') appId!: number;
  @Column('varchar') requestId!: string;
  /** In milliseconds, which takes a quarter of the room of a date. */
  @Column('integer') createdAt!: number;
  /** Who made it, if not the App's own token. */
  @Column('integer', { nullable: true }) userId!: number | null;
  @Column('integer', { nullable: true }) decisionId!: number | null;
  @Column('varchar') modelName!: string;
  @Column('varchar') modelType!: NamespaceKind;
  @Column('varchar', { nullable: true }) answeredBy!: string | null;
  /** A code. A message might quote the text. */
  @Column('varchar', { nullable: true }) error!: string | null;
  @Column('integer', { nullable: true }) latencyMs!: number | null;
  @Column('integer', { nullable: true }) costNanos!: number | null;
  @Column('integer', { nullable: true }) inputTokens!: number | null;
  @Column('integer', { nullable: true }) outputTokens!: number | null;
  @Column('boolean') hasText!: boolean;
  /** As JSON text. */
  @Column('text', { nullable: true }) metadata!: string | null;
  /** As `packAnswers` writes them. */
  @Column('text', { nullable: true }) answers!: string | null;
}

/** The state of a call that was drawn to keep it. */
@Entity('call_texts')
export class CallTextEntity {
  @PrimaryGeneratedColumn() id!: number;
  @Column('integer') namespaceId!: number;
  @Column('integer') appId!: number;
  @Column('varchar') requestId!: string;
  @Column('datetime') createdAt!: Date;
  /** As JSON text. */
  @Column('text') state!: string;
}
