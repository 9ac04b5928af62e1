import { Injectable } from '@nestjs/common';
import { hashOpaqueToken } from '../../identity/auth/opaque-token.js';
import { Database } from '../../platform/database/database.js';
import type { App, CallingApp } from './app.js';

/** The list of models may be long, and a call finds its model through `app_models`. */
const APP: string = `
  SELECT r.id, r.namespace_id AS namespaceId, r.name, r.last_used_at AS lastUsedAt,
    CAST(JSON_REMOVE(r.spec, '$.models') AS CHAR) AS spec
  FROM resources r`;
const BY_TOKEN: string = `${APP} WHERE r.token_hash = ?`;
const BY_RETIRED_TOKEN: string = `${APP} JOIN retired_tokens t ON t.resource_id = r.id WHERE t.token_hash = ? AND t.expires_at > ?`;

interface AppRow extends Pick<App, 'id' | 'namespaceId' | 'name' | 'lastUsedAt'> {
  readonly spec: string;
}

/** Every call of an App makes this read afresh, so it is plain SQL, as the read of a user's key is. */
@Injectable()
export class AppTokenStore {
  constructor(private readonly database: Database) {}

  async holderOf(token: string): Promise<(CallingApp & Pick<App, 'lastUsedAt'>) | undefined> {
    const tokenHash: string = hashOpaqueToken(token);
    const row: AppRow | undefined =
      (await this.database.lookUp<AppRow>(BY_TOKEN, [tokenHash]))[0] ??
      (await this.database.lookUp<AppRow>(BY_RETIRED_TOKEN, [tokenHash, Date.now()]))[0];
    return row && { ...row, spec: JSON.parse(row.spec) as CallingApp['spec'] };
  }
}
