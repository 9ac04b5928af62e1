import { type BeforeApplicationShutdown, Injectable, Logger, type OnApplicationBootstrap } from '@nestjs/common';
import { LessThan, MoreThanOrEqual } from 'typeorm';
import { Database } from '../../platform/database/database.js';
import { insertRow } from '../../platform/database/rows.js';
import { ApiError } from '../../platform/errors/api-error.js';
import { describeFault } from '../../platform/errors/describe-fault.js';
import { isDatabaseOutage } from '../../platform/errors/outage.js';
import { Settings } from '../../platform/settings/settings.js';
import type { Model } from '../catalog/model.entity.js';
import { BalanceEntity, LedgerEntryEntity, ReservationEntity } from './ledger.entity.js';
import { costOf, type Forecast, isCharged, type Price, priceOf } from './price.js';
import { UsageTotalsService } from './usage-totals.service.js';
import type { Usage } from './usage.js';

/** How often lost reservations are looked for, and how long after its deadline a call's counts as lost. */
const SWEEP_MS: number = 5000;
const SWEEP_BATCH: number = 500;

export interface MeteredCall {
  readonly namespaceId: number;
  readonly userId: number;
  readonly model: Model;
  readonly requestId: string;
  /** Whether the namespace's own key is used, at a price that only its provider knows. */
  readonly hasOwnKey: boolean;
  readonly forecast: () => Forecast;
}

export interface CallEnd {
  /** Whether the provider has worked on it, as far as is known. It bills a bad answer, or an unread one, like any. */
  readonly isPayable: boolean;
  readonly usage?: Usage;
  readonly failed: boolean;
}

/** Ends a call's account, and gives its cost in billionths of a dollar if it has a price. It never throws. With no
 * `end` the call was not made, and is not counted. */
export type Settle = (end: CallEnd | undefined) => Promise<number | undefined>;

export class InsufficientBalance extends ApiError {
  /** `isOnlyReserved` says that the money is there, but set aside for calls under way. */
  constructor(readonly isOnlyReserved: boolean) {
    super(402, 'insufficient_balance', 'The balance does not cover this call. An admin can top it up');
  }
}

/** Counts every call, and makes a priced one pay: it reserves before the provider is called and settles after. */
@Injectable()
export class Meter implements OnApplicationBootstrap, BeforeApplicationShutdown {
  private readonly logger: Logger = new Logger('billing');
  /** Calls that ended while the database was out of reach. */
  private readonly unsettled: Set<() => Promise<void>> = new Set();
  private timer: NodeJS.Timeout | undefined;
  private sweeping: Promise<void> | undefined;

  constructor(
    private readonly database: Database,
    private readonly totals: UsageTotalsService,
    private readonly settings: Settings,
  ) {}

  async open(call: MeteredCall): Promise<Settle> {
    const { namespaceId, userId, model, hasOwnKey } = call;
    const price: Price | undefined = hasOwnKey ? undefined : priceOf(model);
    const reservation: ReservationEntity | undefined =
      price && isCharged(model) ? await this.reserve(call, price) : undefined;

    return async (end) => {
      const costNanos: number | undefined = price && (end?.isPayable ? costOf(price, end.usage) : 0);
      if (reservation === undefined) {
        if (end) this.totals.record({ namespaceId, userId, catalogId: model.catalogId, modelName: model.name, ...end });
      } else {
        const settle = (): Promise<void> => this.settle(reservation, end, costNanos);
        // The caller still gets the answer, and the sweep tries again.
        await settle().catch((error: unknown) => {
          this.unsettled.add(settle);
          this.report(error);
        });
      }
      return price && (costNanos ?? costOf(price, call.forecast().likely));
    };
  }

