import { type ArgumentsHost, type ExceptionFilter, HttpException, Logger } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { ApiError } from './api-error.js';
import { describeFault } from './describe-fault.js';
import { outageError } from './outage.js';

/** A header, since each family of routes has the error body that its clients expect. */
export function codeHeaderOf({ code, subcode }: ApiError): Record<string, string> {
  return { 'x-error-code': subcode ?? code };
}

/** Turns anything thrown into a response. A subclass gives the body that its routes' clients expect. */
export abstract class ErrorFilter implements ExceptionFilter {
  private readonly logger: Logger = new Logger('http');

  catch(thrown: unknown, host: ArgumentsHost): void {
    const request: FastifyRequest = host.switchToHttp().getRequest();
    const reply: FastifyReply = host.switchToHttp().getResponse();
    const error: ApiError = outageError(thrown) ?? this.toApiError(thrown, request.id);
    if (reply.raw.headersSent) {
      reply.raw.destroy();
      return;
    }
    reply.headers(codeHeaderOf(error));
    if (error.status === 401) reply.header('www-authenticate', 'Bearer');
    if (error.retryAfterSeconds !== undefined) reply.header('retry-after', error.retryAfterSeconds);
    reply.status(error.status).send(this.body(error, request.id, reply));
  }

  protected abstract body(error: ApiError, requestId: string, reply: FastifyReply): object;

  private toApiError(thrown: unknown, requestId: string): ApiError {
    if (thrown instanceof ApiError) return thrown;
    if (thrown instanceof HttpException && thrown.getStatus() < 500) {
      // Nest's own message for an unknown route repeats the query string, which may hold a secret.
      const status: number = thrown.getStatus();
      return status === 404
        ? new ApiError(404, 'not_found', 'Not Found')
        : new ApiError(status, 'invalid_request', thrown.message);
    }
    this.logger.error({ msg: 'request failed', requestId, fault: describeFault(thrown) });
    return new ApiError(500, 'internal_error', 'Internal server error');
  }
}
