import { Catch } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import type { ApiError } from './api-error.js';
import { ErrorFilter } from './error.filter.js';
import { InvalidInput, InvalidResource } from './invalid-input.js';

/** The management routes' format: `{detail}`, with `errors` where fields are at fault. */
@Catch()
export class DetailErrorFilter extends ErrorFilter {
  protected body(error: ApiError, _requestId: string, reply: FastifyReply): object {
    if (!(error instanceof InvalidInput)) return detailBody(error);

    const errors: object[] = error.problems.map(({ path, problem, type = 'value_error' }) => ({
      type,
      loc: [error.source, ...path],
      msg: problem,
    }));
    if (error instanceof InvalidResource) return { detail: error.message, errors };
    reply.status(422);
    return { error_code: 422, detail: `Request parameter validation failed: ${error.message}`, errors };
  }
}

export function detailBody({ status, message, details }: ApiError): object {
  return status === 500 ? { error_code: 500, detail: message } : { detail: message, ...details };
}
