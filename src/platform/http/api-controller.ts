import { applyDecorators, Controller, HttpCode, HttpStatus, type Type, UseFilters } from '@nestjs/common';
import { RouteConfig } from '@nestjs/platform-fastify';
import { ApiOperation, ApiResponse, ApiTags } from '@nestjs/swagger';
import { DetailErrorFilter } from '../errors/detail-error.filter.js';
import type { ErrorFilter } from '../errors/error.filter.js';
import { declaredFields } from '../validation/fields.js';

export interface VerdictRouteConfig {
  readonly verdict?: true;
  readonly takesDryRun?: boolean;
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
  const mark: MethodDecorator = (target, key, descriptor) => {
    const parameters: (Type<object> | undefined)[] = Reflect.getMetadata('design:paramtypes', target, key) as Type[];
    const takesDryRun: boolean = parameters.some(
      (type) => type !== undefined && declaredFields(type).some(({ name }) => name === 'dryRun'),
    );
    RouteConfig({ verdict: true, takesDryRun } satisfies VerdictRouteConfig)(target, key, descriptor);
  };
  return applyDecorators(
    mark,
    HttpCode(status),
    ApiOperation({ summary }),
    ApiResponse({ status, type: reply, description: summary }),
  );
}
