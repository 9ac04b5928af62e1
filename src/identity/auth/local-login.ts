import { Injectable } from '@nestjs/common';
import type { UserEntity } from '../teams/user.entity.js';
import { UsersService } from '../teams/users.service.js';
import { FIRST_ADMIN } from './first-admin.js';
import { hashOpaqueToken, newOpaqueToken } from './opaque-token.js';

export const LOCAL_LOGIN_PREFIX: string = 'vl_';

/**
 * The token with which commands on the server's own machine act as `admin`. It is kept only in memory, so it works for
 * exactly as long as this process runs, whatever happens to the admin's password.
 */
@Injectable()
export class LocalLogin {
  private tokenHash: string | undefined;

  constructor(private readonly users: UsersService) {}

  /** Undefined if `admin` is deactivated. */
  async issue(): Promise<string | undefined> {
    if (!(await this.users.findByName(FIRST_ADMIN))?.isActive) return undefined;
    const token: string = newOpaqueToken(LOCAL_LOGIN_PREFIX);
    this.tokenHash = hashOpaqueToken(token);
    return token;
  }

  async holderOf(token: string): Promise<UserEntity | undefined> {
    return hashOpaqueToken(token) === this.tokenHash ? this.users.findByName(FIRST_ADMIN) : undefined;
  }
}
