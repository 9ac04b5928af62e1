import { Module } from '@nestjs/common';
import { Departures } from './departures.js';
import { MembersService } from './members.service.js';
import { NamespacesService } from './namespaces.service.js';
import { RoleStore } from './role-store.js';
import { TeamsService } from './teams.service.js';
import { UserAdministration } from './user-administration.js';
import { UsersService } from './users.service.js';

@Module({
  providers: [RoleStore, Departures, UserAdministration, UsersService, NamespacesService, TeamsService, MembersService],
  exports: [UserAdministration, UsersService, NamespacesService, TeamsService, MembersService],
})
export class TeamsModule {}
