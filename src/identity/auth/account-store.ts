import { Injectable } from '@nestjs/common';
import { Database } from '../../platform/database/database.js';
import type { User } from '../teams/user.entity.js';
import type { LoginClaims } from './login-tokens.js';

export interface Account extends User {
  readonly isActive: boolean | number;
}

const COLUMNS: string =
  'u.id, u.namespace_id AS namespaceId, u.user_name AS userName, u.email, u.role, u.is_active AS isActive';
const BY_KEY: string = `SELECT ${COLUMNS} FROM api_keys k JOIN users u ON u.id = k.user_id WHERE k.key_hash = ?`;
const BY_LOGIN: string = `SELECT ${COLUMNS} FROM users u WHERE u.user_name = ? AND u.id = ? AND u.login_epoch = ?`;

/** Every request makes one of these reads, so they are plain SQL. `bench/stores.mjs` measures what that saves. */
@Injectable()
export class AccountStore {
  constructor(private readonly database: Database) {}

  async byKeyHash(keyHash: string): Promise<Account | undefined> {
    return (await this.database.lookUp<Account>(BY_KEY, [keyHash]))[0];
  }

  async byLogin({ sub, user_id: id, epoch }: LoginClaims): Promise<Account | undefined> {
    return (await this.database.lookUp<Account>(BY_LOGIN, [sub, id, epoch]))[0];
  }
}
