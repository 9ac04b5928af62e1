import type { IncomingEvent, Sender } from '../incoming-event.js';
import type { HookRequest } from './hook-request.js';
import type { Payload } from './payload.js';
import { type Platform, type HookContent, unused } from './platform.js';
import { FIVE_MINUTES_MS, hexHmac, requireProof, requireRecent } from './signatures.js';

/** Linear tries again after a minute, an hour and six hours, and a retry may carry the first try's timestamp. */
const RETRIES_MS: number = 8 * 60 * 60_000;

/** A team is a channel, an issue begins a thread, and its comments are the replies. */
export const LINEAR: Platform = {
  carries: 'chat',
  fields: ['botUserId'],
  verify,
  read,
};

function verify(request: HookRequest, secret: string): void {
  requireProof(request, 'Linear-Signature', hexHmac(secret, request.body));
  requireRecent('webhookTimestamp', request.payload.at('webhookTimestamp').number ?? NaN, FIVE_MINUTES_MS, RETRIES_MS);
}

function read({ payload }: HookRequest, account: string | undefined): HookContent {
  const [type, action] = [payload.at('type').text, payload.at('action').text];
  const data: Payload = payload.at('data');
  const isComment: boolean = type === 'Comment';
  if (type !== 'Issue' && !isComment) return unused(type);

  const id: string = data.at('id').id;
  const identity: string = `${type} ${id}`;
  const parts: string[] = isComment ? ['body'] : ['title', 'description'];
  const text: string = parts.flatMap((part) => data.at(part).text ?? []).join('\n\n');
  if (action === 'update' || action === 'remove')
    return { kind: 'amendment', identity, text: action === 'update' ? text : null };
  if (action !== 'create') return unused(`${type} ${action}`);

  const issue: Payload = isComment ? data.at('issue') : data;
  const team: Payload | undefined = issue.at('teamId').present ?? issue.at('team', 'id').present;
  if (team === undefined) return { kind: 'ignored', cause: "It is not about a team's issue" };

  const sender: Sender = senderOf(payload);
  const event: IncomingEvent = {
    identity,
    conversation: { id: team.id, name: issue.at('team', 'name').label },
    threadId: isComment ? issue.at('id').id : undefined,
    message: {
      id,
      text,
      sender,
      quote: isComment ? issue.at('title').label : undefined,
      time: data.at('createdAt').time,
    },
    // An issue that one of our agents files is work like any other.
    isEcho: isComment && sender.id === account,
  };
  return { kind: 'event', event };
}

function senderOf(payload: Payload): Sender {
  const [actor, data] = [payload.at('actor'), payload.at('data')];
  // Someone with no account, who wrote by email or in Slack. The actor may be the integration that brought it.
  const external: Payload | undefined = data.at('externalUserId').present ?? data.at('externalUserCreatorId').present;
  if (external !== undefined)
    return {
      id: external.id,
      name: data.at('externalUser', 'name').label ?? data.at('externalUserCreator', 'name').label,
    };

  const author: Payload | undefined =
    actor.at('id').present ?? data.at('userId').present ?? data.at('creatorId').present;
  // An integration that files an issue does so for a person, so only its comments count as a bot's.
  const isBot: boolean =
    payload.at('type').text === 'Comment' && !/^(external_?)?user$/i.test(actor.at('type').text ?? 'user');
  return { id: author?.id ?? 'unknown', name: actor.at('name').label, isBot: isBot || undefined };
}
