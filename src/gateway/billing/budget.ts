import { Column, Entity, PrimaryColumn } from 'typeorm';
import { ApiError } from '../../platform/errors/api-error.js';
import { type Budget, BUDGET_PERIODS, type BudgetPeriod } from '../apps/app.js';
import { dollarText, toNanos } from './price.js';

const DAY_MS: number = 86_400_000;

/** What an App has used in the day, the week and the month of its latest call. All three, so its period can change. */
@Entity('app_spending')
export class SpendingEntity {
  @PrimaryColumn('integer') appId!: number;
  /** In milliseconds. A period that began after this has nothing spent, so no job resets it. */
  @Column('integer') countedAt!: number;
  /** The most that calls under way may cost. */
  @Column('integer') heldNanos!: number;
  @Column('integer') dayCalls!: number;
  @Column('integer') dayNanos!: number;
  @Column('integer') weekCalls!: number;
  @Column('integer') weekNanos!: number;
  @Column('integer') monthCalls!: number;
  @Column('integer') monthNanos!: number;
}

export function nothingSpent(appId: number): SpendingEntity {
  const periods = { dayCalls: 0, dayNanos: 0, weekCalls: 0, weekNanos: 0, monthCalls: 0, monthNanos: 0 };
  return { appId, countedAt: 0, heldNanos: 0, ...periods };
}

/** When the UTC day, week or month of a time ends. A week ends with Sunday. */
export function endOf(period: BudgetPeriod, time: number): number {
  const day: number = Math.floor(time / DAY_MS);
  if (period === 'day') return (day + 1) * DAY_MS;
  // Day 0 was a Thursday.
  if (period === 'week') return (day + 7 - ((day + 3) % 7)) * DAY_MS;
  const date: Date = new Date(time);
  return Date.UTC(date.getUTCFullYear(), date.getUTCMonth() + 1);
}

/** Without the periods that have ended. A replica whose clock is behind does not bring one back. */
export function spendingAt(stored: SpendingEntity, now: number): SpendingEntity {
  const spending: SpendingEntity = { ...stored, countedAt: Math.max(stored.countedAt, now) };
  for (const period of BUDGET_PERIODS) {
    if (now >= endOf(period, stored.countedAt)) spending[`${period}Calls`] = spending[`${period}Nanos`] = 0;
  }
  return spending;
}

export function addToSpending(spending: SpendingEntity, calls: number, nanos: number, heldNanos: number): void {
  spending.heldNanos += heldNanos;
  for (const period of BUDGET_PERIODS) {
    // A call that is given back may have been counted in the period before.
    spending[`${period}Calls`] = Math.max(spending[`${period}Calls`] + calls, 0);
    spending[`${period}Nanos`] += nanos;
  }
}

/** No new period would cover the call, so it names no time. */
function tooSmall(cause: string): ApiError {
  const details: { code: string } = { code: 'budget_exceeded' };
  return new ApiError(402, 'budget_exceeded', `${cause}. Raise the budget`, { retryable: false, details });
}

/** Why a budget does not cover a call that may cost so much. One that costs nothing passes a budget in dollars. */
export function budgetRefusal(budget: Budget, spending: SpendingEntity, mostNanos: number): ApiError | undefined {
  const { period, calls = Infinity, dollars = Infinity } = budget;
  const leftNanos: number = toNanos(dollars) - spending[`${period}Nanos`];
  const refusal = (cause: string, mayPass: boolean = false): ApiError => {
    const endsAt: number = endOf(period, spending.countedAt);
    const opensAt: string = new Date(endsAt).toISOString();
    return new ApiError(402, 'budget_exceeded', `${cause}. It opens again at ${opensAt}`, {
      retryable: mayPass,
      retryAfterSeconds: mayPass ? 1 : Math.ceil((endsAt - spending.countedAt) / 1000),
      details: { code: 'budget_exceeded', opensAt },
    });
  };

  const subject: string = `this App's budget of $${dollars} a ${period}`;
  if (calls === 0) return tooSmall("This App's budget allows no calls");
  if (mostNanos > toNanos(dollars))
    return tooSmall(`This call may cost $${dollarText(mostNanos)}, which is more than the whole of ${subject}`);
  if (spending[`${period}Calls`] >= calls)
    return refusal(`This App's budget of ${calls} ${calls === 1 ? 'call' : 'calls'} a ${period} is spent`);
  if (mostNanos === 0 || mostNanos + spending.heldNanos <= leftNanos) return undefined;
  return mostNanos <= leftNanos
    ? refusal(`Calls under way have set aside the rest of ${subject}, and may give some back`, true)
    : refusal(`This call may cost $${dollarText(mostNanos)}, which is more than is left of ${subject}`);
}
