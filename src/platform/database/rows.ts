import type { QueryDeepPartialEntity } from 'typeorm';
import type { EntityClass, Transaction } from './database.js';

/** Inserts a row, and returns it with the id that the database gave it. */
export async function insertRow<Entity extends { id: number }>(
  transaction: Transaction,
  entity: EntityClass<Entity>,
  values: Omit<Entity, 'id'>,
): Promise<Entity> {
  const row: Entity = Object.assign(new entity(), values);
  await transaction.insert(entity, row as QueryDeepPartialEntity<Entity>);
  return row;
}

/** Updates the columns whose change is not undefined, and returns the row as it now is. */
export async function updateRow<Entity extends { id: number }>(
  transaction: Transaction,
  entity: EntityClass<Entity>,
  row: Entity,
  changes: Partial<Entity>,
): Promise<Entity> {
  const given: object = Object.fromEntries(Object.entries(changes).filter(([, value]) => value !== undefined));
  await transaction.update(entity, row.id, given);
  return Object.assign(new entity(), row, given);
}

/** A parameter for `LOWER(column) LIKE ? ESCAPE '!'` that finds the text anywhere, wildcards and all. */
export function containing(text: string): string {
  return `%${text.toLowerCase().replace(/[!%_]/g, '!$&')}%`;
}
