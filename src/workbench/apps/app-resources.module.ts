import { Module } from '@nestjs/common';
import { BillingModule } from '../../gateway/billing/billing.module.js';
import { CatalogModule } from '../../gateway/catalog/catalog.module.js';
import { resourceController } from '../../resources/resource.controller.js';
import { ResourcesModule } from '../../resources/resources.module.js';
import { EvaluationsModule } from '../evaluations/evaluations.module.js';
import { LibraryModule } from '../library/library.module.js';
import { AppStatuses } from './app-statuses.js';
import { AppTokensController } from './app-tokens.controller.js';
import { APP_SCHEMAS } from './app.dto.js';
import { AppKind } from './app.kind.js';
import { TiedApps } from './tied-apps.js';

@Module({
  imports: [CatalogModule, BillingModule, ResourcesModule, LibraryModule, EvaluationsModule],
  controllers: [
    resourceController({ kind: AppKind, plural: 'apps', tag: 'Apps', schemas: APP_SCHEMAS }),
    AppTokensController,
  ],
  providers: [AppKind, AppStatuses, TiedApps],
})
export class AppResourcesModule {}
