import type { IncomingHttpHeaders } from 'node:http';
import { Injectable } from '@nestjs/common';
import { unauthenticated } from '../../platform/errors/api-error.js';
import type { User } from '../teams/user.entity.js';
import { type Account, AccountStore } from './account-store.js';
import { API_KEY_PREFIX } from './api-key.entity.js';
import { HostUsers } from './host-authenticator.js';
import { LOCAL_LOGIN_PREFIX, LocalLogin } from './local-login.js';
import { type LoginClaims, LoginTokens } from './login-tokens.js';
import { bearerToken, hashOpaqueToken } from './opaque-token.js';

/** Who is calling. The user is read afresh each time, so a revocation holds on the very next request. */
@Injectable()
export class AuthenticationService {
  constructor(
    private readonly accounts: AccountStore,
    private readonly loginTokens: LoginTokens,
    private readonly localLogin: LocalLogin,
    private readonly hostUsers: HostUsers,
  ) {}

  async authenticate(headers: IncomingHttpHeaders): Promise<User> {
    const token: string | undefined = bearerToken(headers.authorization);
    const account: Account | undefined = (await this.holderOf(token)) ?? (await this.hostUsers.identify(headers));
    if (account === undefined) throw unauthenticated(token ? 'Could not validate credentials' : 'Not authenticated');
    if (!account.isActive) throw unauthenticated('User not activated');
    return account;
  }

  private async holderOf(token: string | undefined): Promise<Account | undefined> {
    if (token === undefined) return undefined;
    if (token.startsWith(API_KEY_PREFIX)) return this.accounts.byKeyHash(hashOpaqueToken(token));
    if (token.startsWith(LOCAL_LOGIN_PREFIX)) return this.localLogin.holderOf(token);
    const claims: LoginClaims | undefined = this.loginTokens.verify(token);
    return claims && this.accounts.byLogin(claims);
  }
}
