import { Module } from '@nestjs/common';
import { CatalogModule } from '../catalog/catalog.module.js';
import { DecisionsModule } from '../decisions/decisions.module.js';
import { ProviderApisController } from './provider-apis.controller.js';

@Module({
  imports: [CatalogModule, DecisionsModule],
  controllers: [ProviderApisController],
})
export class ProviderApisModule {}
