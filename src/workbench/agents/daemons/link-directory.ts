import { Injectable } from '@nestjs/common';
import type { UpdateResult } from 'typeorm';
import { Database } from '../../../platform/database/database.js';
import { SharedRedis } from '../../../platform/redis/shared-redis.js';
import type { DaemonLink } from './daemon-link.js';
import type { Daemon } from './daemon.js';
import { LinkEntity } from './link.entity.js';
import type { Presence } from './presence.js';
import { SILENCE_MS } from './protocol.js';

/** The column's width. The header is the daemon's to fill. */
const MAX_PROTOCOL_LENGTH: number = 20;

/**
 * Which replica holds each daemon's link; a single server writes nothing here. It is in the database and not in Redis,
 * so that a daemon does not seem offline, and stop its bindings, whenever Redis is down.
 */
@Injectable()
export class LinkDirectory {
  constructor(
    private readonly database: Database,
    private readonly redis: SharedRedis,
  ) {}

  async find({ id: daemonId, tokenHash }: Daemon): Promise<Presence | undefined> {
    const row: LinkEntity | null = await this.database.read.findOneBy(LinkEntity, { daemonId });
    if (row === null || row.tokenHash !== tokenHash) return undefined;
    if (Date.now() - Math.max(row.seenAt.getTime(), this.database.lastOutageAt) > SILENCE_MS) return undefined;
    const { replica, protocol, connectedAt, commands } = row;
    return {
      elsewhere: replica === this.redis.replica ? undefined : replica,
      protocol,
      connectedAt,
      commands: commands === null ? undefined : new Map(commands),
    };
  }

  /** What the daemon confirmed on its last link stands until it has answered on this one. */
  async enter({ id: linkId, daemon, protocol, connectedAt }: DaemonLink): Promise<void> {
    if (this.redis.client === undefined) return;
    const entry: Omit<LinkEntity, 'commands'> = {
      daemonId: daemon.id,
      linkId,
      replica: this.redis.replica,
      tokenHash: daemon.tokenHash!,
      protocol: protocol.slice(0, MAX_PROTOCOL_LENGTH),
      connectedAt,
      seenAt: new Date(),
    };
    await this.database.write((transaction) => transaction.upsert(LinkEntity, entry, ['daemonId']));
  }

  /** Keeps the entry alive. False when a newer link has taken its place. */
  async confirm({ id: linkId, daemon, commands }: DaemonLink): Promise<boolean> {
    if (this.redis.client === undefined) return true;
    const news: Partial<LinkEntity> = { seenAt: new Date(), ...(commands && { commands: [...commands] }) };
    const { affected }: UpdateResult = await this.database.write((transaction) =>
      transaction.update(LinkEntity, { daemonId: daemon.id, linkId }, news),
    );
    return affected === 1;
  }

  async remove({ id: linkId, daemon }: DaemonLink): Promise<void> {
    if (this.redis.client === undefined) return;
    await this.database.write((transaction) => transaction.delete(LinkEntity, { daemonId: daemon.id, linkId }));
  }
}
