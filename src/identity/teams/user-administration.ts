import { Injectable } from '@nestjs/common';
import { Database } from '../../platform/database/database.js';
import { Extensions } from '../../platform/extensions.js';
import type { SaveOptions } from '../../platform/validation/save-options.js';
import { type Departure, Departures, type Stop } from './departures.js';
import { KEY_ISSUERS } from './key-issuers.js';
import { NamespacesService } from './namespaces.service.js';
import { handOverTeams } from './owners.js';
import type { User, UserEntity } from './user.entity.js';
import { changeUser, type UserChanges } from './users.service.js';

type AdminChanges = UserChanges & { readonly isActive?: boolean };

/** An admin's changes to a user, with all that follows from deactivating them. */
@Injectable()
export class UserAdministration {
  constructor(
    private readonly database: Database,
    private readonly namespaces: NamespacesService,
    private readonly departures: Departures,
    private readonly extensions: Extensions,
  ) {}

  update(
    admin: User,
    id: number,
    changes: AdminChanges,
    options: SaveOptions,
  ): Promise<{ user: UserEntity; stops: Stop[] }> {
    return this.departures.carryOut((each) => this.change(admin, id, changes, each), options);
  }

  private change(
    admin: User,
    id: number,
    changes: AdminChanges,
    { dryRun }: SaveOptions,
  ): Promise<Departure & { user: UserEntity }> {
    return this.database[dryRun ? 'rehearse' : 'write'](async (transaction) => {
      const { before, after: user } = await changeUser(transaction, admin, id, changes);
      if (user.isActive === before.isActive) return { user, lost: [] };

      // On reactivation too, in case a request made a key while its user was being deactivated.
      for (const issuer of this.extensions.of(KEY_ISSUERS)) await issuer.revokeAllOf(transaction, admin, user);
      if (user.isActive) return { user, lost: [] };

      await handOverTeams(transaction, user);
      return { user, lost: await this.namespaces.allOf(user, transaction) };
    });
  }
}
