import { hkdfSync, randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Injectable } from '@nestjs/common';
import { Settings } from '../settings/settings.js';
import { StartupError } from '../settings/startup-error.js';

/** The key in use, then those that it replaced. */
export type KeyRing<Key> = readonly [current: Key, ...previous: Key[]];

/** The server's secret keys. Each use gets its own derived key, so none can stand in for another. */
@Injectable()
export class SecretKeys {
  private readonly secrets: KeyRing<string>;

  constructor(settings: Settings) {
    const current: string = settings.VERDICT_SECRET_KEY ?? keyInFolder(settings.VERDICT_DATA_DIR);
    this.secrets = [current, ...settings.VERDICT_PREVIOUS_SECRET_KEYS];
  }

  derive<Key>(purpose: string, toKey: (bytes: Buffer) => Key): KeyRing<Key> {
    const [current, ...previous] = this.secrets;
    const from = (secret: string): Key => toKey(Buffer.from(hkdfSync('sha256', secret, 'verdict', purpose, 32)));
    return [from(current), ...previous.map(from)];
  }
}

export function ensureDataFolder(folder: string): void {
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
  } catch (error: unknown) {
    throw new StartupError(`VERDICT_DATA_DIR cannot be created: ${(error as Error).message}`);
  }
}

export function keyFileIn(folder: string): string {
  return join(folder, 'secret.key');
}

function keyInFolder(folder: string): string {
  ensureDataFolder(folder);
  const file: string = keyFileIn(folder);
  if (!existsSync(file)) writeFileSync(file, `${randomBytes(32).toString('base64url')}\n`, { mode: 0o600, flag: 'wx' });

  const key: string = readFileSync(file, 'utf8').trim();
  if (key === '') throw new StartupError(`${file} is empty. Restore it from a backup, or set VERDICT_SECRET_KEY`);
  return key;
}
