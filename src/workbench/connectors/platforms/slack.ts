import type { OutgoingReply, Posted } from '../platform-exchanges.js';
import type { HookRequest } from './hook-request.js';
import { CallFailed, type PlatformClient, rootAt } from './platform-client.js';
import type { Platform } from './platform.js';
import { FIVE_MINUTES_MS, hexHmac, requiredHeader, requireProof, requireRecent } from './signatures.js';
import { identityOf, readSlack, REPLY_METADATA } from './slack-events.js';

/** Slack's codes for what time, a new token or an invitation to the channel can mend. */
const MAY_PASS: RegExp =
  /^(rate_?limited|internal_error|fatal_error|service_unavailable|request_timeout|invalid_auth|token_\w+|missing_scope|not_in_channel)$/;

export const SLACK: Platform = {
  carries: 'chat',
  fields: ['botUserId', 'baseUrl', 'token'],
  api: {
    root: (baseUrl = 'https://slack.com') => rootAt(baseUrl, '/api'),
    headers: (token) => ({ authorization: `Bearer ${token}` }),
  },
  verify,
  read: readSlack,
  post,
};

function verify(request: HookRequest, secret: string): void {
  const timestamp: string = requiredHeader(request, 'X-Slack-Request-Timestamp');
  requireProof(request, 'X-Slack-Signature', `v0=${hexHmac(secret, `v0:${timestamp}:`, request.body)}`);
  requireRecent('The X-Slack-Request-Timestamp header', Number(timestamp) * 1000, FIVE_MINUTES_MS);
}

async function post(client: PlatformClient, { id, to, text }: OutgoingReply): Promise<Posted> {
  const channel: string = to.conversation.id;
  const { payload } = await client.post('/chat.postMessage', {
    channel,
    thread_ts: to.threadId,
    // Unescaped, `<!channel>` in an agent's words would notify everyone.
    text: text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;'),
    metadata: { event_type: REPLY_METADATA, event_payload: { id } },
  });
  // Slack reports a failure with the status 200.
  if (!payload.at('ok').flag) {
    const code: string = /^\w{1,60}$/.exec(payload.at('error').text ?? '')?.[0] ?? 'an unknown error';
    throw new CallFailed({
      result: MAY_PASS.test(code) ? 'failed' : 'refused for good',
      cause: `Slack answered ${code}`,
    });
  }
  const ts: string | undefined = payload.at('ts').label;
  return { messageId: ts, identity: ts && identityOf(channel, ts) };
}
