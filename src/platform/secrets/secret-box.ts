import {
  type CipherGCM,
  createCipheriv,
  createDecipheriv,
  createSecretKey,
  type DecipherGCM,
  hash,
  type KeyObject,
  randomBytes,
} from 'node:crypto';
import { Injectable, Optional } from '@nestjs/common';
import { ApiError } from '../errors/api-error.js';
import { type KeyRing, SecretKeys } from './secret-keys.js';

const NONCE_BYTES: number = 12;
const TAG_BYTES: number = 16;

interface SealingKey {
  /** The format's version and the key's id. */
  readonly prefix: string;
  readonly key: KeyObject;
}

export class UndecryptableSecret extends ApiError {
  constructor() {
    super(
      503,
      'invalid_model_config',
      "A stored secret cannot be decrypted with this server's VERDICT_SECRET_KEY. Enter the secret again, or restore the key",
    );
  }
}

/** AES-256-GCM. A sealed secret reads `v1.<key id>.<nonce, tag and ciphertext>`. */
@Injectable()
export class SecretBox {
  private readonly keys: KeyRing<SealingKey>;

  constructor(secretKeys: SecretKeys, @Optional() purpose: string = 'stored secrets') {
    this.keys = secretKeys.derive(purpose, (bytes) => ({
      prefix: `v1.${hash('sha256', bytes).slice(0, 12)}.`,
      key: createSecretKey(bytes),
    }));
  }

  seal(secret: string): string {
    const [{ prefix, key }] = this.keys;
    const nonce: Buffer = randomBytes(NONCE_BYTES);
    const cipher: CipherGCM = createCipheriv('aes-256-gcm', key, nonce);
    const ciphertext: Buffer = Buffer.concat([cipher.update(secret), cipher.final()]);
    return prefix + Buffer.concat([nonce, cipher.getAuthTag(), ciphertext]).toString('base64url');
  }

  open(sealed: string): string {
    const secret: string | undefined = this.tryOpen(sealed);
    if (secret === undefined) throw new UndecryptableSecret();
    return secret;
  }

  /** Undefined if no key decrypts it. */
  tryOpen(sealed: string): string | undefined {
    const used: SealingKey | undefined = this.keys.find(({ prefix }) => sealed.startsWith(prefix));
    if (used === undefined) return undefined;
    const bytes: Buffer = Buffer.from(sealed.slice(used.prefix.length), 'base64url');
    try {
      const nonce: Buffer = bytes.subarray(0, NONCE_BYTES);
      const decipher: DecipherGCM = createDecipheriv('aes-256-gcm', used.key, nonce, { authTagLength: TAG_BYTES });
      decipher.setAuthTag(bytes.subarray(NONCE_BYTES, NONCE_BYTES + TAG_BYTES));
      return Buffer.concat([decipher.update(bytes.subarray(NONCE_BYTES + TAG_BYTES)), decipher.final()]).toString();
    } catch {
      return undefined;
    }
  }

  hasKeyFor(sealed: string): boolean {
    return this.keys.some(({ prefix }) => sealed.startsWith(prefix));
  }

  usesCurrentKey(sealed: string): boolean {
    return sealed.startsWith(this.keys[0].prefix);
  }
}
