import { Catch } from '@nestjs/common';
import type { ApiError } from '../../platform/errors/api-error.js';
import { detailBody } from '../../platform/errors/detail-error.filter.js';
import { ErrorFilter } from '../../platform/errors/error.filter.js';
import { InvalidInput } from '../../platform/errors/invalid-input.js';
import { executionIdOf } from '../../platform/http/request-id.js';

@Catch()
export class ExecutionErrorFilter extends ErrorFilter {
  protected body(error: ApiError, requestId: string): object {
    // Clients handle a lost login and a crash in one place, whatever the route.
    if (error.status === 401 || error.status === 500) return detailBody(error);
    return executionErrorBody(error, executionIdOf(requestId));
  }
}

function executionErrorBody(error: ApiError, requestId: string): object {
  const { code, retryable, details } = error;
  return { error: { code, message: messageOf(error), retryable, requestId, ...details } };
}

function messageOf(error: ApiError): string {
  if (error instanceof InvalidInput) return `Invalid decision request: ${error.message}`;
  return error.code === 'request_too_large' ? 'Decision request exceeds the limit' : error.message;
}
