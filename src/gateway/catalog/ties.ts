import type { Account } from '../../identity/auth/account-store.js';
import type { CredentialsService, SealedCredential } from '../credentials/credentials.service.js';
import { isEmbedded } from './access-policy.js';
import { credentialOf } from './model-document.js';
import type { Model } from './model.entity.js';

export const TIES = ['personal', 'whitelist', 'resolver', 'user_placeholder'] as const;

/** Why a decision or an App needs one person's access to a model. */
export type Tie = (typeof TIES)[number];

/** Whether a team's use of a model depends on the member who chose it. */
export function tieThrough(credentials: CredentialsService, model: Model, ownKey?: SealedCredential): Tie | undefined {
  if (model.type === 'public' && model.document.spec.allowedUsersEnabled === true) return 'whitelist';
  return isEmbedded(model) ? undefined : credentials.callerDependenceOf(ownKey ?? credentialOf(model));
}

/** Why work in a namespace can no longer run on a user's access, or undefined if it can. */
export async function absenceOf(
  { isActive }: Pick<Account, 'isActive'>,
  isMember: (namespaceId: number) => Promise<boolean>,
  namespaceId: number,
  model: Model,
): Promise<string | undefined> {
  if (!isActive) return 'has been deactivated';
  if (!(await isMember(namespaceId))) return 'has left the team';
  if (model.type === 'public' || (await isMember(model.namespaceId))) return undefined;
  return `has left the team of the model '${model.name}'`;
}
