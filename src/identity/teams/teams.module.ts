import { Module } from '@nestjs/common';
import { MembersService } from './members.service.js';
import { NamespacesService } from './namespaces.service.js';
import { TeamsService } from './teams.service.js';
import { UsersService } from './users.service.js';

@Module({
  providers: [UsersService, NamespacesService, TeamsService, MembersService],
  exports: [UsersService, NamespacesService, TeamsService, MembersService],
})
export class TeamsModule {}
