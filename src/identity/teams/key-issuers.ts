import type { Actor } from '../../platform/audit/audit.js';
import type { Transaction } from '../../platform/database/database.js';
import { ExtensionPoint } from '../../platform/extensions.js';
import type { User } from './user.entity.js';

/** A later module that gives users keys or tokens of their own, which a deactivation ends for good. */
export interface KeyIssuer {
  revokeAllOf(transaction: Transaction, actor: Actor, user: User): Promise<void>;
}

export const KEY_ISSUERS: ExtensionPoint<KeyIssuer> = new ExtensionPoint();
