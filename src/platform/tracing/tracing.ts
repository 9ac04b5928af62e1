import type { IncomingHttpHeaders } from 'node:http';
import { Injectable, type OnApplicationShutdown, type OnModuleInit } from '@nestjs/common';
import { Settings } from '../settings/settings.js';
import type { SpanSink } from './open-telemetry.js';

export interface EndedSpan {
  readonly name: string;
  /** Whether it waited for another service. */
  readonly isRemote: boolean;
  /** By `performance.now()`. */
  readonly startedAt: number;
  readonly attributes: Readonly<Record<string, string | number | undefined>>;
  readonly error?: string;
  /** The W3C headers of the request that it is part of. */
  readonly parent?: TraceHeaders;
}

export type TraceHeaders = Partial<Pick<IncomingHttpHeaders, 'traceparent' | 'tracestate'>>;

/** Exports spans if the `OTEL_*` variables ask for that. Otherwise OpenTelemetry is never loaded. */
@Injectable()
export class Tracing implements OnModuleInit, OnApplicationShutdown {
  private sink: SpanSink | undefined;

  constructor(private readonly settings: Settings) {}

  async onModuleInit(): Promise<void> {
    const { OTEL_SDK_DISABLED: disabled, OTEL_TRACES_EXPORTER: named } = this.settings;
    const hasEndpoint: boolean = Boolean(
      this.settings.OTEL_EXPORTER_OTLP_TRACES_ENDPOINT ?? this.settings.OTEL_EXPORTER_OTLP_ENDPOINT,
    );
    const exporters: string[] = (named ?? (hasEndpoint ? ['otlp'] : [])).filter((name) => name !== 'none');
    if (exporters.length === 0 || disabled?.trim().toLowerCase() === 'true') return;
    this.sink = await (await import('./open-telemetry.js')).SpanSink.start(exporters, this.settings);
  }

  record(describe: () => EndedSpan): void {
    this.sink?.add(describe());
  }

  async onApplicationShutdown(): Promise<void> {
    await this.sink?.stop();
  }
}
