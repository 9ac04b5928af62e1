import { Injectable } from '@nestjs/common';
import { KEY_ISSUERS, type KeyIssuer } from '../identity/teams/key-issuers.js';
import type { User } from '../identity/teams/user.entity.js';
import type { Actor } from '../platform/audit/audit.js';
import type { Transaction } from '../platform/database/database.js';
import { Extends } from '../platform/extensions.js';
import { ResourceEntity } from './resource.entity.js';
import { RetiredTokenEntity } from './retired-tokens.js';

/** The tokens of the Apps, agents and daemons in a user's own namespace, which are that user's keys as much as any. */
@Injectable()
@Extends(KEY_ISSUERS)
export class PersonalTokens implements KeyIssuer {
  async revokeAllOf(transaction: Transaction, _actor: Actor, { namespaceId }: User): Promise<void> {
    await transaction.update(ResourceEntity, { namespaceId }, { tokenHash: null });
    const isTheirs: string = 'resource_id IN (SELECT id FROM resources WHERE namespace_id = :namespaceId)';
    await transaction.createQueryBuilder().delete().from(RetiredTokenEntity).where(isTheirs, { namespaceId }).execute();
  }
}
