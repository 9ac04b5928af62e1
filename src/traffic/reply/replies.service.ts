import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { Database, isDuplicateKey, type Transaction } from '../../platform/database/database.js';
import { insertRow } from '../../platform/database/rows.js';
import { conflict } from '../../platform/errors/api-error.js';
import { Extends } from '../../platform/extensions.js';
import { JobQueue } from '../../platform/queue/job-queue.js';
import { ResourceStore } from '../../resources/resource-store.js';
import type { Agent } from '../../workbench/agents/agent.js';
import { type Connector, CONNECTORS } from '../../workbench/connectors/connector.js';
import { type IncomingEvent, REPLY_ID_PREFIX } from '../../workbench/connectors/incoming-event.js';
import { partsOf } from '../../workbench/connectors/reply-parts.js';
import { cutEntry } from '../../workbench/evaluations/context/context-builder.js';
import { DeliveriesService } from '../deliver/deliveries.service.js';
import type { DeliveryEntity } from '../deliver/delivery.entity.js';
import { REPLY_KEEPER, type ReplyKeeper } from '../deliver/reply-keeper.js';
import { entryOf, EventLog } from '../intake/event-log.js';
import { EventEntity, keyOf } from '../intake/event.entity.js';

export const REPLY_QUEUE: string = 'replies';
const MAX_REPLIES_TO_A_DELIVERY: number = 100;

interface Part {
  readonly identity: string;
  readonly text: string;
  readonly partOf: string | undefined;
}

/** An agent's reply joins its conversation's history at once, and is posted from there. */
@Injectable()
@Extends(REPLY_KEEPER)
export class RepliesService implements ReplyKeeper {
  constructor(
    private readonly database: Database,
    private readonly queue: JobQueue,
    private readonly store: ResourceStore,
    private readonly deliveries: DeliveriesService,
    private readonly log: EventLog,
  ) {}

  /** A second reply with the same `key` gives the first, so that an agent can retry safely. */
  async reply(agent: Agent, deliveryId: string, text: string, key: string = randomUUID()): Promise<EventEntity> {
    const delivery: DeliveryEntity = await this.deliveries.require({
      namespaceId: agent.namespaceId,
      agent: agent.name,
      publicId: deliveryId,
    });
    const replyKey: string = identityOf(delivery, key);
    const first: EventEntity | null = await this.database.read.findOneBy(EventEntity, { replyKey });
    if (first !== null) return first;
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
      return this.database.read.findOneByOrFail(EventEntity, { replyKey });
    }
  }

  /**
   * A reply that is too long for its platform is stored as several, so that each is posted, retried and recognised on
   * its own. This gives the last, whose status is that of the whole, or nothing if the delivered message is not kept.
   */
  async add(
    transaction: Transaction,
    delivery: DeliveryEntity,
    text: string,
    key: string,
  ): Promise<EventEntity | undefined> {
    const answered: EventEntity | undefined = await this.log.find(delivery.eventId);
    if (answered === undefined) return undefined;

    const connector: Connector | undefined = await this.store.findById(CONNECTORS, answered.connectorId);
    const texts: string[] = connector === undefined ? [text] : partsOf(connector, text);
    const whole: string = identityOf(delivery, key);
    const partOf: string | undefined = texts.length > 1 ? whole : undefined;
    let last: EventEntity | undefined;
    for (const [index, part] of texts.entries()) {
      const identity: string = index === texts.length - 1 ? whole : keyOf(index + 1, whole);
      last = await this.insert(transaction, delivery, answered, { identity, text: part, partOf });
    }
    return last;
  }

  private async insert(
    transaction: Transaction,
    delivery: DeliveryEntity,
    { namespaceId, connectorId, connector, conversation, conversationKey, threadKey, content: to }: EventEntity,
    { identity, text, partOf }: Part,
  ): Promise<EventEntity> {
    const createdAt: Date = new Date();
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
      partOf,
    };
    const reply: EventEntity = await insertRow(transaction, EventEntity, {
      namespaceId,
      connectorId,
      connector,
      identity,
      conversationKey,
      threadKey,
      status: 'posting',
      replyTo: delivery.id,
      replyKey: identity,
      edits: 0,
      conversation,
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
