import { Column, Entity, PrimaryColumn, PrimaryGeneratedColumn } from 'typeorm';
import type { StoredSecrets } from '../platform/secrets/stored-secrets.js';

/** One table holds every kind of workbench resource. */
@Entity('resources')
export class ResourceEntity {
  @PrimaryGeneratedColumn() id!: number;
  @Column('integer') namespaceId!: number;
  @Column('varchar') kind!: string;
  @Column('varchar') name!: string;
  @Column('varchar', { nullable: true }) displayName!: string | null;
  @Column('simple-json', { nullable: true }) labels!: object | null;
  /** What its author wrote, with secrets masked. */
  @Column('simple-json') spec!: object;
  /** What its kind worked out on saving. Clients never set it. */
  @Column('simple-json') state!: object;
  @Column('simple-json') secrets!: StoredSecrets;
  @Column('varchar', { nullable: true }) tokenHash!: string | null;
  /** When its token was last used, in milliseconds, for a kind that notes that. */
  @Column('integer', { nullable: true }) lastUsedAt?: number | null;
  /** Rises with each save. Clients know it as `resourceVersion`. */
  @Column('integer') revision!: number;
  @Column('integer') savedByUserId!: number;
  @Column('datetime') createdAt!: Date;
  @Column('datetime') updatedAt!: Date;
}

export interface Resource<Spec extends object = object, State extends object = object> extends ResourceEntity {
  readonly spec: Spec;
  readonly state: State;
}

/** One resource uses another. */
@Entity('resource_references')
export class ResourceReferenceEntity {
  @PrimaryColumn('integer') fromId!: number;
  @PrimaryColumn('integer') toId!: number;
}
