import type { IncomingHttpHeaders } from 'node:http';
import { Inject, Injectable, Optional } from '@nestjs/common';
import { unauthenticated } from '../platform/errors/api-error.js';
import { NAME_FORMAT } from '../platform/validation/fields.js';
import type { UserEntity, UserRole } from '../teams/user.entity.js';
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

/** Gives each of a host app's users a user here, on their first request. */
@Injectable()
export class HostUsers {
  constructor(
    private readonly users: UsersService,
    @Optional() @Inject(AUTHENTICATOR) private readonly authenticator?: Authenticator,
  ) {}

  async identify(headers: IncomingHttpHeaders): Promise<UserEntity | undefined> {
    // What a host's authenticator throws may quote the token, and means only that it was not accepted.
    const identity: HostIdentity | null | undefined = await this.authenticator?.(headers).catch(() => null);
    if (!identity) return undefined;

    const user: UserEntity = (await this.users.findByName(identity.userName)) ?? (await this.enrol(identity));
    // Otherwise whoever registered as `admin` in the host app would be the admin here.
    if (user.authSource !== 'host') throw unauthenticated('That user name belongs to an account with its own password');
    const { role = user.role } = identity;
    return role === user.role ? user : this.users.update(user.id, { role });
  }

  private async enrol({ userName, email, role = 'user' }: HostIdentity): Promise<UserEntity> {
    if (!/^.{1,50}$/u.test(userName) || !NAME_FORMAT.pattern.test(userName)) {
      throw unauthenticated(`The host app's user name must be 1 to 50 characters long, and ${NAME_FORMAT.problem}`);
    }
    try {
      return await this.users.create({ userName, email: email ?? null, role, authSource: 'host', passwordHash: null });
    } catch (error: unknown) {
      if (!(error instanceof UserNameTaken)) throw error;
      return (await this.users.findByName(userName))!;
    }
  }
}
