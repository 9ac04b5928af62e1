import { hangupOf, requestParameter } from '../../platform/http/parameters.js';
import type { TraceHeaders } from '../../platform/tracing/tracing.js';
import { callerOf } from '../apps/caller.guard.js';
import type { Caller } from '../apps/callers.service.js';
import { dollarText } from '../billing/price.js';

const COST_HEADER: string = 'x-verdict-cost';

/** What a request to a route that executes brings with it, apart from its body. */
export interface IncomingCall {
  readonly caller: Caller;
  readonly requestId: string;
  /** By `performance.now()`. */
  readonly receivedAt: number;
  /** Fires when the caller goes away. */
  readonly signal: AbortSignal;
  readonly trace: TraceHeaders;
  /** Puts the cost on the reply. */
  readonly onCost: (nanos: number) => void;
}

/** An App's own call is paid for by its namespace, and a user's by theirs. */
export function payerOf({ user, app }: Caller): number {
  return (user ?? app).namespaceId;
}

export function CurrentCall(): ParameterDecorator {
  return requestParameter((request, reply): IncomingCall => ({
    caller: callerOf(request),
    requestId: request.id,
    receivedAt: performance.now() - reply.elapsedTime,
    signal: hangupOf(request),
    trace: { traceparent: request.raw.headers.traceparent, tracestate: request.raw.headers.tracestate },
    onCost: (nanos) => void reply.header(COST_HEADER, dollarText(nanos)),
  }));
}
