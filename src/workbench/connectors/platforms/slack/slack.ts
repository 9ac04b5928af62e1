import type { HookRequest } from '../hook-request.js';
import { rootAt } from '../platform-client.js';
import type { Platform } from '../platform.js';
import { FIVE_MINUTES_MS, hexHmac, requiredHeader, requireProof, requireRecent } from '../signatures.js';
import { readSlack } from './slack-events.js';
import { SLACK_REPLIES } from './slack-replies.js';

export const SLACK: Platform = {
  carries: 'chat',
  fields: ['botUserId', 'baseUrl', 'token'],
  api: {
    root: (baseUrl = 'https://slack.com') => rootAt(baseUrl, '/api'),
    headers: (token) => ({ authorization: `Bearer ${token}` }),
  },
  replies: SLACK_REPLIES,
  verify,
  read: readSlack,
};

function verify(request: HookRequest, secret: string): void {
  const timestamp: string = requiredHeader(request, 'X-Slack-Request-Timestamp');
  requireProof(request, 'X-Slack-Signature', `v0=${hexHmac(secret, `v0:${timestamp}:`, request.body)}`);
  requireRecent('The X-Slack-Request-Timestamp header', Number(timestamp) * 1000, FIVE_MINUTES_MS);
}