  onApplicationBootstrap(): void {
    const sweep = (): void => {
      this.sweeping ??= this.settleAgain()
        .then(() => this.settleLost(new Date()))
        .catch((error: unknown) => this.report(error))
        .finally(() => (this.sweeping = undefined));
    };
    this.timer = setInterval(sweep, SWEEP_MS).unref();
    sweep();
  }

  async beforeApplicationShutdown(): Promise<void> {
    clearInterval(this.timer);
    await this.sweeping;
  }

  /** A server that died during a call cannot say how it ended. The provider has most likely billed it. */
  async settleLost(now: Date): Promise<void> {
    // After an outage, the replicas that know how their calls ended go first.
    if (now.getTime() - this.database.lastOutageAt < 2 * SWEEP_MS) return;
    const lost: ReservationEntity[] = await this.database.read.find(ReservationEntity, {
      where: { expiresAt: LessThan(now) },
      take: SWEEP_BATCH,
    });
    for (const reservation of lost) await this.settle(reservation, { isPayable: true, failed: true }, undefined);
  }

  private async settleAgain(): Promise<void> {
    for (const settle of this.unsettled) {
      // Any other fault is not tried a third time, and leaves the reservation to be found as lost.
      await settle().catch((error: unknown) => {
        if (isDatabaseOutage(error)) throw error;
      });
      this.unsettled.delete(settle);
    }
  }

  private reserve(call: MeteredCall, price: Price): Promise<ReservationEntity> {
    const { namespaceId, userId, model, requestId } = call;
    const { likely, highest } = call.forecast();
    const heldNanos: number = costOf(price, highest)!;
    return this.database.write(async (transaction) => {
      // One statement checks and takes, so two calls cannot spend the same money.
      const covering: object = { namespaceId, availableNanos: MoreThanOrEqual(heldNanos) };
      if ((await transaction.decrement(BalanceEntity, covering, 'availableNanos', heldNanos)).affected === 0) {
        const { availableNanos = 0 } = (await transaction.findOneBy(BalanceEntity, { namespaceId })) ?? {};
        const reservedNanos: number = (await transaction.sum(ReservationEntity, 'heldNanos', { namespaceId })) ?? 0;
        throw new InsufficientBalance(availableNanos + reservedNanos >= heldNanos);
      }
      return insertRow(transaction, ReservationEntity, {
        namespaceId,
        userId,
        catalogId: model.catalogId,
        modelName: model.name,
        requestId,
        heldNanos,
        estimateNanos: costOf(price, likely)!,
        expiresAt: new Date(Date.now() + this.settings.VERDICT_DECISION_TIMEOUT_MS + SWEEP_MS),
      });
    });
  }

  private settle(
    reservation: ReservationEntity,
    end: CallEnd | undefined,
    costNanos: number | undefined,
  ): Promise<void> {
    const { id, namespaceId, userId, catalogId, modelName, requestId, heldNanos, estimateNanos } = reservation;
    const chargedNanos: number = costNanos ?? estimateNanos;
    return this.database.write(async (transaction) => {
      // Whoever deletes the reservation settles it, so it is charged once.
      if ((await transaction.delete(ReservationEntity, id)).affected === 0) return;
      await transaction.increment(BalanceEntity, { namespaceId }, 'availableNanos', heldNanos - chargedNanos);
      if (end === undefined) return;
      await this.totals.recordIn(transaction, { namespaceId, userId, catalogId, modelName, ...end, chargedNanos });
      if (chargedNanos === 0) return;
      await transaction.insert(LedgerEntryEntity, {
        namespaceId,
        kind: costNanos === undefined ? 'estimated_charge' : 'charge',
        amountNanos: -chargedNanos,
        userId,
        catalogId,
        modelName,
        requestId,
        inputTokens: end.usage?.input_tokens,
        outputTokens: end.usage?.output_tokens,
        createdAt: new Date(),
      });
    });
  }

  private report(error: unknown): void {
    this.logger.warn({ msg: 'a reservation was not settled, and will be later', fault: describeFault(error) });
  }
}
