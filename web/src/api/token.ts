import { useSyncExternalStore } from 'react';

const KEY: string = 'verdict.token';

export function currentToken(): string | null {
  return localStorage.getItem(KEY);
}

/** Null signs out, in every tab. */
export function setToken(token: string | null): void {
  if (token === null) localStorage.removeItem(KEY);
  else localStorage.setItem(KEY, token);
  // The browser tells only the other tabs.
  dispatchEvent(new StorageEvent('storage', { key: KEY }));
}

export function onTokenChange(listener: () => void): () => void {
  const listen = ({ key }: StorageEvent): void => {
    if (key === KEY || key === null) listener();
  };
  addEventListener('storage', listen);
  return () => removeEventListener('storage', listen);
}

export function useToken(): string | null {
  return useSyncExternalStore(onTokenChange, currentToken);
}
