import { useSyncExternalStore } from 'react';

const KEY: string = 'verdict.token';

/** The token that the server last refused. */
let ended: string | null = null;

export function currentToken(): string | null {
  return localStorage.getItem(KEY);
}

/** Null signs out, in every tab. */
export function setToken(token: string | null): void {
  ended = null;
  if (token === null) localStorage.removeItem(KEY);
  else localStorage.setItem(KEY, token);
  // The browser tells only the other tabs.
  dispatchEvent(new StorageEvent('storage', { key: KEY }));
}

/** The server no longer takes the token. Unlike signing out, this leaves the pages and their edits as they are. */
export function endLogin(): void {
  if (ended === currentToken()) return;
  ended = currentToken();
  dispatchEvent(new StorageEvent('storage', { key: KEY }));
}

export type Login = 'none' | 'active' | 'ended';

export function currentLogin(): Login {
  const token: string | null = currentToken();
  if (token === null) return 'none';
  return token === ended ? 'ended' : 'active';
}

export function onTokenChange(listener: () => void): () => void {
  const listen = ({ key }: StorageEvent): void => {
    if (key === KEY || key === null) listener();
  };
  addEventListener('storage', listen);
  return () => removeEventListener('storage', listen);
}

export function useLogin(): Login {
  return useSyncExternalStore(onTokenChange, currentLogin);
}
