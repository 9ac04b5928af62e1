import { Injectable } from '@nestjs/common';
import { ApiError } from '../../platform/errors/api-error.js';
import type { Model } from '../catalog/model.entity.js';
import type { Reservation } from './ledger-store.js';
import { costOf, type TokenForecast, isCharged, type Price, priceOf } from './price.js';
import { Reservations } from './reservations.js';
import { UsageTotalsService } from './usage-totals.service.js';
import type { Usage } from './usage.js';

export interface MeteredCall {
  readonly namespaceId: number;
  readonly userId: number;
  readonly model: Model;
  readonly requestId: string;
  /** Whether the namespace's own key is used, at a price that only its provider knows. */
  readonly hasOwnKey: boolean;
  readonly forecast: () => TokenForecast;
}

export interface CallResult {
  /** Whether the provider has worked on it, as far as is known. It bills a bad answer, or an unread one, like any. */
  readonly isPayable: boolean;
  readonly failed: boolean;
  readonly usage?: Usage;
  /** A better guess than the forecast's, from the part of the answer that came. */
  readonly likelyOutputTokens?: number;
}

/**
 * Ends a call's account, and gives its cost in billionths of a dollar if it has a price. It never throws. With no `end`
 * the call was not made, and is not counted.
 */
export type Settle = (end: CallResult | undefined) => Promise<number | undefined>;

export class InsufficientBalance extends ApiError {
  constructor(readonly neededNanos: number) {
    super(402, 'insufficient_balance', 'The balance does not cover this call. An admin can top it up');
  }
}

/** Counts every call, and makes a priced one pay: it reserves before the provider is called and settles after. */
@Injectable()
export class Meter {
  constructor(
    private readonly reservations: Reservations,
    private readonly totals: UsageTotalsService,
  ) {}

  async open(call: MeteredCall): Promise<Settle> {
    const { namespaceId, userId, model, hasOwnKey } = call;
    const price: Price | undefined = hasOwnKey ? undefined : priceOf(model);
    const reservation: Reservation | undefined =
      price && isCharged(model) ? await this.reserve(call, price) : undefined;

    return async (end) => {
      const exactNanos: number | undefined = price && (end?.isPayable ? costOf(price, end.usage) : 0);
      const costNanos: number | undefined = price && (exactNanos ?? estimateOf(price, call.forecast(), end!));
      if (reservation !== undefined) {
        const isEstimated: boolean = exactNanos === undefined;
        await this.reservations.settle({ reservation, chargedNanos: costNanos!, isEstimated, call: end });
      } else if (end !== undefined) {
        const { usage, failed } = end;
        this.totals.record({ namespaceId, userId, catalogId: model.catalogId, modelName: model.name, usage, failed });
      }
      return costNanos;
    };
  }

  private async reserve(call: MeteredCall, price: Price): Promise<Reservation> {
    const { namespaceId, userId, model, requestId } = call;
    const { likely, highest } = call.forecast();
    const heldNanos: number = costOf(price, highest)!;
    const reservation: Reservation | undefined = await this.reservations.open({
      namespaceId,
      userId,
      catalogId: model.catalogId,
      modelName: model.name,
      requestId,
      heldNanos,
      estimateNanos: costOf(price, likely)!,
    });
    if (reservation === undefined) throw new InsufficientBalance(heldNanos);
    return reservation;
  }
}

/** Whatever count the provider did report is used. */
function estimateOf(price: Price, { likely }: TokenForecast, { usage, likelyOutputTokens }: CallResult): number {
  return costOf(price, {
    input_tokens: usage?.input_tokens ?? likely.input_tokens,
    output_tokens: usage?.output_tokens ?? likelyOutputTokens ?? likely.output_tokens,
  })!;
}
