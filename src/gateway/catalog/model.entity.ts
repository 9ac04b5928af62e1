import { Column, Entity, PrimaryGeneratedColumn } from 'typeorm';
import type { NamespaceKind } from '../../identity/teams/namespace.entity.js';
import type { StoredSecrets } from '../../platform/secrets/stored-secrets.js';
import type { ModelDocument } from './model-document.js';

/** The address of the classifier that runs inside the server. */
export const EMBEDDED_ENDPOINT: string = 'verdict://embedded';

@Entity('models')
export class ModelEntity {
  @PrimaryGeneratedColumn() id!: number;
  @Column('integer') namespaceId!: number;
  @Column('varchar') catalogId!: string;
  @Column('varchar') type!: NamespaceKind;
  @Column('varchar') namespace!: string;
  /** Its creator, or 0 if it is public. It is part of the catalog id, so it stays when they leave the team. */
  @Column('integer') ownerUserId!: number;
  @Column('varchar') name!: string;
  @Column('varchar') nameKey!: string;
  /** Its `model_id`, by which it can be called too. */
  @Column('varchar', { nullable: true }) providerModelId!: string | null;
  /** Where executions go. Only a decision model has one. */
  @Column('varchar', { nullable: true }) endpoint!: string | null;
  /** With its secrets masked, so it is safe to show. */
  @Column('simple-json') document!: ModelDocument;
  @Column('simple-json') secrets!: StoredSecrets;
  @Column('boolean') isActive!: boolean;
  /** Rises with each save. Clients know it as `resourceVersion`. */
  @Column('integer') revision!: number;
  @Column('datetime') createdAt!: Date;
  @Column('datetime') updatedAt!: Date;
}

export type Model = Omit<ModelEntity, 'providerModelId' | 'revision' | 'createdAt' | 'updatedAt'>;

/** Model names compare without regard to letter case. */
export function nameKeyOf(name: string): string {
  return name.toLowerCase();
}
