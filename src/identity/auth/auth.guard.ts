import { applyDecorators, type CanActivate, type ExecutionContext, Injectable, UseGuards } from '@nestjs/common';
import { ApiBearerAuth } from '@nestjs/swagger';
import type { FastifyRequest } from 'fastify';
import { forbidden } from '../../platform/errors/api-error.js';
import { requestParameter } from '../../platform/http/parameters.js';
import type { User } from '../teams/user.entity.js';
import { AuthenticationService } from './authentication.service.js';

interface AuthenticatedRequest extends FastifyRequest {
  verdictUser?: User;
}

@Injectable()
class AuthGuard implements CanActivate {
  constructor(private readonly authentication: AuthenticationService) {}

  async canActivate(context: ExecutionContext): Promise<boolean> {
    const request: AuthenticatedRequest = context.getArgByIndex(0);
    request.verdictUser = await this.authentication.authenticate(request.raw.headers);
    return true;
  }
}

@Injectable()
class AdminGuard implements CanActivate {
  canActivate(context: ExecutionContext): boolean {
    return requireAdmin(userOf(context.getArgByIndex(0)));
  }
}

export function requireAdmin({ role }: User): true {
  if (role === 'admin') return true;
  throw forbidden('Permission denied. Admin access required.', 'role_too_low');
}

export function Authenticated(): ClassDecorator & MethodDecorator {
  return applyDecorators(UseGuards(AuthGuard), ApiBearerAuth());
}

export function AdminOnly(): ClassDecorator & MethodDecorator {
  return applyDecorators(UseGuards(AuthGuard, AdminGuard), ApiBearerAuth());
}

export function CurrentUser(): ParameterDecorator {
  return requestParameter(userOf);
}

/** The caller, on a route behind the guard. */
export function userOf(request: AuthenticatedRequest): User {
  return request.verdictUser!;
}
