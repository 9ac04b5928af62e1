import { Injectable } from '@nestjs/common';
import { BalancesService } from '../../gateway/billing/balances.service.js';
import { highestCost, isCharged, priceOf, type RequestSize } from '../../gateway/billing/price.js';
import { belongsInCatalog, isOpenTo } from '../../gateway/catalog/access-policy.js';
import { CatalogService } from '../../gateway/catalog/catalog.service.js';
import type { Model } from '../../gateway/catalog/model.entity.js';
import { absenceOf, type Tie, tieThrough } from '../../gateway/catalog/ties.js';
import { CredentialsService, type SealedCredential } from '../../gateway/credentials/credentials.service.js';
import { sizeOf } from '../../gateway/decisions/execution.service.js';
import { NamespacesService } from '../../identity/teams/namespaces.service.js';
import type { UserEntity } from '../../identity/teams/user.entity.js';
import { UsersService } from '../../identity/teams/users.service.js';
import { JsonText } from '../../platform/json/json-text.js';
import { ownKeyFor, type ProviderKey, ProviderKeyKind } from '../provider-keys/provider-key.kind.js';
import type { Payment, ProviderState } from './decision.dto.js';
import {
  type Decision,
  type DecisionContent,
  type PreparedDecision,
  questionOf,
  type RunnableDecision,
} from './decision.js';

/** Something other than a decision's current version. It is one person's work, and runs on their own access. */
export interface Variant extends DecisionContent {
  readonly version: number | null;
  readonly runnerId: number;
}

/** The reads of one call. Each is made once, however many decisions need it. */
interface Reads {
  user(id: number): Promise<UserEntity>;
  isMember(userId: number, namespaceId: number): Promise<boolean>;
  model(namespaceId: number, name: string): Promise<Model | undefined>;
  providerKeys(namespaceId: number): Promise<ProviderKey[]>;
}

const SAVE_AGAIN: string = 'Save it again as someone who may use its model, or choose another';
const RESTORE: string = 'Restore it, or choose another';

/** Whether a decision can run, read afresh for every run. A team's needs its last saver only if it has a `Tie`. */
@Injectable()
export class DecisionAccess {
  constructor(
    private readonly users: UsersService,
    private readonly namespaces: NamespacesService,
    private readonly catalog: CatalogService,
    private readonly credentials: CredentialsService,
    private readonly providerKeys: ProviderKeyKind,
    private readonly balances: BalancesService,
  ) {}

  prepare(decision: Decision, variant?: Variant): Promise<PreparedDecision> {
    return this.prepareWith(this.freshReads(), decision, variant);
  }

  /** In their order. */
  prepareAll(decisions: readonly Decision[]): Promise<PreparedDecision[]> {
    const reads: Reads = this.freshReads();
    return Promise.all(decisions.map((decision) => this.prepareWith(reads, decision)));
  }

  /** Whether even the shortest message could be asked now. */
  async providerState(runnable: RunnableDecision): Promise<ProviderState> {
    return (await this.providerStates([runnable]))[0]!;
  }

  /** In their order. */
  providerStates(runnables: readonly RunnableDecision[]): Promise<ProviderState[]> {
    const balanceOf: BalancesService['of'] = once((namespaceId: number) => this.balances.of(namespaceId));
    return Promise.all(
      runnables.map(async (runnable): Promise<ProviderState> => {
        const { decision, ownKey, payment } = runnable;
        if (ownKey !== undefined && ownKey.key === undefined) return 'missing_credentials';
        if (payment !== 'balance') return 'ready';
        const { availableNanos } = await balanceOf(decision.namespaceId);
        return availableNanos < leastReservation(runnable) ? 'insufficient_credits' : 'ready';
      }),
    );
  }

  private async prepareWith(reads: Reads, decision: Decision, variant?: Variant): Promise<PreparedDecision> {
    const content: DecisionContent & Pick<Variant, 'version'> = variant ?? decision.state;
    const runner: UserEntity = await reads.user(variant?.runnerId ?? decision.savedByUserId);
    const model: Model | undefined = await reads.model(content.model.namespaceId, content.model.name);
    const isPersonal: boolean = variant !== undefined || decision.namespaceId === runner.namespaceId;
    const revoked = (message: string, tie?: Tie): PreparedDecision => ({
      status: 'access_revoked',
      decision,
      runner,
      tie,
      message,
    });
    const closedTo = (whom: string): string => `The model '${content.model.name}' is gone, or closed to ${whom}`;
    if (model === undefined || !belongsInCatalog(model))
      return revoked(`${closedTo('everyone')}. ${RESTORE}`, isPersonal ? 'personal' : undefined);

    const ownKey: SealedCredential | undefined =
      model.type === 'public' ? ownKeyFor(await reads.providerKeys(decision.namespaceId), model) : undefined;
    const tie: Tie | undefined = isPersonal ? 'personal' : tieThrough(this.credentials, model, ownKey);
    const isMember = (namespaceId: number): Promise<boolean> => reads.isMember(runner.id, namespaceId);
    const absence: string | undefined = tie && (await absenceOf(runner, isMember, decision.namespaceId, model));
    if (absence !== undefined) return revoked(`Whoever last saved it ${absence}. ${SAVE_AGAIN}`, tie);
    if (!isOpenTo(runner, model)) {
      return revoked(
        tie ? `${closedTo('whoever last saved it')}. ${SAVE_AGAIN}` : `${closedTo('everyone')}. ${RESTORE}`,
        tie,
      );
    }

    const { version } = content;
    const payment: Payment = paymentFor(model, ownKey);
    return { status: 'ready', decision, version, question: questionOf(content), model, runner, tie, ownKey, payment };
  }

  private freshReads(): Reads {
    const user: Reads['user'] = once((id) => this.users.getById(id));
    return {
      user,
      isMember: once(async (userId, id) => (await this.namespaces.findById(await user(userId), id)) !== undefined),
      model: once((namespaceId, name) => this.catalog.inNamespace(namespaceId, name)),
      providerKeys: once((namespaceId) => this.providerKeys.allIn(namespaceId)),
    };
  }
}

function paymentFor(model: Model, ownKey: SealedCredential | undefined): Payment {
  if (ownKey !== undefined) return 'provider_key';
  return isCharged(model) ? 'balance' : 'none';
}

function leastReservation({ decision, question, model }: RunnableDecision): number {
  const shortest: RequestSize = sizeOf({ state: JsonText.of(''), questions: new Map([[decision.name, question]]) });
  return highestCost(priceOf(model)!, shortest);
}

/** The same function, called at most once with the same arguments. */
function once<Keys extends (string | number)[], Result>(read: (...keys: Keys) => Result): (...keys: Keys) => Result {
  const results: Map<string, Result> = new Map();
  return (...keys) => {
    const key: string = keys.join(' ');
    if (!results.has(key)) results.set(key, read(...keys));
    return results.get(key)!;
  };
}
