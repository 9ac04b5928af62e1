import { Injectable } from '@nestjs/common';
import { BalancesService } from '../../gateway/billing/balances.service.js';
import { highestCost, isCharged, priceOf, type RequestSize } from '../../gateway/billing/price.js';
import type { Model } from '../../gateway/catalog/model.entity.js';
import type { SealedCredential } from '../../gateway/credentials/credentials.service.js';
import { sizeOf } from '../../gateway/decisions/execution.service.js';
import { NamespacesService } from '../../identity/teams/namespaces.service.js';
import type { User } from '../../identity/teams/user.entity.js';
import { UsersService } from '../../identity/teams/users.service.js';
import { JsonText } from '../../platform/json/json-text.js';
import { ProviderKeyKind } from '../provider-keys/provider-key.kind.js';
import type { Payment, ProviderState } from './decision.dto.js';
import {
  type Decision,
  type DecisionContent,
  questionOf,
  type RevokedDecision,
  type RunnableDecision,
} from './decision.js';
import { ModelChoice } from './model-choice.js';

/** Something other than a decision's current version, run on one user's own access. */
export interface Variant extends DecisionContent {
  readonly version: number | null;
  readonly runnerId: number;
}

const REPAIR: string = 'Save it again as someone who may use its model, or choose another';

/** A decision runs with the access of whoever last saved it, which is read afresh for every run. */
@Injectable()
export class DecisionAccess {
  constructor(
    private readonly users: UsersService,
    private readonly namespaces: NamespacesService,
    private readonly models: ModelChoice,
    private readonly providerKeys: ProviderKeyKind,
    private readonly balances: BalancesService,
  ) {}

  async prepare(
    decision: Decision,
    variant: Variant = { ...decision.state, runnerId: decision.savedByUserId },
  ): Promise<RunnableDecision | RevokedDecision> {
    const revoked = (cause: string): RevokedDecision => ({
      status: 'access_revoked',
      decision,
      message: `${cause}. ${REPAIR}`,
    });

    const runner: User | undefined = await this.users.findActive(variant.runnerId);
    if (runner === undefined) return revoked('Whoever last saved it has been deactivated');
    if (!(await this.namespaces.findById(runner, decision.namespaceId)))
      return revoked('Whoever last saved it has left the team');
    const model: Model | undefined = await this.models.follow(runner, variant.model);
    if (model === undefined)
      return revoked(`The model '${variant.model.name}' is gone, or closed to whoever last saved it`);

    const ownKey: SealedCredential | undefined = await this.providerKeys.credentialFor(decision.namespaceId, model);
    const payment: Payment = paymentFor(model, ownKey);
    return {
      status: 'ready',
      decision,
      version: variant.version,
      question: questionOf(variant),
      model,
      runner,
      ownKey,
      payment,
    };
  }

  /** Whether even the shortest message could be asked now. If not, evaluations are unavailable; nothing is held. */
  async providerState({ decision, question, model, ownKey, payment }: RunnableDecision): Promise<ProviderState> {
    if (ownKey !== undefined && ownKey.key === undefined) return 'missing_credentials';
    if (payment !== 'balance') return 'ready';
    const shortest: RequestSize = sizeOf({ state: JsonText.of(''), questions: new Map([[decision.name, question]]) });
    const { availableNanos } = await this.balances.of(decision.namespaceId);
    return availableNanos < highestCost(priceOf(model)!, shortest) ? 'insufficient_credits' : 'ready';
  }
}

function paymentFor(model: Model, ownKey: SealedCredential | undefined): Payment {
  if (ownKey !== undefined) return 'provider_key';
  return isCharged(model) ? 'balance' : 'none';
}
