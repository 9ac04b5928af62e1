import { Injectable, type OnModuleInit } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import type { FastifyInstance } from 'fastify';
import { collectDefaultMetrics, Counter, Gauge, Histogram, Registry } from 'prom-client';

/** Adds one to the count under a label's value. */
export type LabelCounter = (value: string | number) => void;

/** Node's own metrics. Their samplers cannot be stopped, so all servers in one process share them. */
let processMetrics: Registry | undefined;

/** What a server reports to Prometheus. A label's values are always the code's own words, never a user's. */
@Injectable()
export class Metrics implements OnModuleInit {
  private readonly registry: Registry = new Registry();

  constructor(private readonly host: HttpAdapterHost) {}

  onModuleInit(): void {
    const count: LabelCounter = this.tally('verdict_http_responses_total', 'HTTP responses, by status', 'status');
    this.host.httpAdapter?.getInstance<FastifyInstance>().addHook('onResponse', (_request, reply, done) => {
      count(reply.statusCode);
      done();
    });
  }

  counter<Label extends string>(name: string, help: string, labelNames: readonly Label[]): Counter<Label> {
    return new Counter({ name, help, labelNames, registers: [this.registry] });
  }

  /** A counter for the hot path: its labels are only hashed when it is scraped. */
  tally(name: string, help: string, label: string): LabelCounter {
    const unreported: Map<string | number, number> = new Map();
    const collect = (): void => {
      for (const [value, count] of unreported) counter.inc({ [label]: value }, count);
      unreported.clear();
    };
    const counter: Counter = new Counter({ name, help, labelNames: [label], collect, registers: [this.registry] });
    return (value) => void unreported.set(value, (unreported.get(value) ?? 0) + 1);
  }

  histogram(name: string, help: string, buckets: number[]): Histogram {
    return new Histogram({ name, help, buckets, registers: [this.registry] });
  }

  /** `read` sets it afresh at each scrape. */
  gauge(name: string, help: string, read?: (gauge: Gauge) => void, labelNames: readonly string[] = []): Gauge {
    const gauge: Gauge = new Gauge({
      name,
      help,
      labelNames,
      collect: () => read?.(gauge),
      registers: [this.registry],
    });
    return gauge;
  }

  /** In Prometheus's text format. The process is only sampled once somebody has asked. */
  scrape(): Promise<string> {
    if (processMetrics === undefined) collectDefaultMetrics({ register: (processMetrics = new Registry()) });
    return Registry.merge([this.registry, processMetrics]).metrics();
  }
}
