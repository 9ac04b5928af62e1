import { Injectable } from '@nestjs/common';
import { Database, type Reader, type Transaction } from '../../platform/database/database.js';
import { type ApiError, notFound } from '../../platform/errors/api-error.js';
import type { SaveOptions } from '../../platform/validation/save-options.js';
import { DEFAULT_NAMESPACE, lockNamespace } from './namespace.entity.js';
import { RoleStore } from './role-store.js';
import { type Action, LOWEST_ROLE, roleAllows, type TeamRole } from './roles.js';
import type { User } from './user.entity.js';

/** A namespace that a user belongs to, with their role there. In their own they are the Owner. */
export interface Namespace {
  readonly id: number;
  readonly name: string;
  readonly kind: 'user' | 'group';
  readonly role: TeamRole;
}

/** Who may do what in which namespace. A site admin has no extra rights in any of them. */
@Injectable()
export class NamespacesService {
  constructor(
    private readonly database: Database,
    private readonly roles: RoleStore,
  ) {}

  async find(user: User, name: string, reader: Reader = this.database.read): Promise<Namespace | undefined> {
    if (name === DEFAULT_NAMESPACE) return ownNamespace(user);
    const team: Namespace | undefined = await this.roles.inTeam(reader, user.id, 'name', name);
    // MySQL ignores trailing spaces when it compares.
    return team?.name === name ? team : undefined;
  }

  async findById(user: User, id: number, reader: Reader = this.database.read): Promise<Namespace | undefined> {
    return id === user.namespaceId ? ownNamespace(user) : this.roles.inTeam(reader, user.id, 'id', id);
  }

  teamsOf(user: User, reader: Reader = this.database.read): Promise<Namespace[]> {
    return this.roles.inAllTeams(reader, user.id);
  }

  /** Their own, and their teams'. */
  async allOf(user: User, reader?: Reader): Promise<Namespace[]> {
    return [ownNamespace(user), ...(await this.teamsOf(user, reader))];
  }

  /** A role that is too low gets 404 as well: that is what the clients of these routes expect. */
  async require(user: User, name: string, action: Action, reader?: Reader): Promise<Namespace> {
    const namespace: Namespace | undefined = await this.find(user, name, reader);
    if (namespace === undefined) throw noSuchNamespace();
    if (roleAllows(namespace.role, action)) return namespace;
    throw notFound(
      `This needs the ${LOWEST_ROLE[action]} role in '${name}', and yours is ${namespace.role}`,
      'role_too_low',
    );
  }

  /** Changes something in a namespace, in one transaction that holds its lock and has checked the role under it. */
  change<Result>(
    user: User,
    name: string,
    action: Action,
    work: (transaction: Transaction, namespace: Namespace) => Promise<Result>,
    { dryRun }: SaveOptions = { dryRun: false },
  ): Promise<Result> {
    return this.database[dryRun ? 'rehearse' : 'write'](async (transaction) => {
      const { id } = await this.require(user, name, action, transaction);
      await lockNamespace(transaction, id);
      const namespace: Namespace = await this.require(user, name, action, transaction);
      if (namespace.id !== id) throw noSuchNamespace();
      return work(transaction, namespace);
    });
  }
}

function ownNamespace({ namespaceId }: User): Namespace {
  return { id: namespaceId, name: DEFAULT_NAMESPACE, kind: 'user', role: 'Owner' };
}

function noSuchNamespace(): ApiError {
  return notFound("Namespace not found: it must be 'default' or a team that you belong to", 'not_a_member');
}
