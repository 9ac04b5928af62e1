import { Logger } from '@nestjs/common';
import {
  type Context,
  defaultTextMapGetter,
  ROOT_CONTEXT,
  type Span,
  SpanKind,
  SpanStatusCode,
  type Tracer,
} from '@opentelemetry/api';
import { W3CTraceContextPropagator } from '@opentelemetry/core';
import { defaultResource, detectResources, envDetector, resourceFromAttributes } from '@opentelemetry/resources';
import {
  BasicTracerProvider,
  BatchSpanProcessor,
  ConsoleSpanExporter,
  type SpanExporter,
} from '@opentelemetry/sdk-trace-base';
import { PACKAGE } from '../package-info.js';
import type { Settings } from '../settings/settings.js';
import type { EndedSpan } from './tracing.js';

type LoadExporter = () => Promise<{ OTLPTraceExporter: new () => SpanExporter }>;

const OTLP_EXPORTERS: ReadonlyMap<string, LoadExporter> = new Map(
  Object.entries<LoadExporter>({
    'http/protobuf': () => import('@opentelemetry/exporter-trace-otlp-proto'),
    'http/json': () => import('@opentelemetry/exporter-trace-otlp-http'),
    grpc: () => import('@opentelemetry/exporter-trace-otlp-grpc'),
  }),
);

const logger: Logger = new Logger('tracing');

/** OpenTelemetry's SDK, which reads its own variables. Nothing is registered globally, so a host app keeps its own. */
export class SpanSink {
  private readonly propagator: W3CTraceContextPropagator = new W3CTraceContextPropagator();
  private readonly tracer: Tracer;

  private constructor(private readonly provider: BasicTracerProvider) {
    this.tracer = provider.getTracer('verdict', PACKAGE.version);
  }

  static async start(names: readonly string[], settings: Settings): Promise<SpanSink> {
    const exporters: (SpanExporter | undefined)[] = await Promise.all(
      names.map((name) => exporterNamed(name, settings)),
    );
    return new SpanSink(
      new BasicTracerProvider({
        resource: defaultResource()
          .merge(resourceFromAttributes({ 'service.name': 'verdict', 'service.version': PACKAGE.version }))
          .merge(detectResources({ detectors: [envDetector] })),
        spanProcessors: exporters.flatMap((exporter) => (exporter ? new BatchSpanProcessor(exporter) : [])),
      }),
    );
  }

  add({ name, isRemote, startedAt, attributes, error, parent = {} }: EndedSpan): void {
    const context: Context = this.propagator.extract(ROOT_CONTEXT, parent, defaultTextMapGetter);
    const span: Span = this.tracer.startSpan(
      name,
      {
        kind: isRemote ? SpanKind.CLIENT : SpanKind.INTERNAL,
        startTime: Date.now() - (performance.now() - startedAt),
        attributes: { ...attributes, 'error.type': error },
      },
      context,
    );
    if (error !== undefined) span.setStatus({ code: SpanStatusCode.ERROR });
    span.end();
  }

  stop(): Promise<void> {
    return this.provider.shutdown().catch(() => logger.warn('the last spans were not exported'));
  }
}

/** The variables may be meant for other programs too, so one that cannot be followed does not stop the server. */
async function exporterNamed(name: string, settings: Settings): Promise<SpanExporter | undefined> {
  if (name === 'console') return new ConsoleSpanExporter();
  const protocol: string =
    settings.OTEL_EXPORTER_OTLP_TRACES_PROTOCOL ?? settings.OTEL_EXPORTER_OTLP_PROTOCOL ?? 'http/protobuf';
  if (name === 'otlp' && OTLP_EXPORTERS.has(protocol))
    return new (await OTLP_EXPORTERS.get(protocol)!()).OTLPTraceExporter();
  const known: string = [...OTLP_EXPORTERS.keys()].join(', ');
  logger.warn(`no spans go to the exporter ${name}: Verdict has console, and otlp over ${known}`);
  return undefined;
}
