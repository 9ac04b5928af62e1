import { applyDecorators, type CanActivate, type ExecutionContext, Injectable, UseGuards } from '@nestjs/common';
import { ApiBearerAuth } from '@nestjs/swagger';
import type { FastifyRequest } from 'fastify';
import { bearerToken } from '../../identity/auth/opaque-token.js';
import { unauthenticated } from '../../platform/errors/api-error.js';
import { requestParameter } from '../../platform/http/parameters.js';
import { ResourceStore } from '../../resources/resource-store.js';
import { type Agent, AGENTS } from './agent.js';

interface AgentRequest extends FastifyRequest {
  verdictAgent?: Agent;
}

/** An agent's token opens only the routes behind this guard, and a user's token opens none of them. */
@Injectable()
class AgentGuard implements CanActivate {
  constructor(private readonly store: ResourceStore) {}

  async canActivate(context: ExecutionContext): Promise<boolean> {
    const request: AgentRequest = context.getArgByIndex(0);
    const token: string | undefined = bearerToken(request.raw.headers.authorization);
    if (token === undefined) throw unauthenticated('Not authenticated');
    request.verdictAgent = await this.store.findByToken(AGENTS, token);
    if (request.verdictAgent === undefined) throw unauthenticated("This route takes an agent's token");
    return true;
  }
}

export function AgentsOnly(): ClassDecorator & MethodDecorator {
  return applyDecorators(UseGuards(AgentGuard), ApiBearerAuth());
}

export function CurrentAgent(): ParameterDecorator {
  return requestParameter((request: AgentRequest) => request.verdictAgent);
}
