import { type CanActivate, type ExecutionContext, Get, Header, Injectable, UseGuards } from '@nestjs/common';
import { ApiBearerAuth, ApiOkResponse } from '@nestjs/swagger';
import type { FastifyRequest } from 'fastify';
import { Registry } from 'prom-client';
import { requireAdmin } from '../../identity/auth/auth.guard.js';
import { AuthenticationService } from '../../identity/auth/authentication.service.js';
import { bearerToken, hashOpaqueToken } from '../../identity/auth/opaque-token.js';
import { ApiController, Operation } from '../../platform/http/api-controller.js';
import { Metrics } from '../../platform/metrics/metrics.js';
import { Settings } from '../../platform/settings/settings.js';
import { Backlog } from './backlog.js';

/** The scrape token opens nothing else, and works while the database is down. An admin's token will do too. */
@Injectable()
class ScrapeGuard implements CanActivate {
  constructor(
    private readonly authentication: AuthenticationService,
    private readonly settings: Settings,
  ) {}

  async canActivate(context: ExecutionContext): Promise<boolean> {
    const { headers } = context.getArgByIndex<FastifyRequest>(0).raw;
    const given: string | undefined = bearerToken(headers.authorization);
    const wanted: string | undefined = this.settings.VERDICT_METRICS_TOKEN;
    // Hashed, so that the time of the comparison tells nothing of the token.
    if (given && wanted && hashOpaqueToken(given) === hashOpaqueToken(wanted)) return true;
    return requireAdmin(await this.authentication.authenticate(headers));
  }
}

@ApiController('metrics', 'Health')
@UseGuards(ScrapeGuard)
@ApiBearerAuth()
export class MetricsController {
  constructor(
    private readonly metrics: Metrics,
    private readonly backlog: Backlog,
  ) {}

  @Get()
  @ApiOkResponse({ content: { 'text/plain': { schema: { type: 'string' } } } })
  @Operation("This process's metrics for Prometheus, with VERDICT_METRICS_TOKEN or as an admin", undefined, 200)
  @Header('content-type', Registry.PROMETHEUS_CONTENT_TYPE)
  async scrape(): Promise<string> {
    await this.backlog.measure();
    return this.metrics.scrape();
  }
}
