import { isJsonObject } from '../../../platform/json/json-text.js';
import { Flag, Nested, NestedList, OneOf, Text, TextList } from '../../../platform/validation/fields.js';
import { parseDto } from '../../../platform/validation/parse-dto.js';
import { fileLine, type IncomingEvent } from '../incoming-event.js';
import type { OutgoingReply, Posted } from '../platform-exchanges.js';
import type { HookRequest } from './hook-request.js';
import { storable } from './payload.js';
import type { PlatformClient } from './platform-client.js';
import type { Platform, HookContent } from './platform.js';
import { verifyStandardWebhook } from './signatures.js';

const MAX_ID_LENGTH: number = 200;

class GenericSenderDto {
  @Text({ max: MAX_ID_LENGTH }) id!: string;
  @Text({ min: 0, max: 200, optional: true }) name?: string;
  @Flag({ optional: true }) isBot?: boolean;
}

class GenericFileDto {
  @Text({ max: MAX_ID_LENGTH, optional: true }) id?: string;
  @Text({ max: 2000, optional: true }) name?: string;
  @Text({ max: 200, optional: true, description: 'Its media type' }) type?: string;
  @Text({ max: 2000, optional: true }) url?: string;
}

export class GenericMessageDto {
  @Text({ max: MAX_ID_LENGTH, description: 'Unique in its channel. A second message with it is a duplicate' })
  id!: string;
  @Text({ max: MAX_ID_LENGTH }) channel!: string;
  @Text({ min: 0, max: 1_000_000 }) text!: string;
  @Nested(GenericSenderDto) sender!: GenericSenderDto;
  @Text({ max: MAX_ID_LENGTH, optional: true, description: 'For a reply, the id of the message that began the thread' })
  threadId?: string;
  @Flag({ optional: true, description: 'Whether the channel is a one-to-one conversation' }) direct?: boolean;
  @TextList({ max: MAX_ID_LENGTH, maxItems: 1000, optional: true, description: 'The ids of mentioned users' })
  mentions?: string[];
  @Text({ min: 0, max: 4000, optional: true, description: 'The text that it quotes' }) quote?: string;
  @Text({ max: 40, optional: true, description: 'When it was written. By default, when it arrives' }) time?: string;
  @Text({ min: 0, max: 200, optional: true }) channelName?: string;
  @Text({ min: 0, max: 2000, optional: true }) topic?: string;
  @Text({ max: MAX_ID_LENGTH, optional: true, description: "If it is an agent's reply coming back, that reply's id" })
  replyId?: string;
  @NestedList(GenericFileDto, { maxItems: 100, optional: true, description: 'Passed on to agents, and not fetched' })
  files?: GenericFileDto[];
  @OneOf(['edited', 'deleted'], { optional: true, description: 'What has become of the earlier message with this id' })
  change?: 'edited' | 'deleted';
}

/** Our own format, for a bridge to any other chat platform. */
export const GENERIC: Platform = {
  carries: 'chat',
  fields: ['botUserId', 'replyUrl'],
  replies: { post },
  verify: verifyStandardWebhook,
  read,
};

function identityOf(channel: string, id: string): string {
  return JSON.stringify([channel, id]);
}

function read({ payload }: HookRequest, account: string | undefined): HookContent {
  const message: GenericMessageDto = parseDto(GenericMessageDto, mended(payload.value));
  const { id, channel, sender, threadId, quote, mentions, files, change, time = new Date().toISOString() } = message;
  const identity: string = identityOf(channel, id);
  const text: string = [message.text, ...(files ?? []).map(fileLine)].filter(Boolean).join('\n');
  if (change !== undefined) return { kind: 'amendment', identity, text: change === 'edited' ? text : null, mentions };

  const event: IncomingEvent = {
    identity,
    conversation: { id: channel, name: message.channelName, topic: message.topic, isDirect: message.direct },
    threadId: threadId === id ? undefined : threadId,
    message: { id, text, sender, quote, time, files },
    mentions,
    isEcho: sender.id === account,
    replyId: message.replyId,
  };
  return { kind: 'event', event };
}

/** A bridge sends until it gets a 200, so a character that cannot be stored is replaced, not refused. */
function mended(value: unknown): unknown {
  if (typeof value === 'string') return storable(value);
  if (Array.isArray(value)) return value.map(mended);
  if (!isJsonObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, mended(each)]));
}

async function post(client: PlatformClient, { id, to, agent, text }: OutgoingReply): Promise<Posted> {
  const channel: string = to.conversation.id;
  const { payload } = await client.postSigned(id, {
    type: 'reply.created',
    timestamp: to.message.time,
    data: { id, channel, threadId: to.threadId, agent, text },
  });
  const messageId: string | undefined = payload.at('id').label;
  return { messageId, identity: messageId && identityOf(channel, messageId) };
}
