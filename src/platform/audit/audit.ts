import type { Transaction } from '../database/database.js';
import { insertRow } from '../database/rows.js';
import type { JsonObject } from '../json/json-text.js';
import { type AuditAction, type AuditDetails, AuditEntryEntity } from './audit-entry.entity.js';

/** A Model may hold any number of fields of its own, under any names. */
const MAX_FIELDS_NAMED: number = 50;
const MAX_FIELD_NAME: number = 100;

/** Who made a change: a user, or one of the three constants below. */
export interface Actor {
  readonly id: number | null;
  readonly userName: string;
}

export const SERVER: Actor = { id: null, userName: 'server' };
export const OPERATOR: Actor = { id: null, userName: 'command line' };
export const HOST_APP: Actor = { id: null, userName: 'host app' };

export interface AuditSubject {
  readonly namespaceId: number;
  readonly kind: string;
  readonly name: string;
}

/** Takes the change's own transaction, so that neither is ever stored without the other. */
export async function audit(
  transaction: Transaction,
  { id: actorId, userName: actor }: Actor,
  action: AuditAction,
  { namespaceId, kind, name }: AuditSubject,
  details: AuditDetails = {},
): Promise<void> {
  const createdAt: Date = new Date();
  await insertRow(transaction, AuditEntryEntity, {
    namespaceId,
    actorId,
    actor,
    action,
    kind,
    name,
    details,
    createdAt,
  });
}

/** The names of the fields that differ, and never their values. */
export function changedFields(before: object, after: object): string[] {
  const [old, current] = [before as JsonObject, after as JsonObject];
  return Object.keys({ ...old, ...current })
    .filter((field) => JSON.stringify(old[field] ?? null) !== JSON.stringify(current[field] ?? null))
    .slice(0, MAX_FIELDS_NAMED)
    .map((field) => field.slice(0, MAX_FIELD_NAME).toWellFormed());
}
