import type { Socket } from 'node:net';
import { NestFactory } from '@nestjs/core';
import { FastifyAdapter, type NestFastifyApplication } from '@nestjs/platform-fastify';
import type { FastifyError, FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import type { DestinationStream } from 'pino';
import { DetailErrorFilter } from '../platform/errors/detail-error.filter.js';
import { JsonLogger } from '../platform/logging/json-logger.js';
import type { Settings } from '../platform/settings/settings.js';
import { readSettings } from '../platform/settings/settings.module.js';
import { serveConsole } from './console.js';
import { serveOpenApi } from './openapi.js';
import { VerdictModule, type VerdictOptions } from './verdict.module.js';
import { serveOnlyMonitoring } from './worker-routes.js';

/** How long a client may take to send a whole request. */
const REQUEST_TIMEOUT_MS: number = 120_000;
/** A name of 100 characters, each of which may take 12 when it is percent-encoded. */
const MAX_PATH_PARAMETER: number = 1200;

/** Verdict as a server of its own, ready to listen. */
export async function createServer(
  options: VerdictOptions = {},
  logs?: DestinationStream,
): Promise<NestFastifyApplication> {
  // Fastify takes its options before the app that provides the settings is built.
  const settings: Settings = await readSettings(options.env);
  const logger: JsonLogger = new JsonLogger(settings.VERDICT_LOG_LEVEL, logs);
  const adapter: FastifyAdapter = new FastifyAdapter({
    trustProxy: settings.VERDICT_TRUSTED_PROXIES.length > 0 && [...settings.VERDICT_TRUSTED_PROXIES],
    requestTimeout: REQUEST_TIMEOUT_MS,
    routerOptions: { maxParamLength: MAX_PATH_PARAMETER, ignoreTrailingSlash: true },
    frameworkErrors: (error: FastifyError, _request: FastifyRequest, reply: FastifyReply): void => {
      void reply.status(error.statusCode ?? 400).send({ detail: 'The address is malformed or too long' });
    },
    skipMiddie: true,
  });
  logger.logRequestsOf(adapter.getInstance());
  closeConnectionsWhenDone(adapter.getInstance());
  if (settings.VERDICT_ROLE === 'worker') serveOnlyMonitoring(adapter.getInstance());

  // Nest logs nothing while it builds the app, so that a failure to start is reported once, by the caller.
  const app: NestFastifyApplication = await NestFactory.create(VerdictModule.forRoot(options), adapter, {
    logger: false,
    abortOnError: false,
    bodyParser: false,
  });
  app.useLogger(logger);
  app.useGlobalFilters(new DetailErrorFilter());
  serveOpenApi(app);
  serveConsole(adapter.getInstance());
  return app.init();
}

/** Closing waits for the requests under way. Their connections, kept alive, would then hold it up for a minute more. */
function closeConnectionsWhenDone(fastify: FastifyInstance): void {
  const sockets: Set<Socket> = new Set();
  fastify.server.on('connection', (socket: Socket) => sockets.add(socket.once('close', () => sockets.delete(socket))));
  const closeIdle = (): void => {
    fastify.server.closeIdleConnections();
    // Browsers and `fetch` open connections ahead of need, and Node does not count one that was never used as idle.
    for (const socket of sockets) if (socket.bytesRead === 0) socket.destroy();
  };
  fastify.addHook('preClose', (done) => {
    const sweep: NodeJS.Timeout = setInterval(closeIdle, 50).unref();
    fastify.server.once('close', () => clearInterval(sweep));
    done();
  });
}
