import { Column, Entity, PrimaryGeneratedColumn } from 'typeorm';
import type { Transaction } from '../../platform/database/database.js';

export type NamespaceKind = 'user' | 'group' | 'public';

export const PUBLIC_NAMESPACE_ID: number = 1;
/** Everyone's name for their own namespace, and the name of the public one. */
export const DEFAULT_NAMESPACE: string = 'default';

/** What every stored row belongs to. It outlives its team, so a team's name can be reused and its id cannot. */
@Entity('namespaces')
export class NamespaceEntity {
  @PrimaryGeneratedColumn() id!: number;
  @Column('varchar') kind!: NamespaceKind;
  @Column('integer') revision!: number;
}

export async function createNamespace(transaction: Transaction, kind: NamespaceKind): Promise<number> {
  const { identifiers } = await transaction.insert(NamespaceEntity, { kind, revision: 0 });
  return Number(identifiers[0]!.id);
}

/** Makes changes to one namespace take turns, so that a check and the write that relies on it cannot be parted. */
export async function lockNamespace(transaction: Transaction, id: number): Promise<void> {
  await transaction.increment(NamespaceEntity, { id }, 'revision', 1);
}
