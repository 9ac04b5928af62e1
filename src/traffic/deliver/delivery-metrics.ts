import { Injectable } from '@nestjs/common';
import type { Histogram } from 'prom-client';
import { Metrics, type LabelCounter } from '../../platform/metrics/metrics.js';

@Injectable()
export class DeliveryMetrics {
  private readonly attempted: LabelCounter;
  private readonly lag: Histogram;

  constructor(metrics: Metrics) {
    this.attempted = metrics.tally(
      'verdict_delivery_attempts_total',
      'Delivery attempts, by how they ended',
      'outcome',
    );
    this.lag = metrics.histogram(
      'verdict_delivery_lag_seconds',
      "The time from an event's judgement to the start of the attempt that its agent accepted",
      [0.01, 0.05, 0.25, 1, 5, 15, 60, 300, 900, 3600],
    );
  }

  delivered(lagMs: number): void {
    this.attempted('delivered');
    this.lag.observe(Math.max(lagMs, 0) / 1000);
  }

  failed(outcome: 'retried' | 'dead'): void {
    this.attempted(outcome);
  }
}
