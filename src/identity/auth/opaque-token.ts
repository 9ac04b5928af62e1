import { hash, randomBytes } from 'node:crypto';

export const APP_TOKEN_PREFIX: string = 'vapp_';

/** A bearer secret whose prefix says what it opens. Only its hash is stored. */
export function newOpaqueToken(prefix: string): string {
  return prefix + randomBytes(32).toString('base64url');
}

/** A fast hash is enough: the token is random, so there is nothing to guess from. */
export function hashOpaqueToken(token: string): string {
  return hash('sha256', token);
}

export function bearerToken(authorization: string | undefined): string | undefined {
  return /^bearer +(\S+)$/i.exec(authorization ?? '')?.[1];
}
