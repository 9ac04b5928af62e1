import type { IncomingHttpHeaders } from 'node:http';
import { Inject, Injectable, Optional } from '@nestjs/common';
import { HOST_APP } from '../../platform/audit/audit.js';
import { unauthenticated } from '../../platform/errors/api-error.js';
import { NAME_FORMAT, OneOf, Text } from '../../platform/validation/fields.js';
import { parseDto } from '../../platform/validation/parse-dto.js';
import { USER_ROLES, type UserEntity, type UserRole } from '../teams/user.entity.js';
import { UserNameTaken, UsersService } from '../teams/users.service.js';

/** The token under which a host app provides an `Authenticator`. */
export const AUTHENTICATOR: string = 'verdict:authenticator';

/** Says who made a request that carries no Verdict token, or null if the host app does not know either. */
export type Authenticator = (headers: IncomingHttpHeaders) => Promise<HostIdentity | null>;

export interface HostIdentity {
  readonly userName: string;
  readonly email?: string;
  /** When given, it replaces the stored role on every request. */
  readonly role?: UserRole;
}

class HostIdentityDto implements HostIdentity {
  @Text({ max: 50, format: NAME_FORMAT }) userName!: string;
  @Text({ min: 0, max: 254, optional: true }) email?: string;
  @OneOf(USER_ROLES, { optional: true }) role?: UserRole;
}

/** Gives each of a host app's users a user here, on their first request. */
@Injectable()
export class HostUsers {
  constructor(
    private readonly users: UsersService,
    @Optional() @Inject(AUTHENTICATOR) private readonly authenticator?: Authenticator,
  ) {}

  async identify(headers: IncomingHttpHeaders): Promise<UserEntity | undefined> {
    const given: unknown = await this.ask(headers);
    if (!given) return undefined;
    const identity: HostIdentity = checked(given);

    const user: UserEntity = (await this.users.findByName(identity.userName)) ?? (await this.enrol(identity));
    // Otherwise whoever registered as `admin` in the host app would be the admin here.
    if (user.authSource !== 'host') throw unauthenticated('That user name belongs to an account with its own password');
    const { role = user.role } = identity;
    return role === user.role ? user : this.users.update(HOST_APP, user.id, { role });
  }

  private async ask(headers: IncomingHttpHeaders): Promise<unknown> {
    try {
      return await this.authenticator?.(headers);
    } catch {
      // What it throws may quote the token, and means only that it was not accepted.
      return null;
    }
  }

  private async enrol({ userName, email, role = 'user' }: HostIdentity): Promise<UserEntity> {
    try {
      return await this.users.create(HOST_APP, {
        userName,
        email: email || null,
        role,
        authSource: 'host',
        passwordHash: null,
      });
    } catch (error: unknown) {
      if (!(error instanceof UserNameTaken)) throw error;
      return (await this.users.findByName(userName))!;
    }
  }
}

function checked(identity: unknown): HostIdentity {
  try {
    return parseDto(HostIdentityDto, identity, 'ignore');
  } catch (error: unknown) {
    throw unauthenticated(`The host app's identity is not usable: ${(error as Error).message}`);
  }
}
