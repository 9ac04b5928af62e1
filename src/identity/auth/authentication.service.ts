import type { IncomingHttpHeaders } from 'node:http';
import { Injectable } from '@nestjs/common';
import { type ApiError, forbidden, unauthenticated } from '../../platform/errors/api-error.js';
import { type Account, AccountStore, type KeyHolder } from './account-store.js';
import { API_KEY_PREFIX, ApiKeyEntity, type KeyScope } from './api-key.entity.js';
import { HostUsers } from './host-authenticator.js';
import { LastUses } from './last-uses.js';
import { LOCAL_LOGIN_PREFIX, LocalLogin } from './local-login.js';
import { type LoginClaims, LoginTokens } from './login-tokens.js';
import { APP_TOKEN_PREFIX, bearerToken, hashOpaqueToken } from './opaque-token.js';

/** Who is calling. The user is read afresh each time, so a revocation holds on the very next request. */
@Injectable()
export class AuthenticationService {
  constructor(
    private readonly accounts: AccountStore,
    private readonly loginTokens: LoginTokens,
    private readonly localLogin: LocalLogin,
    private readonly hostUsers: HostUsers,
    private readonly lastUses: LastUses,
  ) {}

  /** `needed` is the narrowest scope of key that the route takes. */
  async authenticate(headers: IncomingHttpHeaders, needed: KeyScope = 'full'): Promise<Account> {
    const token: string | undefined = bearerToken(headers.authorization);
    if (token?.startsWith(APP_TOKEN_PREFIX)) throw onlyExecutes("An App's token");
    const account: Account | undefined = (await this.holderOf(token)) ?? (await this.hostUsers.identify(headers));
    if (account === undefined) throw unauthenticated(token ? 'Could not validate credentials' : 'Not authenticated');
    if (!account.isActive) throw unauthenticated('User not activated');
    if (account.keyScope === 'execute' && needed === 'full') throw onlyExecutes('This key');
    return account;
  }

  private async holderOf(token: string | undefined): Promise<Account | undefined> {
    if (token === undefined) return undefined;
    if (token.startsWith(API_KEY_PREFIX)) return this.holderOfKey(token);
    if (token.startsWith(LOCAL_LOGIN_PREFIX)) return this.localLogin.holderOf(token);
    const claims: LoginClaims | undefined = this.loginTokens.verify(token);
    return claims && this.accounts.byLogin(claims);
  }

  private async holderOfKey(key: string): Promise<Account | undefined> {
    const holder: KeyHolder | undefined = await this.accounts.byKeyHash(hashOpaqueToken(key));
    if (holder === undefined) return undefined;
    const { keyId: id, keyExpiresAt: expiresAt, keyUsedAt: lastUsedAt } = holder;
    if (expiresAt !== null && expiresAt <= Date.now())
      throw unauthenticated(`This key expired at ${new Date(expiresAt).toISOString()}`);
    this.lastUses.note(ApiKeyEntity, { id, lastUsedAt });
    return holder;
  }
}

function onlyExecutes(subject: string): ApiError {
  return forbidden(`${subject} can only ask models and decisions, list models and send feedback`);
}
