import { Injectable } from '@nestjs/common';
import type { Histogram } from 'prom-client';
import { ApiError } from '../../platform/errors/api-error.js';
import { Metrics, type LabelCounter } from '../../platform/metrics/metrics.js';
import { AskLater } from './admission/stored-work.js';
import { ExecutionError } from './execution-error.js';

@Injectable()
export class ExecutionMetrics {
  readonly ended: LabelCounter;
  private readonly provider: Histogram;
  private readonly added: Histogram;

  constructor(metrics: Metrics) {
    this.ended = metrics.tally('verdict_executions_total', 'Executions, by how they ended', 'outcome');
    this.provider = metrics.histogram(
      'verdict_provider_duration_seconds',
      'The wait for a model, whether or not it answered',
      [0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30],
    );
    this.added = metrics.histogram(
      'verdict_added_duration_seconds',
      "The time from a gateway request's arrival to its checked answers, less the wait for the model",
      [0.00025, 0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.1, 0.25, 1],
    );
  }

  waited(ms: number): void {
    this.provider.observe(ms / 1000);
  }

  worked(ms: number): void {
    this.added.observe(ms / 1000);
  }
}

/** Clients get one code for these, and an operator must tell them apart. */
const OWN_OUTCOMES: Readonly<Partial<Record<ExecutionError['failure'], string>>> = {
  outage: 'upstream_unavailable',
  keyRejected: 'upstream_key_rejected',
  noCredit: 'upstream_no_credit',
};

export function outcomeOf(error: unknown): string {
  if (error instanceof AskLater) return 'postponed';
  if (error instanceof ExecutionError) return OWN_OUTCOMES[error.failure] ?? error.code;
  if (error instanceof ApiError) return error.code;
  return (error as Error | undefined)?.name === 'AbortError' ? 'cancelled' : 'internal_error';
}
