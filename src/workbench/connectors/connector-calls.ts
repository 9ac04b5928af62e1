import { Injectable } from '@nestjs/common';
import { InvalidInput } from '../../platform/errors/invalid-input.js';
import { attemptOverHttp, type FailedAttempt } from '../../platform/outbound/attempt.js';
import { OutboundClient } from '../../platform/outbound/outbound-client.js';
import { ResourceStore } from '../../resources/resource-store.js';
import { openSecret, PlaceholderSecret } from './connector-secret.js';
import type { Connector } from './connector.js';
import { gather, orNothing } from './gather.js';
import { HookStore } from './hook-store.js';
import type { IncomingEvent } from './incoming-event.js';
import type { Gathered, OutgoingReply, Posting } from './platform-exchanges.js';
import { CallFailed, MESSAGE_DELETED, onlyKept } from './platforms/call-failed.js';
import { type Link, PlatformClient } from './platforms/platform-client.js';
import type { CodeHost, Platform, Replies } from './platforms/platform.js';
import { PLATFORMS } from './platforms/platforms.js';

const TOO_SLOW: FailedAttempt = { result: 'away', cause: 'The platform did not answer in time' };

/** What traffic asks of a platform, done by that platform's strategy with one connector's address and token. */
@Injectable()
export class ConnectorCalls {
  constructor(
    private readonly outbound: OutboundClient,
    private readonly store: ResourceStore,
    private readonly hooks: HookStore,
  ) {}

  /** Gives what it could read, and never rejects. */
  gather(connector: Connector, event: IncomingEvent, signal: AbortSignal): Promise<Gathered> {
    return gather(PLATFORMS[connector.spec.platform].host!, this.clientOf(connector, signal), event);
  }

  /** Whether the sender may write to the repository, or why the host could not say. Without a token, nobody may. */
  async hasWriteAccess(
    connector: Connector,
    { repository, message }: IncomingEvent,
    deadline: AbortSignal,
  ): Promise<boolean | FailedAttempt> {
    const host: CodeHost = PLATFORMS[connector.spec.platform].host!;
    const answer: boolean | FailedAttempt =
      connector.spec.token !== undefined &&
      (await this.attempt(connector, deadline, (client) =>
        host.hasWriteAccess(client, repository!, message.sender.id),
      ).catch((error: unknown) => {
        if (!deadline.aborted) throw error;
        return TOO_SLOW;
      }));
    await this.hooks.noteCall(connector.id, 'lastAccessFailure', typeof answer === 'boolean' ? null : answer.cause);
    // Even a 404 may be mended, by a token that sees the repository.
    return typeof answer === 'object' && answer.result === 'refused for good'
      ? { result: 'failed', cause: answer.cause }
      : answer;
  }

  /** Makes one attempt. It rejects if the server shuts down meanwhile. */
  async post(connector: Connector, reply: OutgoingReply, shutdown: AbortSignal): Promise<Posting> {
    const { platform } = connector.spec;
    const replies: Replies | undefined = PLATFORMS[platform].replies;
    if (replies === undefined) return onlyKept(`A ${platform} connector posts nothing`);

    const posting: Posting = await this.attempt(connector, shutdown, (client) => postOnce(replies, client, reply));
    if (posting !== MESSAGE_DELETED)
      await this.hooks.noteCall(connector.id, 'lastReplyFailure', posting.result === 'accepted' ? null : posting.cause);
    return posting;
  }

  private async attempt<Result>(
    connector: Connector,
    outer: AbortSignal,
    call: (client: PlatformClient) => Promise<Result>,
  ): Promise<Result | FailedAttempt> {
    try {
      return await attemptOverHttp(outer, (signal) => call(this.clientOf(connector, signal)));
    } catch (error: unknown) {
      if (error instanceof CallFailed) return error.attempt;
      if (error instanceof PlaceholderSecret) return { result: 'failed', cause: error.message };
      if (error instanceof InvalidInput) return { result: 'failed', cause: "The platform's answer could not be read" };
      throw error;
    }
  }

  private clientOf(connector: Connector, signal: AbortSignal): PlatformClient {
    const { platform: name, baseUrl, token, replyUrl } = connector.spec;
    const platform: Platform = PLATFORMS[name];
    const link: Link = {
      // With neither, nothing says that the events come from the public host.
      root: (baseUrl ?? token) === undefined ? undefined : platform.api?.root(baseUrl),
      replyUrl,
      hasToken: token !== undefined,
      headers: () => (token === undefined ? {} : platform.api!.headers(openSecret(this.store, connector, 'token'))),
      secret: () => openSecret(this.store, connector, 'secret'),
    };
    return new PlatformClient(this.outbound, link, signal);
  }
}

async function postOnce(replies: Replies, client: PlatformClient, reply: OutgoingReply): Promise<Posting> {
  const { answers, text } = reply;
  // A platform that cannot say must not keep the reply back.
  if (answers && replies.isDeleted && client.hasToken && (await orNothing(replies.isDeleted(client, answers))))
    return MESSAGE_DELETED;
  return { result: 'accepted', ...(await replies.post(client, { ...reply, text: replies.render?.(text) ?? text })) };
}
