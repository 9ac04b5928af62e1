import { Module } from '@nestjs/common';
import { ResourcesModule } from '../../resources/resources.module.js';
import { AppTokenStore } from './app-token-store.js';
import { CallersService } from './callers.service.js';

@Module({
  imports: [ResourcesModule],
  providers: [AppTokenStore, CallersService],
  exports: [CallersService, ResourcesModule],
})
export class AppsModule {}
