import { Injectable } from '@nestjs/common';
import { ExtensionPoint, Extensions } from '../../../platform/extensions.js';
import type { JsonObject } from '../../../platform/json/json-text.js';
import { SharedRedis } from '../../../platform/redis/shared-redis.js';
import { SecretKeys } from '../../../platform/secrets/secret-keys.js';
import { type DaemonLink, LinkClosed } from './daemon-link.js';
import type { Daemon } from './daemon.js';
import { HeldLinks } from './held-links.js';
import { LinkDirectory } from './link-directory.js';
import type { Presence } from './presence.js';
import type { Calls } from './protocol.js';
import { holderUnreachable, ReplicaCalls } from './replica-calls.js';

export type DaemonWork =
  | { readonly type: 'deliver'; readonly request: Calls['deliver']['request'] }
  | { readonly type: 'evaluate'; readonly request: Calls['evaluate']['request']; readonly timeoutMs?: number };

export interface PendingDeliveries {
  isPending(publicId: string): Promise<boolean>;
}

export const PENDING_DELIVERIES: ExtensionPoint<PendingDeliveries> = new ExtensionPoint();

/** What the holder of a link is asked for. With no work, it is to sync the daemon. */
interface LinkRequest extends Pick<Daemon, 'id' | 'tokenHash'> {
  readonly work?: DaemonWork;
}

/** The way to a daemon, whichever replica holds its link. */
@Injectable()
export class DaemonLinks {
  /** Undefined for a single server, which holds every link itself. */
  private readonly replicas: ReplicaCalls<LinkRequest, JsonObject | null> | undefined;

  constructor(
    private readonly extensions: Extensions,
    private readonly held: HeldLinks,
    private readonly directory: LinkDirectory,
    redis: SharedRedis,
    keys: SecretKeys,
  ) {
    this.replicas = redis.client && new ReplicaCalls(redis, keys, (asked, signal) => this.runForAnother(asked, signal));
  }

  async presenceOf(daemon: Daemon): Promise<Presence | undefined> {
    return this.replicas === undefined ? this.held.to(daemon) : this.directory.find(daemon);
  }

  /** What the daemon answered, or null if it disconnected first. */
  call(
    { id, tokenHash }: Daemon,
    presence: Presence,
    work: DaemonWork,
    signal: AbortSignal,
  ): Promise<JsonObject | null> {
    return this.send(presence, { id, tokenHash, work }, signal);
  }

  /** Has a daemon told who its agents are now. If that fails, its next heartbeat does it. */
  sync(daemon: Daemon): void {
    this.presenceOf(daemon)
      .then((presence) => presence && this.send(presence, { id: daemon.id, tokenHash: daemon.tokenHash }))
      .catch(() => undefined);
  }

  private send({ elsewhere }: Presence, asked: LinkRequest, signal?: AbortSignal): Promise<JsonObject | null> {
    return elsewhere === undefined ? this.run(asked, signal) : this.replicas!.call(elsewhere, asked, signal);
  }

  /** A Redis that was frozen passes on calls long given up. Such a delivery would run again, after later ones. */
  private async runForAnother(asked: LinkRequest, signal: AbortSignal): Promise<JsonObject | null> {
    const { work } = asked;
    const isStale: boolean =
      work?.type === 'deliver' &&
      !(await this.extensions.of(PENDING_DELIVERIES)[0]!.isPending(work.request.deliveryId));
    return isStale ? null : this.run(asked, signal);
  }

  private async run({ work, ...daemon }: LinkRequest, signal?: AbortSignal): Promise<JsonObject | null> {
    if (work === undefined) {
      this.held.sync(daemon.id);
      return {};
    }
    const link: DaemonLink | undefined = this.held.to(daemon);
    const call: Promise<JsonObject> | undefined =
      work.type === 'deliver'
        ? link?.call('deliver', work.request, signal)
        : link?.evaluate(work.request, work.timeoutMs, signal);
    const result: JsonObject | undefined = await call?.catch((error: unknown) => {
      if (error instanceof LinkClosed) return undefined;
      throw error;
    });
    if (result === undefined && this.replicas && this.held.isLeaving) throw holderUnreachable();
    return result ?? null;
  }
}
