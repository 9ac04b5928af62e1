import { Module } from '@nestjs/common';
import { AuthModule } from '../auth/auth.module.js';
import { TeamsModule } from '../teams/teams.module.js';
import { AdminGroupsController } from './admin-groups.controller.js';
import { AdminUsersController } from './admin-users.controller.js';
import { ApiKeysController } from './api-keys.controller.js';
import { GroupsController } from './groups.controller.js';
import { LoginController } from './login.controller.js';
import { MembersController } from './members.controller.js';
import { UsersController } from './users.controller.js';

/** The routes of `teams` and `auth`. They need the guard of `auth`, which `teams` may not import. */
@Module({
  imports: [TeamsModule, AuthModule],
  controllers: [
    LoginController,
    UsersController,
    AdminUsersController,
    AdminGroupsController,
    ApiKeysController,
    GroupsController,
    MembersController,
  ],
})
export class AccountsModule {}
