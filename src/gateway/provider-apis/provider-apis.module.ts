import { Module } from '@nestjs/common';
import { AuthModule } from '../../identity/auth/auth.module.js';
import { CatalogModule } from '../catalog/catalog.module.js';
import { DecisionsModule } from '../decisions/decisions.module.js';
import { CallableModels } from './callable-models.js';
import { ProviderApisController } from './provider-apis.controller.js';

@Module({
  imports: [AuthModule, CatalogModule, DecisionsModule],
  controllers: [ProviderApisController],
  providers: [CallableModels],
  exports: [CallableModels],
})
export class ProviderApisModule {}
