import { Injectable } from '@nestjs/common';
import { Not, type SelectQueryBuilder } from 'typeorm';
import { type Actor, audit, changedFields, type AuditSubject } from '../../platform/audit/audit.js';
import { Database, isDuplicateKey, type Transaction } from '../../platform/database/database.js';
import { containing } from '../../platform/database/rows.js';
import { ApiError, badRequest, notFound } from '../../platform/errors/api-error.js';
import type { Page } from '../../platform/validation/paging.js';
import { createNamespace, lockNamespace, PUBLIC_NAMESPACE_ID } from './namespace.entity.js';
import { UserEntity } from './user.entity.js';

export type NewUser = Pick<UserEntity, 'userName' | 'email' | 'role' | 'authSource' | 'passwordHash'>;
export type UserChanges = Partial<Pick<UserEntity, 'email' | 'role' | 'passwordHash'>>;

export interface UserSearch {
  readonly text?: string;
  readonly includeInactive?: boolean;
  readonly exceptId?: number;
  readonly offset: number;
  readonly limit: number;
}

export class UserNameTaken extends ApiError {
  constructor(userName: string) {
    super(400, 'invalid_request', `User '${userName}' already exists`, { subcode: 'name_taken' });
  }
}

@Injectable()
export class UsersService {
  constructor(private readonly database: Database) {}

  async findByName(userName: string): Promise<UserEntity | undefined> {
    const user: UserEntity | null = await this.database.read.findOneBy(UserEntity, { userName });
    // MySQL ignores trailing spaces when it compares.
    return user?.userName === userName ? user : undefined;
  }

  getById(id: number): Promise<UserEntity> {
    return this.database.read.findOneByOrFail(UserEntity, { id });
  }

  async search({ text, includeInactive, exceptId, offset, limit }: UserSearch): Promise<Page<UserEntity>> {
    const query: SelectQueryBuilder<UserEntity> = this.database.read.createQueryBuilder(UserEntity, 'u');
    if (!includeInactive) query.andWhere({ isActive: true });
    if (exceptId !== undefined) query.andWhere({ id: Not(exceptId) });
    if (text !== undefined) {
      query.andWhere("(LOWER(u.userName) LIKE :text ESCAPE '!' OR LOWER(u.email) LIKE :text ESCAPE '!')", {
        text: containing(text),
      });
    }
    const [items, total] = await query.orderBy('u.id').offset(offset).limit(limit).getManyAndCount();
    return { total, items };
  }

  async create(actor: Actor, user: NewUser): Promise<UserEntity> {
    const now: Date = new Date();
    try {
      return await this.database.write(async (transaction) => {
        const namespaceId: number = await createNamespace(transaction, 'user');
        await audit(transaction, actor, 'created', subjectOf({ ...user, namespaceId }), { role: user.role });
        const fields: Omit<UserEntity, 'id'> = {
          ...user,
          namespaceId,
          isActive: true,
          loginEpoch: 0,
          createdAt: now,
          updatedAt: now,
        };
        await transaction.insert(UserEntity, fields);
        return transaction.findOneByOrFail(UserEntity, { namespaceId });
      });
    } catch (error: unknown) {
      throw isDuplicateKey(error) ? new UserNameTaken(user.userName) : error;
    }
  }

  update(actor: Actor, id: number, changes: UserChanges): Promise<UserEntity> {
    return this.database.write(async (transaction) => (await changeUser(transaction, actor, id, changes)).after);
  }
}

/** Only `UserAdministration` may change `isActive`, since it sees to the user's keys and teams. */
export async function changeUser(
  transaction: Transaction,
  actor: Actor,
  id: number,
  changes: UserChanges & { readonly isActive?: boolean },
): Promise<{ before: UserEntity; after: UserEntity }> {
  // Two admins who demote each other at once must not both succeed.
  await lockNamespace(transaction, PUBLIC_NAMESPACE_ID);
  const before: UserEntity | null = await transaction.findOneBy(UserEntity, { id });
  if (before === null) throw notFound('User not found');
  await lockNamespace(transaction, before.namespaceId);
  if (changes.role === 'user' || changes.isActive === false) await keepOneAdmin(transaction, before);
  if (changes.passwordHash !== undefined && before.authSource !== 'password') {
    throw badRequest('This user signs in through the host app, and has no password here', 'no_password');
  }
  // While a user is inactive their logins are refused with that cause, so they need end only when the user returns.
  const endsLogins: boolean = changes.passwordHash !== undefined || (changes.isActive === true && !before.isActive);
  const loginEpoch: number = before.loginEpoch + Number(endsLogins);
  await transaction.update(UserEntity, id, { ...changes, loginEpoch, updatedAt: new Date() });
  const after: UserEntity = await transaction.findOneByOrFail(UserEntity, { id });
  await audit(transaction, actor, 'updated', subjectOf(before), {
    changed: changedFields(auditedFieldsOf(before), auditedFieldsOf(after)),
    role: changes.role,
    isActive: changes.isActive,
  });
  return { before, after };
}

async function keepOneAdmin(transaction: Transaction, { id, role }: UserEntity): Promise<void> {
  if (role !== 'admin' || (await transaction.existsBy(UserEntity, { id: Not(id), role, isActive: true }))) return;
  throw badRequest('The last active admin cannot be demoted or deactivated', 'last_admin');
}

function subjectOf({ namespaceId, userName }: Pick<UserEntity, 'namespaceId' | 'userName'>): AuditSubject {
  return { namespaceId, kind: 'User', name: userName };
}

function auditedFieldsOf({ email, role, isActive, passwordHash }: UserEntity): object {
  return { email, role, isActive, password: passwordHash };
}
