import { Module } from '@nestjs/common';
import { TeamsModule } from '../teams/teams.module.js';
import { AccountStore } from './account-store.js';
import { ApiKeysService } from './api-keys.service.js';
import { AuthenticationService } from './authentication.service.js';
import { FirstAdmin } from './first-admin.js';
import { HostUsers } from './host-authenticator.js';
import { LastUses } from './last-uses.js';
import { LocalLogin } from './local-login.js';
import { LoginLimiter } from './login-limiter.js';
import { LoginTokens } from './login-tokens.js';
import { LoginService } from './login.service.js';

@Module({
  imports: [TeamsModule],
  providers: [
    AuthenticationService,
    AccountStore,
    HostUsers,
    LoginService,
    LoginLimiter,
    LoginTokens,
    LocalLogin,
    ApiKeysService,
    LastUses,
    FirstAdmin,
  ],
  exports: [AuthenticationService, LoginService, ApiKeysService, LastUses],
})
export class AuthModule {}
