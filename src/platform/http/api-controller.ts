import { applyDecorators, Controller, HttpCode, HttpStatus, type Type, UseFilters } from '@nestjs/common';
import { RouteConfig } from '@nestjs/platform-fastify';
import { ApiOperation, ApiResponse, ApiTags } from '@nestjs/swagger';
import { DetailErrorFilter } from '../errors/detail-error.filter.js';
import type { ErrorFilter } from '../errors/error.filter.js';

export interface VerdictRouteConfig {
  readonly verdict?: true;
}

/** A controller whose failures are answered in one error format. Each of its routes needs an `Operation`. */
export function ApiController(
  path: string,
  tag: string,
  errors: Type<ErrorFilter> = DetailErrorFilter,
): ClassDecorator {
  return applyDecorators(Controller(path), ApiTags(tag), UseFilters(errors));
}

/** Documents a route, sets its status, and marks it as Verdict's, so that a host app's own routes are left alone. */
export function Operation(
  summary: string,
  reply?: Type<unknown> | [Type<unknown>],
  status: HttpStatus = reply === undefined ? HttpStatus.NO_CONTENT : HttpStatus.OK,
): MethodDecorator {
  return applyDecorators(
    RouteConfig({ verdict: true } satisfies VerdictRouteConfig),
    HttpCode(status),
    ApiOperation({ summary }),
    ApiResponse({ status, type: reply, description: summary }),
  );
}
