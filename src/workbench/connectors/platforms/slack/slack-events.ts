import type { IncomingEvent, MessageFile, Sender } from '../../incoming-event.js';
import type { HookRequest } from '../hook-request.js';
import { isoTime, type Payload } from '../payload.js';
import { type HookContent, unused } from '../platform.js';
import { textOf } from './slack-text.js';

export const REPLY_METADATA: string = 'verdict_reply';

/** The subtypes that are new messages. A plain one has none. */
const NEW_MESSAGES: readonly (string | undefined)[] = [
  undefined,
  'file_share',
  'thread_broadcast',
  'me_message',
  'bot_message',
];

/** Not the `event_id`: one mention arrives as a `message` and as an `app_mention`, each with its own. */
export function identityOf(channel: string, ts: string): string {
  return `${channel} ${ts}`;
}

export function readSlack({ payload }: HookRequest, account: string | undefined): HookContent {
  const envelope: string | undefined = payload.at('type').text;
  if (envelope === 'url_verification')
    return { kind: 'ignored', cause: 'Slack checked the address', challenge: payload.at('challenge').label };
  if (envelope !== 'event_callback') return unused(envelope);

  const event: Payload = payload.at('event');
  const type: string | undefined = event.at('type').text;
  const subtype: string | undefined = event.at('subtype').text;
  if (type !== 'message' && type !== 'app_mention') return unused(type);
  if (NEW_MESSAGES.includes(subtype)) return { kind: 'event', event: messageIn(payload, account) };

  const amending = (ts: Payload): string => identityOf(event.at('channel').id, ts.id);
  if (subtype === 'message_deleted')
    return { kind: 'amendment', identity: amending(event.at('deleted_ts')), text: null };
  if (subtype !== 'message_changed') return unused(subtype);
  const changed: Payload = event.at('message');
  const identity: string = amending(changed.at('ts'));
  if (isTombstone(changed)) return { kind: 'amendment', identity, text: null };
  return { kind: 'amendment', identity, text: textOf(changed), mentions: mentionsIn(changed) };
}

/** What is left of a deleted message that has replies. */
export function isTombstone(message: Payload): boolean {
  return message.at('subtype').text === 'tombstone';
}

function messageIn(envelope: Payload, configured: string | undefined): IncomingEvent {
  const event: Payload = envelope.at('event');
  const [channel, ts] = [event.at('channel').id, event.at('ts').id];
  const threadId: string | undefined = event.at('thread_ts').present?.id;
  const installation: Payload | undefined = envelope.at('authorizations').items.find((each) => each.at('is_bot').flag);
  const account: string | undefined = configured ?? installation?.at('user_id').label;
  const sender: Sender = {
    id: (event.at('user').present ?? event.at('bot_id').present)?.id ?? 'unknown',
    name: event.at('username').label ?? event.at('bot_profile', 'name').label,
    // An app's messages often lack the subtype.
    isBot: event.at('bot_id').present && true,
  };
  const isReply: boolean = event.at('metadata', 'event_type').text === REPLY_METADATA;
  return {
    identity: identityOf(channel, ts),
    conversation: { id: channel, isDirect: event.at('channel_type').text === 'im' || undefined },
    threadId: threadId === ts ? undefined : threadId,
    message: { id: ts, text: textOf(event), sender, time: isoTime(Number(ts) * 1000), files: filesIn(event) },
    mentions: mentionsIn(event),
    account,
    isEcho: sender.id === account,
    replyId: isReply ? event.at('metadata', 'event_payload', 'id').label : undefined,
  };
}

/** From the text, so that either copy of a mention reads the same. */
function mentionsIn(message: Payload): string[] {
  return [...(message.at('text').text ?? '').matchAll(/<@(\w{1,40})[|>]/g)].map(([, user]) => user!);
}

function filesIn(message: Payload): MessageFile[] | undefined {
  const files: MessageFile[] = message.at('files').items.map((file) => ({
    id: file.at('id').label,
    name: file.at('name').label,
    type: file.at('mimetype').label,
    url: file.at('url_private').label,
  }));
  return files.length > 0 ? files : undefined;
}
