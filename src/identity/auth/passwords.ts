import { hash, verify } from '@node-rs/argon2';

/** Argon2id, the library's default algorithm, at OWASP's recommended cost. */
export function hashPassword(password: string): Promise<string> {
  return hash(password, { memoryCost: 19 * 1024, timeCost: 2, parallelism: 1 });
}

/** With no hash to compare, it takes as long as with one, so that timing does not tell which users exist. */
export async function passwordMatches(passwordHash: string | null | undefined, password: string): Promise<boolean> {
  if (passwordHash) return verify(passwordHash, password);
  await hashPassword(password);
  return false;
}
