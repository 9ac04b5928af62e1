import { Module } from '@nestjs/common';
import { BillingModule } from '../../gateway/billing/billing.module.js';
import { CatalogModule } from '../../gateway/catalog/catalog.module.js';
import { CredentialsModule } from '../../gateway/credentials/credentials.module.js';
import { DecisionsModule } from '../../gateway/decisions/decisions.module.js';
import { resourceController } from '../../resources/resource.controller.js';
import { resourceSchemas } from '../../resources/resource.dto.js';
import { ResourcesModule } from '../../resources/resources.module.js';
import { ProviderKeySpecDto, ProviderKeyStatusDto } from '../provider-keys/provider-key.dto.js';
import { ProviderKeyKind } from '../provider-keys/provider-key.kind.js';
import { DecisionAccess } from './decision-access.js';
import { DecisionAdoption } from './decision-adoption.js';
import { DECISION_SCHEMAS } from './decision.dto.js';
import { DecisionKind } from './decision.kind.js';
import { ModelChoice } from './model-choice.js';
import { ModelUsesController } from './model-uses.controller.js';
import { ModelUses } from './model-uses.js';
import { StartersController } from './starters/starters.controller.js';
import { TiedDecisions } from './tied-decisions.js';
import { VersionsController } from './versions/versions.controller.js';
import { VersionsService } from './versions/versions.service.js';

@Module({
  imports: [CredentialsModule, CatalogModule, BillingModule, DecisionsModule, ResourcesModule],
  controllers: [
    resourceController({ kind: DecisionKind, plural: 'decisions', tag: 'Decisions', schemas: DECISION_SCHEMAS }),
    VersionsController,
    StartersController,
    ModelUsesController,
    resourceController({
      kind: ProviderKeyKind,
      plural: 'provider-keys',
      tag: 'Provider keys',
      schemas: resourceSchemas('ProviderKey', ProviderKeySpecDto, ProviderKeyStatusDto),
    }),
  ],
  providers: [
    DecisionKind,
    DecisionAdoption,
    DecisionAccess,
    ModelChoice,
    VersionsService,
    ProviderKeyKind,
    TiedDecisions,
    ModelUses,
  ],
  exports: [DecisionKind, DecisionAdoption, DecisionAccess, ModelChoice, VersionsService],
})
export class LibraryModule {}
