import type { LoggerService } from '@nestjs/common';
import type { FastifyInstance } from 'fastify';
import { destination, type DestinationStream, type Level, type Logger, pino } from 'pino';
import { describeFault } from '../errors/describe-fault.js';
import { MEBIBYTE } from '../http/payload.js';
import { isJsonObject } from '../json/json-text.js';

/** Nest announces every module and route at start. */
const START_UP_NOISE: readonly unknown[] = [
  'NestFactory',
  'InstanceLoader',
  'RoutesResolver',
  'RouterExplorer',
  'NestApplication',
];

/**
 * One write for many lines, at most a tenth of a second late and flushed at exit. If nobody reads the output, lines are
 * dropped rather than let it stop the server.
 */
function bufferedStdout(): DestinationStream {
  return destination({ sync: false, minLength: 8192, periodicFlush: 100, maxLength: 16 * MEBIBYTE });
}

/** One JSON object a line. Log with Nest's `Logger`, passing `{ msg, ...fields }`. */
export class JsonLogger implements LoggerService {
  private readonly lines: Logger;

  constructor(level: string, output: DestinationStream = bufferedStdout()) {
    this.lines = pino(
      {
        level,
        base: null,
        timestamp: pino.stdTimeFunctions.isoTime,
        formatters: { level: (label) => ({ level: label }) },
      },
      output,
    );
  }

  /** Logs the route's pattern, not the address: a path or a query can hold a token or a user's text. */
  logRequestsOf(server: FastifyInstance): void {
    server.addHook('onResponse', (request, reply, done) => {
      const { id: requestId, method, ip } = request;
      const route: string | undefined = request.routeOptions.url;
      const ms: number = Math.round(reply.elapsedTime * 10) / 10;
      this.lines.info({ requestId, method, route, status: reply.statusCode, ms, ip }, 'request');
      done();
    });
  }

  debug(message: unknown, ...rest: unknown[]): void {
    this.write('debug', message, rest.at(-1));
  }

  log(message: unknown, ...rest: unknown[]): void {
    this.write(START_UP_NOISE.includes(rest.at(-1)) ? 'debug' : 'info', message, rest.at(-1));
  }

  warn(message: unknown, ...rest: unknown[]): void {
    this.write('warn', message, rest.at(-1));
  }

  error(message: unknown, ...rest: unknown[]): void {
    this.write('error', message, rest.at(-1));
  }

  private write(level: Level, message: unknown, context: unknown): void {
    if (message instanceof Error) this.lines[level]({ context, fault: describeFault(message) });
    else this.lines[level]({ context, ...(isJsonObject(message) ? message : { msg: message }) });
  }
}
