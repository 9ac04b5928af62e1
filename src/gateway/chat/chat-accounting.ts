import { Injectable } from '@nestjs/common';
import { Tracing } from '../../platform/tracing/tracing.js';
import type { AppCall, CallOutcome } from '../apps/app-call.js';
import { type CallResult, Meter, type Settle } from '../billing/meter.js';
import { Admission } from '../decisions/admission/admission.js';
import type { ReleasePlace } from '../decisions/admission/capacity.js';
import { AppCalls, errorCodeOf } from '../decisions/calls/app-calls.js';
import { metadataIn } from '../decisions/calls/metadata.js';
import { spanOf, type TracedEnd } from '../decisions/execution-span.js';
import { payerOf } from '../decisions/incoming-call.js';
import { chatForecastOf } from './chat-forecast.js';
import type { ChatOrder } from './chat.service.js';

/** Gives back a call's place and settles it. Only the first end counts. */
export type EndChat = (how: CallResult) => Promise<unknown>;

/** Limits, counts, charges, records and traces a chat call, as the execution path does an execution. */
@Injectable()
export class ChatAccounting {
  constructor(
    private readonly admission: Admission,
    private readonly meter: Meter,
    private readonly appCalls: AppCalls,
    private readonly tracing: Tracing,
  ) {}

  async admit(order: ChatOrder): Promise<EndChat> {
    const { caller, user, model, body, requestId, onCost } = order;
    const startedAt: number = performance.now();
    // A user's `metadata` is the provider's business alone, and is passed on unchecked.
    const appCall: AppCall | undefined =
      caller.app && (await this.appCalls.begin(caller, { metadata: metadataIn(body) }));
    const trace = (end: TracedEnd): void =>
      this.tracing.record(() => spanOf({ ...order, appCall, operation: 'chat', startedAt }, end));

    let release: ReleasePlace | undefined;
    let settle: Settle;
    try {
      release = await this.admission.admit(user, model, model.secrets.destination, body.text.length, caller.app);
      settle = await this.meter.open({
        namespaceId: payerOf(caller),
        userId: user.id,
        model,
        requestId,
        hasOwnKey: false,
        forecast: () => chatForecastOf(body),
        appCall,
        onCost,
      });
    } catch (error: unknown) {
      release?.();
      trace({ error: errorCodeOf(error) });
      throw error;
    }

    const end = async (how: CallResult): Promise<void> => {
      const outcome: CallOutcome = { ...how.outcome, latencyMs: Math.round(performance.now() - startedAt) };
      trace({ ...outcome, usage: how.usage, costNanos: await settle({ ...how, outcome }) });
    };
    let ending: Promise<unknown> | undefined;
    return (how) => (ending ??= end(how).finally(release));
  }
}
