import { mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { isInUse } from './sqlite-file.js';

const PARTIAL_NAME: RegExp = /\.partial-[a-z\d]{6}$/i;
const LOCK_FILE: string = 'lock.sqlite';
const CONTENT_FOLDER: string = 'backup';
const TIME_TO_LOCK_MS: number = 60_000;
/** All that a backup puts in its partial folder, in this release or an earlier one. */
const OWN_ENTRY: RegExp = /^(backup|(lock|verdict)\.sqlite(-journal)?|secret\.key)$/;

/** Fills a folder under another name and then renames it, so that half a backup can never pass for a whole one. */
export function createAtomically(folder: string, fill: (draft: string) => void): void {
  mkdirSync(dirname(folder), { recursive: true });
  clearAbandoned(dirname(folder));

  const partial: string = mkdtempSync(`${folder}.partial-`);
  const lock: Sqlite.Database = new Sqlite(join(partial, LOCK_FILE));
  try {
    // Other backups see by this lock that the folder is in use. The system frees it if this process is killed.
    lock.exec('BEGIN EXCLUSIVE');
    const draft: string = join(partial, CONTENT_FOLDER);
    mkdirSync(draft, { mode: 0o700 });
    fill(draft);
    renameSync(draft, folder);
  } finally {
    lock.close();
    rmSync(partial, { recursive: true, force: true });
  }
}

/** Removes the partial folders of backups that were killed, whatever those were to be called. */
function clearAbandoned(parent: string): void {
  for (const entry of readdirSync(parent, { withFileTypes: true })) {
    if (!entry.isDirectory() || !PARTIAL_NAME.test(entry.name)) continue;
    const partial: string = join(parent, entry.name);
    try {
      if (isAbandoned(partial)) rmSync(partial, { recursive: true, force: true });
    } catch {
      // Another user's folder, or one whose backup has just ended, is no reason to make no backup.
    }
  }
}

function isAbandoned(partial: string): boolean {
  const entries: string[] = readdirSync(partial);
  if (!entries.every((name) => OWN_ENTRY.test(name))) return false;
  // A new folder with no content may belong to a backup that is just about to take its lock.
  const isEmpty: boolean = entries.every((name) => name.startsWith(LOCK_FILE));
  if (isEmpty && Date.now() - statSync(partial).mtimeMs < TIME_TO_LOCK_MS) return false;
  return !isInUse(join(partial, LOCK_FILE));
}
