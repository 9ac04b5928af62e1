import { Injectable } from '@nestjs/common';
import type { AppCall, CallOutcome } from '../apps/app-call.js';
import type { Model } from '../catalog/model.entity.js';
import type { Reservation } from './ledger-store.js';
import type { ReservedAppCall } from './ledger.entity.js';
import { costOf, isCharged, type Price, priceOf, type TokenForecast } from './price.js';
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
  readonly appCall?: AppCall;
  /** Hears the cost in billionths of a dollar, if the model has a price, whether or not it answered. */
  readonly onCost?: (nanos: number) => void;
}

export interface CallResult {
  /** Whether the provider has worked on it, as far as is known. It bills a bad answer, or an unread one, like any. */
  readonly isPayable: boolean;
  readonly failed: boolean;
  readonly usage?: Usage;
  /** A better guess than the forecast's, from the part of the answer that came. */
  readonly likelyOutputTokens?: number;
  /** For the record of an App's call. */
  readonly outcome?: CallOutcome;
}

/**
 * Ends a call's account, and gives its cost in billionths of a dollar if it has a price. It never throws. With no `end`
 * the call was not made, and is not counted.
 */
export type Settle = (end: CallResult | undefined) => Promise<number | undefined>;

/**
 * Counts every call, and works out its one cost. One that is charged or is an App's reserves before the provider is
 * called, and settles after.
 */
@Injectable()
export class Meter {
  constructor(
    private readonly reservations: Reservations,
    private readonly totals: UsageTotalsService,
  ) {}

  async open(call: MeteredCall): Promise<Settle> {
    const { namespaceId, userId, model, hasOwnKey, appCall, onCost } = call;
    const price: Price | undefined = hasOwnKey ? undefined : priceOf(model);
    const reservation: Reservation | undefined =
      appCall || (price && isCharged(model)) ? await this.reserve(call, price) : undefined;

    return async (end) => {
      const exactNanos: number | undefined = price && (end?.isPayable ? costOf(price, end.usage) : 0);
      const costNanos: number | undefined = price && (exactNanos ?? estimateOf(price, call.forecast(), end!));
      if (reservation !== undefined) {
        const isEstimated: boolean = exactNanos === undefined;
        await this.reservations.settle({ reservation, costNanos: costNanos ?? 0, isEstimated, call: end });
      } else if (end !== undefined) {
        const { catalogId, name: modelName } = model;
        const { usage, failed } = end;
        this.totals.record({ namespaceId, userId, catalogId, modelName, usage, failed, costNanos });
      }
      if (costNanos !== undefined) onCost?.(costNanos);
      return costNanos;
    };
  }

  private reserve(call: MeteredCall, price: Price | undefined): Promise<Reservation> {
    const { namespaceId, userId, model, requestId, appCall } = call;
    const forecast: TokenForecast | undefined = price && call.forecast();
    return this.reservations.open({
      namespaceId,
      userId,
      catalogId: model.catalogId,
      modelName: model.name,
      requestId,
      heldNanos: price ? costOf(price, forecast!.highest)! : 0,
      estimateNanos: price ? costOf(price, forecast!.likely)! : 0,
      isCharged: price !== undefined && isCharged(model),
      appCall: appCall ? reserved(appCall, call, price) : null,
    });
  }
}

function reserved(
  { app, userId, decisionId, metadata }: AppCall,
  { namespaceId, model }: MeteredCall,
  price?: Price,
): ReservedAppCall {
  return {
    appId: app.id,
    appName: app.namespaceId === namespaceId ? app.name : `${app.namespace}/${app.name}`,
    namespaceId: app.namespaceId,
    budget: app.spec.budget,
    userId,
    decisionId,
    metadata,
    modelType: model.type,
    isPriced: price !== undefined,
    startedAt: Date.now(),
  };
}

/** Whatever count the provider did report is used. */
function estimateOf(price: Price, { likely }: TokenForecast, { usage, likelyOutputTokens }: CallResult): number {
  return costOf(price, {
    input_tokens: usage?.input_tokens ?? likely.input_tokens,
    output_tokens: usage?.output_tokens ?? likelyOutputTokens ?? likely.output_tokens,
  })!;
}
