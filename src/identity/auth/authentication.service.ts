import type { IncomingHttpHeaders } from 'node:http';
import { Injectable } from '@nestjs/common';
import { Database } from '../../platform/database/database.js';
import { unauthenticated } from '../../platform/errors/api-error.js';
import type { User } from '../teams/user.entity.js';
import { API_KEY_PREFIX } from './api-key.entity.js';
import { HostUsers } from './host-authenticator.js';
import { LOCAL_LOGIN_PREFIX, LocalLogin } from './local-login.js';
import { type LoginClaims, LoginTokens } from './login-tokens.js';
import { bearerToken, hashOpaqueToken } from './opaque-token.js';

interface Account extends User {
  readonly isActive: boolean | number;
}

// Every request makes one of these reads, so they are plain SQL.
const ACCOUNT: string =
  'u.id, u.namespace_id AS namespaceId, u.user_name AS userName, u.email, u.role, u.is_active AS isActive';
const BY_KEY: string = `SELECT ${ACCOUNT} FROM api_keys k JOIN users u ON u.id = k.user_id WHERE k.key_hash = ?`;
const BY_LOGIN: string = `SELECT ${ACCOUNT} FROM users u WHERE u.user_name = ? AND u.id = ? AND u.login_epoch = ?`;

/** Who is calling. The user is read afresh each time, so a revocation holds on the very next request. */
@Injectable()
export class AuthenticationService {
  constructor(
    private readonly database: Database,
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
    if (token.startsWith(API_KEY_PREFIX))
      return (await this.database.query<Account>(BY_KEY, [hashOpaqueToken(token)]))[0];
    const claims: LoginClaims | undefined = this.loginTokens.verify(token);
    if (token.startsWith(LOCAL_LOGIN_PREFIX)) return this.localLogin.holderOf(token);
    return claims && (await this.database.query<Account>(BY_LOGIN, [claims.sub, claims.user_id, claims.epoch]))[0];
  }
}
