import { Column, Entity, LessThanOrEqual, MoreThan, PrimaryColumn } from 'typeorm';
import type { Transaction } from '../platform/database/database.js';
import type { Resource } from './resource.entity.js';

/** A token that was replaced, and goes on working while programs move to the new one. */
@Entity('retired_tokens')
export class RetiredTokenEntity {
  @PrimaryColumn('varchar') tokenHash!: string;
  @Column('integer') resourceId!: number;
  /** In milliseconds. */
  @Column('integer') expiresAt!: number;
}

/** Lets the resource's token work for so much longer. Earlier ones end by then too, so 0 ends them all. */
export async function retireToken(
  transaction: Transaction,
  { id: resourceId, tokenHash }: Resource,
  graceSeconds: number,
): Promise<void> {
  const now: number = Date.now();
  const expiresAt: number = now + graceSeconds * 1000;
  if (tokenHash !== null) await transaction.insert(RetiredTokenEntity, { tokenHash, resourceId, expiresAt });
  await transaction.update(RetiredTokenEntity, { resourceId, expiresAt: MoreThan(expiresAt) }, { expiresAt });
  await transaction.delete(RetiredTokenEntity, { resourceId, expiresAt: LessThanOrEqual(now) });
}
