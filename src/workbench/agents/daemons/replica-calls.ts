import { randomUUID } from 'node:crypto';
import { Outage } from '../../../platform/errors/outage.js';
import type { SharedRedis } from '../../../platform/redis/shared-redis.js';
import type { SecretKeys } from '../../../platform/secrets/secret-keys.js';
import { ReplicaChannel } from './replica-channel.js';

/** A call may last as long as a daemon's command, so the side that serves it keeps saying that it still does. */
const BEAT_MS: number = 500;
const SILENCE_MS: number = 3000;

type CallMessage<Request, Result> = { readonly id: string } & (
  | { readonly kind: 'call'; readonly request: Request }
  | { readonly kind: 'result'; readonly result: Result }
  | { readonly kind: 'working' | 'failed' | 'cancel' }
);

interface PendingCall<Result> {
  readonly silence: NodeJS.Timeout;
  resolve(result: Result): void;
  reject(reason: unknown): void;
}

export function holderUnreachable(): Outage {
  return new Outage('The replica that the daemon is connected to is not reachable');
}

/** Calls from one replica to another. When either side or Redis is lost, both sides give the call up. */
export class ReplicaCalls<Request, Result> {
  private readonly channel: ReplicaChannel<CallMessage<Request, Result>>;
  private readonly waiters: Map<string, PendingCall<Result>> = new Map();
  private readonly serving: Map<string, AbortController> = new Map();

  constructor(
    redis: SharedRedis,
    keys: SecretKeys,
    private readonly handle: (request: Request, signal: AbortSignal) => Promise<Result>,
  ) {
    this.channel = new ReplicaChannel(redis, keys, {
      onMessage: (from, message): void => this.receive(from, message),
      onInterrupted: (): void => {
        for (const waiter of this.waiters.values()) waiter.reject(holderUnreachable());
        for (const served of this.serving.values()) served.abort();
      },
    });
  }

  async call(to: string, request: Request, signal?: AbortSignal): Promise<Result> {
    signal?.throwIfAborted();
    const id: string = randomUUID();
    const giveUp = (): void => {
      this.waiters.get(id)?.reject(signal?.aborted ? signal.reason : holderUnreachable());
      void this.channel.send(to, { id, kind: 'cancel' });
    };
    const silence: NodeJS.Timeout = setTimeout(giveUp, SILENCE_MS).unref();
    signal?.addEventListener('abort', giveUp);
    try {
      return await new Promise((resolve, reject) => {
        this.waiters.set(id, { silence, resolve, reject });
        void this.channel.send(to, { id, kind: 'call', request }).then((wasHeard) => wasHeard || giveUp());
      });
    } finally {
      this.waiters.delete(id);
      clearTimeout(silence);
      signal?.removeEventListener('abort', giveUp);
    }
  }

  private receive(from: string, message: CallMessage<Request, Result>): void {
    const waiter: PendingCall<Result> | undefined = this.waiters.get(message.id);
    switch (message.kind) {
      case 'call':
        return void this.serve(from, message.id, message.request);
      case 'cancel':
        return this.serving.get(message.id)?.abort();
      case 'working':
        return void waiter?.silence.refresh();
      case 'result':
        return waiter?.resolve(message.result);
      case 'failed':
        return waiter?.reject(holderUnreachable());
    }
  }

  private async serve(caller: string, id: string, request: Request): Promise<void> {
    const served: AbortController = new AbortController();
    this.serving.set(id, served);
    const beats: NodeJS.Timeout = setInterval(() => {
      void this.channel.send(caller, { id, kind: 'working' }).then((wasHeard) => wasHeard || served.abort());
    }, BEAT_MS).unref();
    const end: CallMessage<Request, Result> = await this.handle(request, served.signal).then(
      (result) => ({ id, kind: 'result', result }),
      () => ({ id, kind: 'failed' }),
    );
    clearInterval(beats);
    this.serving.delete(id);
    await this.channel.send(caller, end);
  }
}
