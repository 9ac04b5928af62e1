import { Injectable, type OnModuleInit } from '@nestjs/common';
import { Column, Entity, PrimaryColumn } from 'typeorm';
import { lockNamespace, PUBLIC_NAMESPACE_ID } from '../../../identity/teams/namespace.entity.js';
import { SERVER } from '../../../platform/audit/audit.js';
import { Database } from '../../../platform/database/database.js';
import { Settings } from '../../../platform/settings/settings.js';
import { EMBEDDED_ENDPOINT } from '../../catalog/model.entity.js';
import { findModel, insertModel, PUBLIC_PLACE } from '../model-rows.js';
import { ModelValidator } from '../model-validator.js';
import { MODEL_API_VERSION } from '../model.dto.js';

export const EMBEDDED_NAME: string = 'embedded';

const MILESTONE: string = 'embedded model published';
const DOCUMENT: object = {
  apiVersion: MODEL_API_VERSION,
  kind: 'Model',
  metadata: { name: EMBEDDED_NAME, namespace: 'default' },
  spec: {
    modelType: 'decision',
    // Existing clients refuse a catalog that names a protocol they do not know.
    protocol: 'systemone',
    isWeworkAvailable: true,
    isVisible: true,
    modelConfig: { env: { model: 'systemone', model_id: EMBEDDED_NAME, base_url: EMBEDDED_ENDPOINT } },
  },
};

/** Something that is done once in the life of a database. */
@Entity('milestones')
export class MilestoneEntity {
  @PrimaryColumn('varchar') name!: string;
  @Column('datetime') reachedAt!: Date;
}

/** Publishes the embedded model once. After that it is the admin's to hide, limit or delete. */
@Injectable()
export class EmbeddedPublication implements OnModuleInit {
  constructor(
    private readonly database: Database,
    private readonly validator: ModelValidator,
    private readonly settings: Settings,
  ) {}

  async onModuleInit(): Promise<void> {
    if (this.settings.VERDICT_EMBEDDED_MODEL === 'off') return;
    await this.database.write(async (transaction) => {
      await lockNamespace(transaction, PUBLIC_NAMESPACE_ID);
      if (await transaction.existsBy(MilestoneEntity, { name: MILESTONE })) return;
      await transaction.insert(MilestoneEntity, { name: MILESTONE, reachedAt: new Date() });
      if (await findModel(transaction, PUBLIC_NAMESPACE_ID, EMBEDDED_NAME)) return;
      await insertModel(
        transaction,
        SERVER,
        PUBLIC_PLACE,
        EMBEDDED_NAME,
        this.validator.accept(DOCUMENT, { isPublic: true }),
      );
    });
  }
}
