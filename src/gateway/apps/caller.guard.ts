import { applyDecorators, type CanActivate, type ExecutionContext, Injectable, UseGuards } from '@nestjs/common';
import { ApiBearerAuth } from '@nestjs/swagger';
import type { FastifyRequest } from 'fastify';
import { requestParameter } from '../../platform/http/parameters.js';
import { type Caller, CallersService } from './callers.service.js';

interface CallerRequest extends FastifyRequest {
  verdictCaller?: Caller;
}

@Injectable()
class CallerGuard implements CanActivate {
  constructor(private readonly callers: CallersService) {}

  async canActivate(context: ExecutionContext): Promise<boolean> {
    const request: CallerRequest = context.getArgByIndex(0);
    request.verdictCaller = await this.callers.identify(request.raw.headers);
    return true;
  }
}

/** An App's token and an execute-only key open these routes, and no others. Any other key or login opens them too. */
export function OpenToApps(): ClassDecorator & MethodDecorator {
  return applyDecorators(UseGuards(CallerGuard), ApiBearerAuth());
}

export function CurrentCaller(): ParameterDecorator {
  return requestParameter(callerOf);
}

export function callerOf(request: CallerRequest): Caller {
  return request.verdictCaller!;
}
