import { Module } from '@nestjs/common';
import { AuthModule } from '../identity/auth/auth.module.js';
import { TeamsModule } from '../identity/teams/teams.module.js';
import { PersonalTokens } from './personal-tokens.js';
import { ResourceStore } from './resource-store.js';
import { ResourceWriter } from './resource-writer.js';
import { ResourcesService } from './resources.service.js';

@Module({
  imports: [TeamsModule, AuthModule],
  providers: [ResourceStore, ResourceWriter, ResourcesService, PersonalTokens],
  // A module with resources of its own needs the guard and the roles too.
  exports: [ResourceStore, ResourcesService, TeamsModule, AuthModule],
})
export class ResourcesModule {}
