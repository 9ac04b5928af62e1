import type { Transaction } from '../../platform/database/database.js';
import { ExtensionPoint } from '../../platform/extensions.js';
import type { DeliveryEntity } from './delivery.entity.js';

/** Stores a reply that an agent gave in its answer to a delivery. */
export interface ReplyKeeper {
  /** `key` tells the replies to one delivery apart: the database refuses a second reply with the same key. */
  add(transaction: Transaction, delivery: DeliveryEntity, text: string, key: string): Promise<unknown>;
}

export const REPLY_KEEPER: ExtensionPoint<ReplyKeeper> = new ExtensionPoint();
