import { Catch, HttpStatus } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import type { ApiError } from '../../platform/errors/api-error.js';
import { ErrorFilter } from '../../platform/errors/error.filter.js';
import { fieldName, InvalidInput } from '../../platform/errors/invalid-input.js';
import { ExecutionError, FAILURES } from '../decisions/execution-error.js';
import { addTypeSafeRequestId } from './request-id-header.js';

const TYPE_BY_STATUS: Readonly<Record<number, string>> = {
  401: 'authentication_error',
  402: 'billing_error',
  424: 'upstream_error',
  429: 'rate_limit_error',
};

/** One body that both official SDKs read, under a status that makes them retry only what may yet succeed. */
@Catch()
export class SdkErrorFilter extends ErrorFilter {
  protected body(error: ApiError, requestId: string, reply: FastifyReply): object {
    const { code, retryable, details } = error;
    const status: number = statusOf(error);
    reply.status(status).header('x-should-retry', String(retryable));
    addTypeSafeRequestId(reply);
    const type: string = TYPE_BY_STATUS[status] ?? (status < 500 ? 'invalid_request_error' : 'server_error');
    return {
      error: { message: this.messageOf(error), type, code, param: paramOf(error), retryable, requestId, ...details },
    };
  }

  protected messageOf(error: ApiError): string {
    return error.message;
  }
}

function statusOf(error: ApiError): number {
  // As the providers themselves answer, so that code written for them catches `BadRequestError`.
  if (error instanceof ExecutionError && FAILURES[error.failure].scope === 'input') return HttpStatus.BAD_REQUEST;
  // TypeSafe's SDK ignores `x-should-retry` and sends any 5xx twice more, and a provider may bill each attempt.
  return error.status > 500 && !error.retryable ? HttpStatus.FAILED_DEPENDENCY : error.status;
}

function paramOf(error: ApiError): string | null {
  return (error instanceof InvalidInput && fieldName(error.problems[0]?.path ?? [])) || null;
}
