import { Column, Entity, PrimaryGeneratedColumn } from 'typeorm';

export type AuditAction = 'created' | 'updated' | 'deleted' | 'secrets_renewed' | 'topped_up';
export const AUDIT_ACTIONS: readonly AuditAction[] = ['created', 'updated', 'deleted', 'secrets_renewed', 'topped_up'];

/** Names of fields, and the few values that are never a secret or somebody's text. */
export type AuditDetails = Readonly<Record<string, string | number | boolean | null | undefined | readonly string[]>>;

/** One change. It holds names rather than references, so that it outlives what it is about. */
@Entity('audit_entries')
export class AuditEntryEntity {
  @PrimaryGeneratedColumn() id!: number;
  @Column('integer') namespaceId!: number;
  /** Null when it was no user, and `actor` says what it was instead. */
  @Column('integer', { nullable: true }) actorId!: number | null;
  @Column('varchar') actor!: string;
  @Column('varchar') action!: AuditAction;
  @Column('varchar') kind!: string;
  @Column('varchar') name!: string;
  @Column('simple-json') details!: AuditDetails;
  @Column('datetime') createdAt!: Date;
}
