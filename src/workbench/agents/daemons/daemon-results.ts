import { ExecutionError } from '../../../gateway/decisions/execution-error.js';
import { ApiError } from '../../../platform/errors/api-error.js';
import type { JsonObject } from '../../../platform/json/json-text.js';
import type { Attempt } from '../../../platform/outbound/attempt.js';
import type { OutboundReply } from '../../../platform/outbound/outbound-client.js';
import { OutboundError } from '../../../platform/outbound/outbound-error.js';
import { MAX_REPLY_LENGTH } from '../agent.js';

// What a daemon answers is input from outside. These check it, and put it into our own words.

/** `EX_DATAERR`: the command says that this input will never work. */
const DO_NOT_RETRY: number = 65;

export function attemptOf({ end, code, reply }: JsonObject): Attempt {
  if (end === 'exited' && code === 0) {
    const text: string = typeof reply === 'string' ? reply.replaceAll('\0', '').trim() : '';
    return { result: 'accepted', reply: text.slice(0, MAX_REPLY_LENGTH).toWellFormed() };
  }
  if (end === 'exited' && Number.isInteger(code)) {
    const cause: string = `The command exited with ${code as number}`;
    return { result: code === DO_NOT_RETRY ? 'refused for good' : 'command failed', cause };
  }
  if (end === 'not started')
    return { result: 'failed', cause: "The command could not be started. See the daemon's log" };
  if (end === 'no command') return { result: 'failed', cause: 'The daemon has no command for this agent' };
  return {
    result: 'command failed',
    cause: end === 'timed out' ? 'The command ran past its timeout' : 'The command was killed',
  };
}

export function replyOf(daemon: string, { failure, status, retryAfter, body }: JsonObject): OutboundReply {
  if (failure === 'full') throw new ApiError(429, 'upstream_rate_limited', `The daemon '${daemon}' is full`);
  if (failure === 'timed out') throw new ExecutionError('timeout');
  if (failure === 'address refused')
    throw new OutboundError(
      failure,
      `The daemon '${daemon}' needs the provider's host in its own VERDICT_TRUSTED_HOSTS`,
    );
  if (typeof status !== 'number' || typeof body !== 'string')
    throw new OutboundError(failure === 'unreachable' ? failure : 'unusable reply', 'The daemon got no usable reply');
  return {
    status,
    headers: typeof retryAfter === 'string' ? { 'retry-after': retryAfter } : {},
    body: Buffer.from(body, 'base64'),
  };
}
