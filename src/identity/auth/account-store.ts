import { Injectable } from '@nestjs/common';
import { Database } from '../../platform/database/database.js';
import type { User } from '../teams/user.entity.js';
import type { KeyScope } from './api-key.entity.js';
import type { LoginClaims } from './login-tokens.js';

export interface Account extends User {
  readonly isActive: boolean | number;
  /** Of the API key that was sent, if one was. */
  readonly keyScope?: KeyScope;
}

export interface KeyHolder extends Account {
  readonly keyId: number;
  readonly keyExpiresAt: number | null;
  readonly keyUsedAt: number | null;
}

const COLUMNS: string =
  'u.id, u.namespace_id AS namespaceId, u.user_name AS userName, u.email, u.role, u.is_active AS isActive';
const BY_KEY: string = `
  SELECT ${COLUMNS}, k.id AS keyId, k.scope AS keyScope, k.expires_at AS keyExpiresAt, k.last_used_at AS keyUsedAt
  FROM api_keys k JOIN users u ON u.id = k.user_id WHERE k.key_hash = ?`;
const BY_LOGIN: string = `SELECT ${COLUMNS} FROM users u WHERE u.user_name = ? AND u.id = ? AND u.login_epoch = ?`;

/** Every request makes one of these reads, so they are plain SQL. `bench/stores.mjs` measures what that saves. */
@Injectable()
export class AccountStore {
  constructor(private readonly database: Database) {}

  async byKeyHash(keyHash: string): Promise<KeyHolder | undefined> {
    return (await this.database.lookUp<KeyHolder>(BY_KEY, [keyHash]))[0];
  }

  async byLogin({ sub, user_id: id, epoch }: LoginClaims): Promise<Account | undefined> {
    return (await this.database.lookUp<Account>(BY_LOGIN, [sub, id, epoch]))[0];
  }
}
