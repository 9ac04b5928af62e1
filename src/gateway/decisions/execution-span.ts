import type { EndedSpan } from '../../platform/tracing/tracing.js';
import { toDollars } from '../billing/price.js';
import type { Usage } from '../billing/usage.js';
import { isEmbedded } from '../catalog/access-policy.js';
import { envText } from '../catalog/model-document.js';
import type { ExecutionOrder } from './execution-order.js';

export interface TracedCall extends Pick<ExecutionOrder, 'model' | 'requestId' | 'appCall' | 'trace' | 'ownKey'> {
  readonly operation: 'decision' | 'chat';
  /** By `performance.now()`. */
  readonly startedAt: number;
}

export interface TracedEnd {
  readonly answeredBy?: string;
  readonly usage?: Usage;
  readonly costNanos?: number;
  /** A code. */
  readonly error?: string;
}

/** By OpenTelemetry's conventions for generative AI. It holds no state, question or answer. */
export function spanOf(call: TracedCall, { answeredBy, usage, costNanos, error }: TracedEnd): EndedSpan {
  const { operation, model, requestId, appCall, ownKey, startedAt, trace } = call;
  const requested: string = envText(model.document, 'model_id') ?? model.name;
  const endpoint: string = ownKey?.endpoint ?? model.secrets.destination;
  const isRemote: boolean = !isEmbedded(model);
  const provider: string = model.document.spec.protocol === 'systemone' ? 'typesafe' : 'openai';
  return {
    name: `${operation} ${requested}`,
    isRemote,
    startedAt,
    error,
    parent: trace,
    attributes: {
      'gen_ai.operation.name': operation,
      'gen_ai.provider.name': isRemote ? provider : 'verdict',
      'gen_ai.request.model': requested,
      'gen_ai.response.model': answeredBy,
      'gen_ai.response.id': requestId,
      'gen_ai.usage.input_tokens': usage?.input_tokens,
      'gen_ai.usage.output_tokens': usage?.output_tokens,
      'server.address': isRemote && URL.canParse(endpoint) ? new URL(endpoint).hostname : undefined,
      'verdict.model': model.name,
      'verdict.app': appCall?.app.name,
      'verdict.cost': costNanos === undefined ? undefined : toDollars(costNanos),
    },
  };
}
