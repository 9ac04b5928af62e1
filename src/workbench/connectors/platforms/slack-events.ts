import type { IncomingEvent, Sender } from '../incoming-event.js';
import type { HookRequest } from './hook-request.js';
import { isoTime, type Payload } from './payload.js';
import { type Reading, unused } from './platform.js';

export const REPLY_METADATA: string = 'verdict_reply';

/** The subtypes that are new messages. A plain one has none. */
const NEW_MESSAGES: readonly (string | undefined)[] = [
  undefined,
  'file_share',
  'thread_broadcast',
  'me_message',
  'bot_message',
];
const ENTITIES: Readonly<Record<string, string>> = { '&amp;': '&', '&lt;': '<', '&gt;': '>' };

/** Not the `event_id`: one mention arrives as a `message` and as an `app_mention`, each with its own. */
export function identityOf(channel: string, ts: string): string {
  return `${channel} ${ts}`;
}

export function readSlack({ payload }: HookRequest, account: string | undefined): Reading {
  const envelope: string | undefined = payload.at('type').text;
  if (envelope === 'url_verification')
    return { kind: 'ignored', cause: 'Slack checked the address', challenge: payload.at('challenge').label };
  if (envelope !== 'event_callback') return unused(envelope);

  const event: Payload = payload.at('event');
  const type: string | undefined = event.at('type').text;
  const subtype: string | undefined = event.at('subtype').text;
  if (type !== 'message' && type !== 'app_mention') return unused(type);
  if (NEW_MESSAGES.includes(subtype)) return { kind: 'event', event: messageIn(payload, account) };

  const amendment = (ts: Payload, text: string | null): Reading => ({
    kind: 'amendment',
    identity: identityOf(event.at('channel').id, ts.id),
    text,
  });
  if (subtype === 'message_deleted') return amendment(event.at('deleted_ts'), null);
  if (subtype !== 'message_changed') return unused(subtype);
  // A deleted message that has replies is changed into a placeholder.
  const changed: Payload = event.at('message');
  return amendment(changed.at('ts'), changed.at('subtype').text === 'tombstone' ? null : textOf(changed));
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
    message: { id: ts, text: textOf(event), sender, time: isoTime(Number(ts) * 1000) },
    // From the text, so that either copy of a mention reads the same.
    mentions: [...(event.at('text').text ?? '').matchAll(/<@(\w{1,40})[|>]/g)].map(([, user]) => user!),
    account,
    isEcho: sender.id === account,
    replyId: isReply ? event.at('metadata', 'event_payload', 'id').label : undefined,
  };
}

/** An alert is often a bare link, or no text at all, with its words in an attachment or in blocks. */
function textOf(message: Payload): string {
  const parts: (string | undefined)[] = [
    message.at('text').text,
    ...wordsOfBlocks(message),
    ...message.at('attachments').items.flatMap(wordsOfAttachment),
    ...message.at('files').items.map((file) => `[file: ${file.at('name').label ?? 'unnamed'}]`),
  ];
  return [...new Set(parts)]
    .filter(Boolean)
    .join('\n')
    .replace(/&(amp|lt|gt);/g, (entity) => ENTITIES[entity]!);
}

function wordsOfAttachment(attachment: Payload): (string | undefined)[] {
  const words: string[] = [
    ...['pretext', 'title', 'text'].map((part) => attachment.at(part).text),
    ...attachment
      .at('fields')
      .items.map((field) => [field.at('title').text, field.at('value').text].filter(Boolean).join(': ')),
    ...wordsOfBlocks(attachment),
  ].filter((part) => part !== undefined);
  return words.length > 0 ? words : [attachment.at('fallback').text];
}

/** A person's `rich_text` block only repeats the message's text, and yields nothing here. */
function wordsOfBlocks(holder: Payload): (string | undefined)[] {
  return holder
    .at('blocks')
    .items.flatMap((block) => [block.at('text'), ...block.at('fields').items])
    .map((part) => part.at('text').text);
}
