import { Module } from '@nestjs/common';
import { DiscoveryModule } from '@nestjs/core';
import { ResourcesModule } from '../resources.module.js';
import { ApplyController } from './apply.controller.js';
import { ApplyService } from './apply.service.js';
import { ApplyChecks } from './objections.js';
import { ResourceApplier } from './resource-applier.js';
import { TeamApplier } from './team-applier.js';

@Module({
  imports: [ResourcesModule, DiscoveryModule],
  controllers: [ApplyController],
  providers: [ApplyService, ApplyChecks, ResourceApplier, TeamApplier],
})
export class ApplyModule {}
