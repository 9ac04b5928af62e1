import { ApiError, unauthenticated } from '../../platform/errors/api-error.js';
import { addToSpending, budgetRefusal, type SpendingEntity } from './budget.js';
import type { Reservation, Settlement } from './ledger-store.js';

export class InsufficientBalance extends ApiError {
  constructor(readonly neededNanos: number) {
    super(402, 'insufficient_balance', 'The balance does not cover this call. An admin can top it up');
  }
}

/** The balances and the Apps' spending that one commit has locked, as its calls change them. */
export class LockedAccounts {
  constructor(
    /** What is available, by namespace. */
    readonly balances: Map<number, number>,
    readonly spending: ReadonlyMap<number, SpendingEntity>,
  ) {}

  /** Sets a call's money aside in both accounts, or in neither and says why. */
  reserve({ namespaceId, heldNanos, isCharged, appCall }: Reservation): ApiError | undefined {
    const spending: SpendingEntity | undefined = appCall ? this.spending.get(appCall.appId) : undefined;
    if (appCall && spending === undefined) return unauthenticated('This App has been deleted');
    const overBudget: ApiError | undefined = appCall?.budget && budgetRefusal(appCall.budget, spending!, heldNanos);
    if (overBudget) return overBudget;

    if (isCharged) {
      const left: number = (this.balances.get(namespaceId) ?? -Infinity) - heldNanos;
      if (left < 0) return new InsufficientBalance(heldNanos);
      this.balances.set(namespaceId, left);
    }
    if (spending) addToSpending(spending, 1, 0, heldNanos);
    return undefined;
  }

  settle({ reservation: { namespaceId, heldNanos, isCharged, appCall }, costNanos, call }: Settlement): void {
    if (isCharged) this.balances.set(namespaceId, this.balances.get(namespaceId)! + heldNanos - costNanos);
    const spending: SpendingEntity | undefined = appCall ? this.spending.get(appCall.appId) : undefined;
    if (spending) addToSpending(spending, call ? 0 : -1, costNanos, -heldNanos);
  }
}
