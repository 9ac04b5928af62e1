import { Not } from 'typeorm';
import type { Transaction } from '../../platform/database/database.js';
import { type IncomingEvent, REPLY_ID_PREFIX } from '../../workbench/connectors/incoming-event.js';
import type { Posted } from '../../workbench/connectors/platform-exchanges.js';
import { EventEntity, keyOf } from './event.entity.js';

// A platform sends our own post back as an event, before or after it answers the call that made it. Either way the
// stored reply takes the identity of that event, which is then a duplicate: it is not judged, and history holds it once.

export function hasComeBack({ identity, replyKey }: EventEntity): boolean {
  return identity !== replyKey;
}

/** The id of the stored reply that this event is. Only the first to claim a reply is believed, so a copy hides nothing. */
export async function recogniseReply(
  transaction: Transaction,
  connectorId: number,
  { replyId, identity, conversation, message }: IncomingEvent,
): Promise<number | undefined> {
  if (!replyId?.startsWith(REPLY_ID_PREFIX)) return undefined;
  const key: string = replyId.slice(REPLY_ID_PREFIX.length);
  const reply: EventEntity | null = await transaction.findOneBy(EventEntity, {
    identity: key,
    replyKey: key,
    conversationKey: keyOf(connectorId, conversation.id),
  });
  if (reply === null) return undefined;
  await adopt(transaction, reply, keyOf(connectorId, identity), message.id);
  return reply.id;
}

export async function expectEcho(transaction: Transaction, reply: EventEntity, posted: Posted): Promise<void> {
  if (posted.identity === undefined) return;
  const identity: string = keyOf(reply.connectorId, posted.identity);
  // An echo that came first, and did not say which reply it is, has been stored as a message of its own.
  const { affected } = await transaction.update(EventEntity, { identity, id: Not(reply.id) }, { entry: null });
  await adopt(transaction, reply, affected ? reply.identity : identity, posted.messageId);
}

async function adopt(
  transaction: Transaction,
  { id, entry }: EventEntity,
  identity: string,
  messageId?: string,
): Promise<void> {
  await transaction.update(EventEntity, id, { identity, ...(entry && { entry: { ...entry, id: messageId } }) });
}
