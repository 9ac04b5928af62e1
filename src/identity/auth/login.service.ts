import { Injectable } from '@nestjs/common';
import { badRequest } from '../../platform/errors/api-error.js';
import { InvalidInput } from '../../platform/errors/invalid-input.js';
import type { User, UserEntity } from '../teams/user.entity.js';
import { UsersService } from '../teams/users.service.js';
import { LoginLimiter } from './login-limiter.js';
import { LoginTokens } from './login-tokens.js';
import { hashPassword, passwordMatches } from './passwords.js';

@Injectable()
export class LoginService {
  constructor(
    private readonly users: UsersService,
    private readonly limiter: LoginLimiter,
    private readonly tokens: LoginTokens,
  ) {}

  async logIn(userName: string, password: string, address: string): Promise<string> {
    const user: UserEntity | undefined = await this.withPassword(userName, password, address);
    if (user === undefined) throw badRequest('Invalid username or password', 'wrong_login');
    if (!user.isActive) throw badRequest('User not activated', 'user_deactivated');
    return this.tokens.issue(user);
  }

  /** Ends every login of the user's, and returns a new one. */
  async changePassword(user: User, current: string, next: string, address: string): Promise<string> {
    if ((await this.withPassword(user.userName, current, address)) === undefined) {
      throw InvalidInput.at(['current_password'], 'is not your password');
    }
    return this.tokens.issue(await this.users.update(user, user.id, { passwordHash: await hashPassword(next) }));
  }

  private async withPassword(userName: string, password: string, address: string): Promise<UserEntity | undefined> {
    const user: UserEntity | undefined = await this.users.findByName(userName);
    const matches: boolean = await this.limiter.attempt(userName, address, () =>
      passwordMatches(user?.passwordHash, password),
    );
    return matches ? user : undefined;
  }
}
