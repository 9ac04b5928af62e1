import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { UserRole } from '../../identity/teams/user.entity.js';
import type { Settings } from '../../platform/settings/settings.js';
import { StartupError } from '../../platform/settings/startup-error.js';

/** The token under which a host app provides a `CredentialResolver`. */
export const CREDENTIAL_RESOLVER: string = 'verdict:credential-resolver';
/** The token of the one that `VERDICT_CREDENTIAL_RESOLVER` names. */
export const OPERATOR_RESOLVER: string = 'verdict:operator-resolver';

/** The caller, never the model's owner, in the words of the `${user.…}` placeholders. */
export interface ResolverUser {
  readonly id: number;
  readonly name: string;
  readonly user_name: string;
  readonly email: string | null;
  readonly role: UserRole;
}

/**
 * Gives the key for a model's `api_key` as it was saved, or null to leave it be. Any other result, a throw or a wait
 * past the deadline blocks the call. The signal fires at that deadline.
 */
export type CredentialResolver = (template: string, user: ResolverUser, signal: AbortSignal) => Promise<string | null>;

export async function loadOperatorResolver(settings: Settings): Promise<CredentialResolver | null> {
  const path: string | undefined = settings.VERDICT_CREDENTIAL_RESOLVER;
  if (path === undefined) return null;

  const loading: Promise<{ default?: unknown }> = import(pathToFileURL(resolve(path)).href) as Promise<object>;
  const loaded: { default?: unknown } = await loading.catch((error: Error) => {
    // Node's own messages are safe to show. What the module threw may quote a secret.
    const cause: string = (error as NodeJS.ErrnoException).code?.startsWith('ERR_')
      ? error.message
      : `it threw ${error.name}`;
    throw new StartupError(`VERDICT_CREDENTIAL_RESOLVER cannot be loaded: ${cause}`);
  });
  if (typeof loaded.default === 'function') return loaded.default as CredentialResolver;
  throw new StartupError('VERDICT_CREDENTIAL_RESOLVER must name a module whose default export is a function');
}
