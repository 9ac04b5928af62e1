import type { IncomingMessage } from 'node:http';
import { Injectable } from '@nestjs/common';
import { ApiProperty } from '@nestjs/swagger';
import { ApiError, notFound } from '../../platform/errors/api-error.js';
import { MEBIBYTE } from '../../platform/http/payload.js';
import { readBody } from '../../platform/http/request-body.js';
import { ResourceStore } from '../../resources/resource-store.js';
import { openSecret } from '../../workbench/connectors/connector-secret.js';
import { type Connector, CONNECTORS } from '../../workbench/connectors/connector.js';
import { type HookEntity, HookStore } from '../../workbench/connectors/hook-store.js';
import { HookRequest } from '../../workbench/connectors/platforms/hook-request.js';
import type { Platform, HookContent } from '../../workbench/connectors/platforms/platform.js';
import { PLATFORMS } from '../../workbench/connectors/platforms/platforms.js';
import { EventLog } from './event-log.js';

/** The largest real event is GitLab's edit of a description, which holds up to three texts of 1 MB. */
const MAX_EVENT_BYTES: number = 5 * MEBIBYTE;

export class ReceiptDto {
  @ApiProperty({ enum: ['stored', 'duplicate', 'amended', 'ignored'] })
  status!: 'stored' | 'duplicate' | 'amended' | 'ignored';
  @ApiProperty({ required: false }) eventId?: number;
  @ApiProperty({ required: false, description: 'Why it was ignored' }) cause?: string;
  @ApiProperty({ required: false, description: "The answer to Slack's check of the address" }) challenge?: string;
}

/** Verifies, stores and acknowledges. The judging comes later, since a platform waits only a few seconds. */
@Injectable()
export class HooksService {
  constructor(
    private readonly hooks: HookStore,
    private readonly store: ResourceStore,
    private readonly log: EventLog,
  ) {}

  async receive(publicId: string, request: IncomingMessage): Promise<ReceiptDto> {
    const hook: HookEntity | undefined = await this.hooks.findBy('public_id', publicId);
    const connector: Connector | undefined = hook && (await this.store.findById(CONNECTORS, hook.connectorId));
    if (hook === undefined || connector === undefined) throw notFound('No connector has this address');

    const reading: HookContent = await this.read(connector, request).catch(async (error: unknown) => {
      if (error instanceof ApiError) await this.hooks.note(hook, 'lastRefusal', error.message);
      throw error;
    });
    const receipt: ReceiptDto = await this.keep(connector, reading);
    if (receipt.cause !== undefined) await this.hooks.note(hook, 'lastIgnored', receipt.cause);
    return receipt;
  }

  private async read(connector: Connector, incoming: IncomingMessage): Promise<HookContent> {
    const platform: Platform = PLATFORMS[connector.spec.platform];
    const request: HookRequest = new HookRequest(incoming, await readBody(incoming, MAX_EVENT_BYTES));
    platform.verify(request, openSecret(this.store, connector, 'secret'));
    return platform.read(request, connector.state.account);
  }

  private async keep(connector: Connector, reading: HookContent): Promise<ReceiptDto> {
    switch (reading.kind) {
      case 'event':
        return this.log.receive(connector, reading.event);
      case 'amendment': {
        const eventId: number | undefined = await this.log.amend(connector, reading);
        if (eventId !== undefined) return { status: 'amended', eventId };
        return { status: 'ignored', cause: 'It edits or deletes a message that is not in the history' };
      }
      case 'ignored':
        return { status: 'ignored', cause: reading.cause, challenge: reading.challenge };
    }
  }
}
