import { randomBytes } from 'node:crypto';
import type { AddressInfo, Server } from 'node:net';
import { Injectable } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import { Column, Entity, PrimaryColumn } from 'typeorm';
import { Database, type Transaction } from '../../platform/database/database.js';
import { findRows } from '../../platform/database/rows.js';
import { Settings } from '../../platform/settings/settings.js';

export const HOOKS_PATH: string = 'api/v1/hooks';
const NOTE_AGAIN_AFTER_MS: number = 5000;

interface HookNote {
  readonly at: string;
  readonly cause: string;
}

type FailureField = 'lastAccessFailure' | 'lastReplyFailure';

/** A connector's address, and what last went wrong there and in its calls to the platform. */
@Entity('hooks')
export class HookEntity {
  @PrimaryColumn('integer') connectorId!: number;
  /** Random, so that no name leads to it and no rename changes it. */
  @Column('varchar') publicId!: string;
  @Column('simple-json', { nullable: true }) lastRefusal!: HookNote | null;
  @Column('simple-json', { nullable: true }) lastIgnored!: HookNote | null;
  @Column('simple-json', { nullable: true }) lastAccessFailure!: HookNote | null;
  @Column('simple-json', { nullable: true }) lastReplyFailure!: HookNote | null;
}

@Injectable()
export class HookStore {
  constructor(
    private readonly database: Database,
    private readonly settings: Settings,
    private readonly host: HttpAdapterHost,
  ) {}

  async add(transaction: Transaction, connectorId: number): Promise<void> {
    await transaction.insert(HookEntity, { connectorId, publicId: randomBytes(16).toString('hex') });
  }

  async findBy(column: 'connector_id' | 'public_id', value: number | string): Promise<HookEntity | undefined> {
    return (await findRows(this.database.read, HookEntity, `${column} = ?`, [value]))[0];
  }

  /** A stream of like requests, which anyone who has the address can send, is not a stream of writes. */
  async note(hook: HookEntity, field: 'lastRefusal' | 'lastIgnored' | FailureField, cause: string): Promise<void> {
    const last: HookNote | null = hook[field];
    if (last?.cause === cause && Date.now() - Date.parse(last.at) < NOTE_AGAIN_AFTER_MS) return;
    const note: HookNote = { at: new Date().toISOString(), cause };
    await this.database.write((transaction) => transaction.update(HookEntity, hook.connectorId, { [field]: note }));
  }

  /** Keeps why a call to the platform failed. A null cause is a success, which clears the failure before it. */
  async noteCall(connectorId: number, field: FailureField, cause: string | null): Promise<void> {
    const hook: HookEntity | undefined = await this.findBy('connector_id', connectorId);
    if (hook === undefined) return;
    if (cause !== null) await this.note(hook, field, cause);
    else if (hook[field] !== null)
      await this.database.write((transaction) => transaction.update(HookEntity, connectorId, { [field]: null }));
  }

  addressOf({ publicId }: HookEntity): string {
    return `${this.settings.VERDICT_PUBLIC_URL?.replace(/\/+$/, '') ?? this.ownOrigin()}/${HOOKS_PATH}/${publicId}`;
  }

  private ownOrigin(): string {
    const bound: AddressInfo | string | null | undefined = (
      this.host.httpAdapter?.getHttpServer() as Server | undefined
    )?.address();
    const { address, port } =
      bound && typeof bound === 'object' ? bound : { address: this.settings.HOST, port: this.settings.PORT };
    // "Every interface" is no address to post to.
    if (address === '0.0.0.0' || address === '::') return `http://localhost:${port}`;
    return `http://${address.includes(':') ? `[${address}]` : address}:${port}`;
  }
}
