import { Injectable, Logger } from '@nestjs/common';
import type { User } from '../../identity/teams/user.entity.js';
import { ApiError } from '../../platform/errors/api-error.js';
import { type FieldPath, InvalidInput } from '../../platform/errors/invalid-input.js';
import { SecretBox } from '../../platform/secrets/secret-box.js';
import type { ResolverUser } from './credential-resolver.js';
import { type HeaderEntry, sendableHeaders } from './custom-headers.js';
import { KeySources, type KeyUse } from './key-sources.js';
import { callerValue, fill, hasPlaceholder, isCallerName, type Lookup, namesCaller } from './placeholders.js';

const MAX_KEY_LENGTH: number = 8192;

export interface SealedCredential extends KeyUse {
  readonly key: string | undefined;
  /** Names, with sealed values. An empty value is never sealed. */
  readonly headers: readonly HeaderEntry[];
  /** What `${model_config.…}` may stand for. */
  readonly modelConfig: ReadonlyMap<string, string>;
}

export type CallerDependence = 'resolver' | 'user_placeholder';

class CredentialUnavailable extends ApiError {
  constructor() {
    super(503, 'credential_unavailable', 'Decision credential is unavailable', { retryable: true });
  }
}

/** The key as it may be sent, or undefined if it is empty, unresolved or could not go in a header. */
export function usableKey(key: unknown): string | undefined {
  const trimmed: string = typeof key === 'string' ? key.trim() : '';
  return isHeaderSafe(trimmed) && !hasPlaceholder(trimmed) ? trimmed : undefined;
}

@Injectable()
export class CredentialsService {
  private readonly logger: Logger = new Logger('credentials');

  constructor(
    private readonly box: SecretBox,
    private readonly sources: KeySources,
  ) {}

  /** The headers that one call carries for this caller, `authorization` among them. Nothing is cached. */
  async headersFor(credential: SealedCredential, caller: User, signal: AbortSignal): Promise<Record<string, string>> {
    const template: string = credential.key === undefined ? '' : this.box.open(credential.key);
    const headers: HeaderEntry[] = credential.headers.map(([name, sealed]) => [name, sealed && this.box.open(sealed)]);
    const lookup: Lookup = (name) => callerValue(name, caller) ?? credential.modelConfig.get(name);

    const resolved: unknown = await this.askResolvers(template, credential, caller, signal);
    const key: string | undefined = usableKey(
      resolved ?? fill(template, (name) => this.sources.variable(name, credential) ?? lookup(name)),
    );
    if (key === undefined)
      throw this.unavailable(resolved === null ? 'its placeholders have no value' : 'the resolver gave no usable key');
    return { authorization: `Bearer ${key}`, ...sendableHeaders(headers, lookup) };
  }

  /** Why what is sent differs from one caller to the next, if it does. */
  callerDependenceOf(credential: SealedCredential): CallerDependence | undefined {
    if (this.sources.resolversFor(credential).length > 0) return 'resolver';
    const secrets: (string | undefined)[] = [credential.key, ...credential.headers.map(([, sealed]) => sealed)];
    // One that cannot be decrypted fails for every caller alike.
    return secrets.some((sealed) => sealed && namesCaller(this.box.tryOpen(sealed) ?? ''))
      ? 'user_placeholder'
      : undefined;
  }

  /** Refuses, on saving, a key that could never be used. */
  checkKey(template: string, use: KeyUse, path: FieldPath): void {
    if (!isHeaderSafe(template.trim())) {
      throw InvalidInput.at(path, `must be one line of ASCII text, at most ${MAX_KEY_LENGTH} characters long`);
    }
    if (this.sources.resolversFor(use).length > 0) return;

    const known: Lookup = (name) => (this.sources.allowsVariable(name, use) || isCallerName(name) ? '' : undefined);
    if (!hasPlaceholder(fill(template, known))) return;
    const remedy: string = use.isPublic
      ? 'Name a variable that VERDICT_KEY_VARIABLES allows, or set up a credential resolver'
      : 'Only public models may name a variable, and others reach a resolver only at VERDICT_RESOLVER_ORIGINS';
    throw InvalidInput.at(path, `holds a placeholder that nothing would fill. ${remedy}`);
  }

  /** Null if no resolver handles the template. */
  private async askResolvers(template: string, use: KeyUse, caller: User, signal: AbortSignal): Promise<unknown> {
    for (const resolver of this.sources.resolversFor(use)) {
      let result: unknown;
      try {
        result = await resolver(template, toResolverUser(caller), signal);
      } catch {
        throw this.unavailable('the resolver threw');
      }
      // Only null declines. A failed lookup that gives undefined must not fall back to the shared key.
      if (result !== null) return result ?? '';
    }
    return null;
  }

  private unavailable(cause: string): CredentialUnavailable {
    this.logger.warn({ msg: `a model's key is unavailable: ${cause}` });
    return new CredentialUnavailable();
  }
}

function isHeaderSafe(key: string): boolean {
  return key.length <= MAX_KEY_LENGTH && /^[ -~]+$/.test(key);
}

function toResolverUser({ id, userName, email, role }: User): ResolverUser {
  return { id, name: userName, user_name: userName, email, role };
}
