import type { FailedAttempt } from '../../../../platform/outbound/attempt.js';
import type { IncomingEvent } from '../../incoming-event.js';
import type { OutgoingReply, Posted } from '../../platform-exchanges.js';
import { CallFailed, MESSAGE_DELETED } from '../call-failed.js';
import type { Payload } from '../payload.js';
import type { PlatformClient } from '../platform-client.js';
import type { Replies } from '../platform.js';
import { identityOf, isTombstone, REPLY_METADATA } from './slack-events.js';
import { toSlackMarkdown } from './slack-markdown.js';

const AWAY: RegExp = /^(rate_?limited|service_unavailable|request_timeout)$/;
/** What time, a new token or an invitation to the channel can mend. */
const WORTH_RETRYING: RegExp = /^(internal_error|fatal_error|invalid_auth|token_\w+|missing_scope|not_in_channel)$/;
/** Slack turns Markdown into blocks, which have limits of their own. */
const BLOCKS_REFUSED: RegExp = /^(invalid_blocks|msg_blocks_too_long)$/;

export const SLACK_REPLIES: Replies = { render: toSlackMarkdown, maxLength: 12_000, pauseMs: 1000, isDeleted, post };

async function isDeleted(client: PlatformClient, { conversation, message }: IncomingEvent): Promise<boolean> {
  const query: URLSearchParams = new URLSearchParams({ channel: conversation.id, ts: message.id, limit: '1' });
  const { payload } = await client.get(`/conversations.replies?${query.toString()}`);
  if (errorIn(payload) === 'thread_not_found') return true;
  return payload.at('messages').items.some((each) => each.at('ts').text === message.id && isTombstone(each));
}

async function post(client: PlatformClient, { id, to, text }: OutgoingReply): Promise<Posted> {
  const channel: string = to.conversation.id;
  const send = async (words: object): Promise<Payload> => {
    const metadata: object = { event_type: REPLY_METADATA, event_payload: { id } };
    return (await client.post('/chat.postMessage', { channel, thread_ts: to.threadId, ...words, metadata })).payload;
  };
  let answer: Payload = await send({ markdown_text: text });
  if (BLOCKS_REFUSED.test(errorIn(answer) ?? '')) answer = await send({ text: text.replaceAll('<', '&lt;') });
  const error: string | undefined = errorIn(answer);
  if (error !== undefined) throw new CallFailed(failureOf(error));

  const ts: string | undefined = answer.at('ts').label;
  // If the thread has just gone, Slack posts in the open channel instead, and reports success.
  if (to.threadId !== undefined && answer.at('message', 'ts').present && !answer.at('message', 'thread_ts').present)
    throw new CallFailed(await takeBack(client, channel, ts));
  return { messageId: ts, identity: ts && identityOf(channel, ts) };
}

async function takeBack(client: PlatformClient, channel: string, ts: string | undefined): Promise<FailedAttempt> {
  const isRemoved: boolean = await client.post('/chat.delete', { channel, ts }).then(
    ({ payload }) => errorIn(payload) === undefined,
    () => false,
  );
  const cause: string = 'Its thread has been deleted, so Slack posted it in the channel, and it could not be removed';
  return isRemoved ? MESSAGE_DELETED : { result: 'refused for good', cause };
}

/** Slack reports a failure with the status 200. */
function errorIn(answer: Payload): string | undefined {
  if (answer.at('ok').flag) return undefined;
  return /^\w{1,60}$/.exec(answer.at('error').text ?? '')?.[0] ?? 'an unknown error';
}

function failureOf(error: string): FailedAttempt {
  const cause: string = `Slack answered ${error}`;
  if (AWAY.test(error)) return { result: 'away', cause };
  return { result: WORTH_RETRYING.test(error) ? 'failed' : 'refused for good', cause };
}
