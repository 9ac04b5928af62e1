import { Module } from '@nestjs/common';
import { AppsModule } from '../apps/apps.module.js';
import { CredentialsModule } from '../credentials/credentials.module.js';
import { CallableModels } from './callable-models.js';
import { CatalogController } from './catalog.controller.js';
import { CatalogService } from './catalog.service.js';
import { GrantedModels } from './granted-models.js';
import { ReachableModels } from './reachable-models.js';

@Module({
  imports: [CredentialsModule, AppsModule],
  controllers: [CatalogController],
  providers: [ReachableModels, CatalogService, GrantedModels, CallableModels],
  // A module with routes that execute needs their guard too.
  exports: [CatalogService, GrantedModels, CallableModels, AppsModule],
})
export class CatalogModule {}
