import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { Database, isDuplicateKey, type Transaction } from '../../platform/database/database.js';
import { insertRow } from '../../platform/database/rows.js';
import { conflict } from '../../platform/errors/api-error.js';
import { Extends } from '../../platform/extensions.js';
import { JobQueue } from '../../platform/queue/job-queue.js';
import type { Agent } from '../../workbench/agents/agent.js';
import { type IncomingEvent, REPLY_ID_PREFIX } from '../../workbench/connectors/incoming-event.js';
import { cutEntry } from '../../workbench/evaluations/context/context-builder.js';
import { DeliveriesService } from '../deliver/deliveries.service.js';
import type { DeliveryEntity } from '../deliver/delivery.entity.js';
import { REPLY_KEEPER, type ReplyKeeper } from '../deliver/reply-keeper.js';
import { entryOf, EventLog } from '../intake/event-log.js';
import { EventEntity, keyOf } from '../intake/event.entity.js';

export const REPLY_QUEUE: string = 'replies';
const MAX_REPLIES_TO_A_DELIVERY: number = 100;

/** An agent's reply joins its conversation's history at once, and is posted from there. */
@Injectable()
@Extends(REPLY_KEEPER)
export class RepliesService implements ReplyKeeper {
  constructor(
    private readonly database: Database,
    private readonly queue: JobQueue,
    private readonly deliveries: DeliveriesService,
    private readonly log: EventLog,
  ) {}

  /** A second reply with the same `key` gives the first, so that an agent can retry safely. */
  async reply(agent: Agent, deliveryId: string, text: string, key: string = randomUUID()): Promise<EventEntity> {
    const delivery: DeliveryEntity = await this.deliveries.require({ agentId: agent.id, publicId: deliveryId });
    if ((await this.database.read.countBy(EventEntity, { replyTo: delivery.id })) >= MAX_REPLIES_TO_A_DELIVERY) {
      throw conflict(`A delivery may have at most ${MAX_REPLIES_TO_A_DELIVERY} replies`);
    }
    try {
      const reply: EventEntity | undefined = await this.database.write((transaction) =>
        this.add(transaction, delivery, text, key),
      );
      if (reply === undefined)
        throw conflict('The message of this delivery is no longer kept, so there is nowhere to reply');
      return reply;
    } catch (error: unknown) {
      if (!isDuplicateKey(error)) throw error;
      return this.database.read.findOneByOrFail(EventEntity, { replyKey: identityOf(delivery, key) });
    }
  }

  /** Gives nothing if the message that was delivered is no longer kept. */
  async add(
    transaction: Transaction,
    delivery: DeliveryEntity,
    text: string,
    key: string,
  ): Promise<EventEntity | undefined> {
    const answered: EventEntity | undefined = await this.log.find(delivery.eventId);
    if (answered === undefined) return undefined;

    const { namespaceId, connectorId, connector, conversationKey, threadKey, content: to } = answered;
    const createdAt: Date = new Date();
    const identity: string = identityOf(delivery, key);
    const content: IncomingEvent = {
      ...to,
      identity,
      threadId: to.threadId ?? (to.repository || to.conversation.isDirect ? undefined : to.message.id),
      message: {
        id: REPLY_ID_PREFIX + identity,
        text,
        sender: { id: delivery.agent, isBot: true },
        time: createdAt.toISOString(),
      },
      mentions: undefined,
    };
    const reply: EventEntity = await insertRow(transaction, EventEntity, {
      namespaceId,
      connectorId,
      connector,
      identity,
      conversationKey,
      threadKey,
      status: 'posting',
      heldBy: null,
      replyTo: delivery.id,
      replyKey: identity,
      agentId: delivery.agentId,
      createdAt,
      detail: {},
      entry: cutEntry(entryOf(content)),
      content,
    });
    await this.queue.add(transaction, {
      queue: REPLY_QUEUE,
      subjectId: reply.id,
      groupId: connectorId,
      lane: `replies ${threadKey}`,
    });
    return reply;
  }
}

function identityOf({ publicId }: DeliveryEntity, key: string): string {
  return keyOf(0, publicId, key);
}
