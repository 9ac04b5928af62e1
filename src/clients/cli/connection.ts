import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { usageError } from './exit.js';

const DEFAULT_URL: string = 'http://127.0.0.1:8000';

export interface Connection {
  /** With no trailing slash. */
  readonly url: string;
  readonly token?: string;
}

/** Written by `verdict login`. */
export function savedLoginFile(): string {
  return join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'verdict', 'login.json');
}

/** Written by a server on SQLite while it runs. Whoever can read that folder has the database anyway. */
export function localLoginFile(dataFolder: string = process.env.VERDICT_DATA_DIR || '.verdict'): string {
  return join(dataFolder, 'local-login.json');
}

/** The variables, else the saved login, else the server that runs from this folder. Read afresh on each call. */
export function currentConnection(wantedUrl: string | undefined = process.env.VERDICT_URL): Connection {
  const logins: Connection[] = [savedLoginFile(), localLoginFile()].flatMap((file) => readLogin(file) ?? []);
  const url: string = normalUrl(wantedUrl || (logins[0]?.url ?? DEFAULT_URL));
  // A stored token goes only to the server that issued it.
  return { url, token: process.env.VERDICT_TOKEN?.trim() || logins.find((login) => login.url === url)?.token };
}

export function readLogin(file: string): Connection | undefined {
  try {
    return JSON.parse(readFileSync(file, 'utf8')) as Connection;
  } catch {
    return undefined;
  }
}

export function writeLogin(file: string, login: Connection): void {
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  // A new file each time: writing over an old one would keep its mode.
  const fresh: string = `${file}.${process.pid}`;
  writeFileSync(fresh, `${JSON.stringify(login)}\n`, { mode: 0o600 });
  renameSync(fresh, file);
}

function normalUrl(text: string): string {
  const url: URL | undefined = /^https?:\/\//i.test(text.trim()) && URL.canParse(text) ? new URL(text) : undefined;
  if (url === undefined || url.username || url.password) {
    throw usageError(
      `The server's address must start with http:// or https:// and hold no password, as ${DEFAULT_URL}`,
    );
  }
  return url.origin + url.pathname.replace(/\/+$/, '');
}
