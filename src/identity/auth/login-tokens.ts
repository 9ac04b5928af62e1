import { createSecretKey, type KeyObject } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import jwt from 'jsonwebtoken';
import { type KeyRing, SecretKeys } from '../../platform/secrets/secret-keys.js';
import type { UserEntity } from '../teams/user.entity.js';

export interface LoginClaims {
  readonly sub: string;
  readonly user_id: number;
  readonly epoch: number;
}

@Injectable()
export class LoginTokens {
  // With a plain secret, jsonwebtoken spends most of a millisecond on each check guessing what kind of key it is.
  private readonly keys: KeyRing<KeyObject>;

  constructor(secretKeys: SecretKeys) {
    this.keys = secretKeys.derive('login tokens', (bytes) => createSecretKey(bytes));
  }

  issue({ id, userName, loginEpoch }: UserEntity): string {
    const claims: LoginClaims = { sub: userName, user_id: id, epoch: loginEpoch };
    return jwt.sign(claims, this.keys[0], { algorithm: 'HS256', expiresIn: '7d' });
  }

  verify(token: string): LoginClaims | undefined {
    for (const key of this.keys) {
      try {
        return jwt.verify(token, key, { algorithms: ['HS256'] }) as LoginClaims;
      } catch {
        // Perhaps an earlier key signed it.
      }
    }
    return undefined;
  }
}
