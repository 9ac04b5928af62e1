import { Injectable } from '@nestjs/common';
import { Not, type SelectQueryBuilder } from 'typeorm';
import { type Actor, audit, changedFields, type Subject } from '../../platform/audit/audit.js';
import { Database, isDuplicateKey, type Transaction } from '../../platform/database/database.js';
import { containing, findRows, insertRow, updateRow } from '../../platform/database/rows.js';
import { ApiError, badRequest, notFound } from '../../platform/errors/api-error.js';
import type { Page } from '../../platform/validation/paging.js';
import { createNamespace, lockNamespace, PUBLIC_NAMESPACE_ID } from './namespace.entity.js';
import { UserEntity } from './user.entity.js';

export type NewUser = Pick<UserEntity, 'userName' | 'email' | 'role' | 'authSource' | 'passwordHash'>;
export type UserChanges = Partial<Pick<UserEntity, 'email' | 'role' | 'isActive' | 'passwordHash'>>;

export interface UserSearch {
  readonly text?: string;
  readonly includeInactive?: boolean;
  readonly exceptId?: number;
  readonly offset: number;
  readonly limit: number;
}

export class UserNameTaken extends ApiError {
  constructor(userName: string) {
    super(400, 'invalid_request', `User '${userName}' already exists`);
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

  async findActive(id: number): Promise<UserEntity | undefined> {
    return (await findRows(this.database.read, UserEntity, 'id = ? AND is_active', [id]))[0];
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
        return insertRow(transaction, UserEntity, {
          ...user,
          namespaceId,
          isActive: true,
          loginEpoch: 0,
          createdAt: now,
          updatedAt: now,
        });
      });
    } catch (error: unknown) {
      throw isDuplicateKey(error) ? new UserNameTaken(user.userName) : error;
    }
  }

  update(actor: Actor, id: number, changes: UserChanges): Promise<UserEntity> {
    return this.database.write(async (transaction) => {
      // Two admins who demote each other at once must not both succeed.
      await lockNamespace(transaction, PUBLIC_NAMESPACE_ID);
      const user: UserEntity | null = await transaction.findOneBy(UserEntity, { id });
      if (user === null) throw notFound('User not found');
      if (changes.role === 'user' || changes.isActive === false) await keepOneAdmin(transaction, user);
      if (changes.passwordHash !== undefined && user.authSource !== 'password') {
        throw badRequest('This user signs in through the host app, and has no password here');
      }
      const loginEpoch: number = user.loginEpoch + (changes.passwordHash === undefined ? 0 : 1);
      const updated: UserEntity = await updateRow(transaction, UserEntity, user, {
        ...changes,
        loginEpoch,
        updatedAt: new Date(),
      });
      await audit(transaction, actor, 'updated', subjectOf(user), {
        changed: changedFields(auditedFieldsOf(user), auditedFieldsOf(updated)),
        role: changes.role,
        isActive: changes.isActive,
      });
      return updated;
    });
  }
}

async function keepOneAdmin(transaction: Transaction, { id, role }: UserEntity): Promise<void> {
  if (role !== 'admin' || (await transaction.existsBy(UserEntity, { id: Not(id), role, isActive: true }))) return;
  throw badRequest('The last active admin cannot be demoted or deactivated');
}

function subjectOf({ namespaceId, userName }: Pick<UserEntity, 'namespaceId' | 'userName'>): Subject {
  return { namespaceId, kind: 'User', name: userName };
}

function auditedFieldsOf({ email, role, isActive, loginEpoch }: UserEntity): object {
  return { email, role, isActive, password: loginEpoch };
}
