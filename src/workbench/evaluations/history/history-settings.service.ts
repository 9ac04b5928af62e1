import { Injectable } from '@nestjs/common';
import { IsNull, Not } from 'typeorm';
import { TEXT_POLICIES, type TextPolicy } from '../../../gateway/decisions/calls/app-calls.js';
import { NamespacesService } from '../../../identity/teams/namespaces.service.js';
import { audit, type AuditSubject } from '../../../platform/audit/audit.js';
import { Database, type Reader } from '../../../platform/database/database.js';
import { findRows } from '../../../platform/database/rows.js';
import { InvalidInput } from '../../../platform/errors/invalid-input.js';
import { Extends } from '../../../platform/extensions.js';
import { Settings } from '../../../platform/settings/settings.js';
import type { Scope } from '../../../resources/resources.service.js';
import { HistorySettingsEntity } from './evaluation.entity.js';

export type HistorySettings = Omit<HistorySettingsEntity, 'namespaceId'>;

const DEFAULTS: HistorySettings = { retentionDays: null, keepsText: true };

/** What a namespace keeps of its traffic, and for how long. */
@Injectable()
@Extends(TEXT_POLICIES)
export class HistorySettingsService implements TextPolicy {
  constructor(
    private readonly database: Database,
    private readonly namespaces: NamespacesService,
    private readonly settings: Settings,
  ) {}

  async of(namespaceId: number, reader: Reader = this.database.read): Promise<HistorySettings> {
    return (await findRows(reader, HistorySettingsEntity, 'namespace_id = ?', [namespaceId]))[0] ?? DEFAULTS;
  }

  async keepsText(namespaceId: number): Promise<boolean> {
    return (await this.of(namespaceId)).keepsText;
  }

  async get({ user, namespace }: Scope): Promise<HistorySettings> {
    return this.of((await this.namespaces.require(user, namespace, 'read')).id);
  }

  set({ user, namespace }: Scope, wanted: HistorySettings): Promise<HistorySettings> {
    return this.namespaces.change(user, namespace, 'administer', async (transaction, { id: namespaceId }) => {
      const longest: number = this.settings.VERDICT_RETENTION_DAYS;
      if ((wanted.retentionDays ?? 0) > longest) {
        throw InvalidInput.at(['retentionDays'], `must be at most ${longest}, the server's VERDICT_RETENTION_DAYS`);
      }
      await transaction.upsert(HistorySettingsEntity, { namespaceId, ...wanted }, ['namespaceId']);
      const subject: AuditSubject = { namespaceId, kind: 'HistorySettings', name: namespace };
      await audit(transaction, user, 'updated', subject, {
        retentionDays: wanted.retentionDays,
        keepText: wanted.keepsText,
      });
      return wanted;
    });
  }

  withOwnRetention(): Promise<HistorySettingsEntity[]> {
    return this.database.read.findBy(HistorySettingsEntity, { retentionDays: Not(IsNull()) });
  }
}
