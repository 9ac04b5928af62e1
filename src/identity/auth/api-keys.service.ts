import { Injectable } from '@nestjs/common';
import { type Actor, audit } from '../../platform/audit/audit.js';
import { Database, type Transaction } from '../../platform/database/database.js';
import { badRequest, notFound } from '../../platform/errors/api-error.js';
import { Extends } from '../../platform/extensions.js';
import { KEY_ISSUERS, type KeyIssuer } from '../teams/key-issuers.js';
import { lockNamespace } from '../teams/namespace.entity.js';
import type { User } from '../teams/user.entity.js';
import { API_KEY_PREFIX, ApiKeyEntity } from './api-key.entity.js';
import { hashOpaqueToken, newOpaqueToken } from './opaque-token.js';

const MAX_KEYS: number = 1000;
const HINT_LENGTH: number = API_KEY_PREFIX.length + 4;

@Injectable()
@Extends(KEY_ISSUERS)
export class ApiKeysService implements KeyIssuer {
  constructor(private readonly database: Database) {}

  list(user: User): Promise<ApiKeyEntity[]> {
    return this.database.read.find(ApiKeyEntity, { where: { userId: user.id }, order: { id: 'DESC' } });
  }

  create(
    user: User,
    wanted: Pick<ApiKeyEntity, 'name' | 'scope' | 'expiresAt'>,
  ): Promise<{ key: string; stored: ApiKeyEntity }> {
    const key: string = newOpaqueToken(API_KEY_PREFIX);
    return this.database.write(async (transaction) => {
      await lockNamespace(transaction, user.namespaceId);
      if ((await transaction.countBy(ApiKeyEntity, { userId: user.id })) >= MAX_KEYS) {
        throw badRequest(`One user may have at most ${MAX_KEYS} API keys. Revoke one first`);
      }
      const keyHash: string = hashOpaqueToken(key);
      const hint: string = key.slice(0, HINT_LENGTH);
      await transaction.insert(ApiKeyEntity, { ...wanted, userId: user.id, keyHash, hint, createdAt: new Date() });
      const stored: ApiKeyEntity = await transaction.findOneByOrFail(ApiKeyEntity, { keyHash });
      await auditKey(transaction, user, 'created', user, stored);
      return { key, stored };
    });
  }

  revoke(user: User, id: number): Promise<void> {
    return this.database.write(async (transaction) => {
      await lockNamespace(transaction, user.namespaceId);
      const stored: ApiKeyEntity | null = await transaction.findOneBy(ApiKeyEntity, { id, userId: user.id });
      if (stored === null) throw notFound('API key not found');
      await transaction.delete(ApiKeyEntity, id);
      await auditKey(transaction, user, 'deleted', user, stored);
    });
  }

  async revokeAllOf(transaction: Transaction, actor: Actor, user: User): Promise<void> {
    const keys: ApiKeyEntity[] = await transaction.findBy(ApiKeyEntity, { userId: user.id });
    await transaction.delete(ApiKeyEntity, { userId: user.id });
    for (const key of keys) await auditKey(transaction, actor, 'deleted', user, key);
  }
}

/** The entry holds the key's id, since several keys may have one name. */
function auditKey(
  transaction: Transaction,
  actor: Actor,
  action: 'created' | 'deleted',
  { namespaceId }: User,
  { id, name }: ApiKeyEntity,
): Promise<void> {
  return audit(transaction, actor, action, { namespaceId, kind: 'ApiKey', name }, { id });
}
