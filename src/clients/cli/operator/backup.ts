import { copyFileSync, existsSync, statSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { SQLITE_FILE, sqliteFile } from '../../../platform/database/data-source-options.js';
import { keyFileIn } from '../../../platform/secrets/secret-keys.js';
import type { Settings } from '../../../platform/settings/settings.js';
import { usageError } from '../exit.js';
import { type OutputOptions, report } from '../output.js';
import { createAtomically } from './partial-folder.js';
import { reportingFileErrors, readSqliteFile, requireIntact, sqliteSettings } from './sqlite-file.js';
import { requireDatabase } from './with-database.js';

export interface BackupOptions extends OutputOptions {
  readonly key: boolean;
}

/** A backup is a folder laid out like the data folder, so a server can also be started on it as it is. */
export async function backup(folder: string, options: BackupOptions): Promise<void> {
  const settings: Settings = await sqliteSettings();
  requireDatabase(settings);
  if (existsSync(folder)) throw usageError(`${folder} exists already. Name a new folder`);
  const keyFile: string = keyFileIn(settings.VERDICT_DATA_DIR);
  const hasKey: boolean = options.key && settings.VERDICT_SECRET_KEY === undefined && existsSync(keyFile);

  await reportingFileErrors('No backup was made', () =>
    createAtomically(resolve(folder), (draft) => {
      snapshot(sqliteFile(settings), join(draft, SQLITE_FILE));
      if (hasKey) copyFileSync(keyFile, keyFileIn(draft));
    }),
  );
  const { size: bytes } = statSync(join(folder, SQLITE_FILE));
  report(options, { folder, bytes, hasKey }, () =>
    [
      `Backed up to ${folder} (${bytes} bytes).`,
      hasKey
        ? 'It holds the secret key, so whoever can read it can read every stored API key.'
        : 'It holds no secret key. Keep yours safe: without it, the stored API keys cannot be decrypted.',
    ].join('\n'),
  );
}

/** One read transaction, which a serving process neither waits for nor disturbs. */
function snapshot(source: string, target: string): void {
  writeFileSync(target, '', { mode: 0o600 });
  readSqliteFile(source, (database) => database.prepare('VACUUM INTO ?').run(target));
  readSqliteFile(target, requireIntact);
}
