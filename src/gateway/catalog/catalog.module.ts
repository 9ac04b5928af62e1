import { Module } from '@nestjs/common';
import { AuthModule } from '../../identity/auth/auth.module.js';
import { CatalogController } from './catalog.controller.js';
import { CatalogService } from './catalog.service.js';
import { ReachableModels } from './reachable-models.js';

@Module({
  imports: [AuthModule],
  controllers: [CatalogController],
  providers: [ReachableModels, CatalogService],
  exports: [CatalogService],
})
export class CatalogModule {}
