import { copyFileSync, existsSync, mkdirSync, mkdtempSync, realpathSync, renameSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { SQLITE_FILE, sqliteFile } from '../../../platform/database/data-source-options.js';
import { SecretBox } from '../../../platform/secrets/secret-box.js';
import { ensureDataFolder, keyFileIn, SecretKeys } from '../../../platform/secrets/secret-keys.js';
import type { StoredSecrets } from '../../../platform/secrets/stored-secrets.js';
import type { Settings } from '../../../platform/settings/settings.js';
import { usageError } from '../exit.js';
import { type OutputOptions, report, warn } from '../output.js';
import {
  reportingFileErrors,
  readSqliteFile,
  refuseIfServed,
  requireIntact,
  requireKnownSchema,
  sqliteSettings,
} from './sqlite-file.js';

export async function restore(folder: string, options: OutputOptions): Promise<void> {
  const settings: Settings = await sqliteSettings();
  const [source, target] = [join(folder, SQLITE_FILE), sqliteFile(settings)];
  if (!existsSync(source)) throw usageError(`${folder} is no backup: it holds no ${SQLITE_FILE}`);
  if (existsSync(target) && realpathSync(source) === realpathSync(target)) {
    throw usageError(`${folder} is the data folder itself`);
  }

  const replaced: string | undefined = await reportingFileErrors('The backup was not restored', () => {
    refuseIfServed(target, 'it would go on with the old database and the old key');
    mkdirSync(dirname(target), { recursive: true, mode: 0o700 });
    const draft: string = `${target}.restoring`;
    rmSync(draft, { force: true });
    readSqliteFile(source, (database) => {
      requireIntact(database);
      requireKnownSchema(database);
      database.prepare('VACUUM INTO ?').run(draft);
    });
    const aside: string | undefined = setAside(settings);
    if (existsSync(keyFileIn(folder))) {
      ensureDataFolder(settings.VERDICT_DATA_DIR);
      copyFileSync(keyFileIn(folder), keyFileIn(settings.VERDICT_DATA_DIR));
    }
    renameSync(draft, target);
    return aside;
  });

  const undecryptable: number = countUndecryptable(settings);
  report(options, { database: target, replaced, undecryptable }, () =>
    [`Restored ${target} from ${folder}.`, replaced ? `What was there is kept as the backup ${replaced}` : []]
      .flat()
      .join('\n'),
  );
  if (undecryptable > 0) {
    warn(
      `Stored secrets that no key here decrypts: ${undecryptable}. Add the key that the backup was made under to VERDICT_PREVIOUS_SECRET_KEYS, or enter them again.`,
    );
  }
}

/** Keeps what a restore replaces as a backup of its own, and gives its folder. */
function setAside(settings: Settings): string | undefined {
  const [file, keyFile] = [sqliteFile(settings), keyFileIn(settings.VERDICT_DATA_DIR)];
  // A log that stayed behind would be replayed into the restored file.
  const parts: string[] = ['', '-wal', '-shm', '-journal'].filter((suffix) => existsSync(file + suffix));
  if (parts.length === 0 && !existsSync(keyFile)) return undefined;
  const folder: string = mkdtempSync(join(dirname(file), 'replaced-'));
  if (existsSync(keyFile)) copyFileSync(keyFile, keyFileIn(folder));
  for (const suffix of parts) renameSync(file + suffix, join(folder, SQLITE_FILE + suffix));
  return folder;
}

function countUndecryptable(settings: Settings): number {
  const box: SecretBox = new SecretBox(new SecretKeys(settings));
  const rows: unknown[] = readSqliteFile(sqliteFile(settings), (database) =>
    database.prepare('SELECT secrets FROM models UNION ALL SELECT secrets FROM resources').pluck().all(),
  );
  const secrets: string[] = rows.flatMap((row) => Object.values((JSON.parse(row as string) as StoredSecrets).sealed));
  return secrets.filter((sealed) => !box.hasKeyFor(sealed)).length;
}
