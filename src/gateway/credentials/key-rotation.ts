import type { EntityMetadata } from 'typeorm';
import type { Database } from '../../platform/database/database.js';
import { type SecretBox, UndecryptableSecret } from '../../platform/secrets/secret-box.js';
import type { StoredSecrets } from '../../platform/secrets/stored-secrets.js';

const BATCH: number = 200;

export interface RotationResult {
  readonly rotated: number;
  /** The rows that hold a secret which no key decrypts. Those secrets are left as they are. */
  readonly unreadable: readonly string[];
}

interface RowWithSecrets {
  readonly id: number;
  readonly name: string;
  readonly secrets: string;
}

/** Moves every stored secret to the current key. Each row is one write, so it can stop anywhere and run again. */
export class KeyRotation {
  private rotated: number = 0;
  private readonly unreadable: Set<string> = new Set();

  constructor(
    private readonly database: Database,
    private readonly box: SecretBox,
  ) {}

  async run(): Promise<RotationResult> {
    const holders: EntityMetadata[] = this.database.read.dataSource.entityMetadatas.filter((entity) =>
      entity.hasColumnWithPropertyPath('secrets'),
    );
    for (const { tableName } of holders) {
      // An edit under way can put back a secret that it read before, so only a pass that finds nothing is the last.
      while (await this.pass(tableName));
    }
    return { rotated: this.rotated, unreadable: [...this.unreadable] };
  }

  private async pass(table: string): Promise<boolean> {
    const sql: string = `SELECT id, name, secrets FROM ${table} WHERE id > ? ORDER BY id LIMIT ${BATCH}`;
    let foundAny: boolean = false;
    let rows: RowWithSecrets[] = [];
    do {
      rows = await this.database.query(sql, [rows.at(-1)?.id ?? 0]);
      for (const row of rows) foundAny = (await this.rotate(table, row)) || foundAny;
    } while (rows.length === BATCH);
    return foundAny;
  }

  private async rotate(table: string, { id, name, secrets: text }: RowWithSecrets): Promise<boolean> {
    const secrets: StoredSecrets = JSON.parse(text) as StoredSecrets;
    const resealed: [string, string][] = Object.entries(secrets.sealed).flatMap(([path, sealed]) => {
      try {
        return this.box.usesCurrentKey(sealed) ? [] : [[path, this.box.seal(this.box.open(sealed))]];
      } catch (error: unknown) {
        if (!(error instanceof UndecryptableSecret)) throw error;
        this.unreadable.add(`'${name}' (${table} ${id})`);
        return [];
      }
    });
    if (resealed.length === 0) return false;

    const next: StoredSecrets = { ...secrets, sealed: { ...secrets.sealed, ...Object.fromEntries(resealed) } };
    // Only if nobody has saved the row since it was read.
    const { affected } = await this.database.write((transaction) =>
      transaction
        .createQueryBuilder()
        .update(table)
        .set({ secrets: next })
        .where('id = :id AND secrets = :text', { id, text })
        .execute(),
    );
    if (affected === 1) this.rotated += resealed.length;
    return true;
  }
}
