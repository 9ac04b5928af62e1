import { Param, Post } from '@nestjs/common';
import { Authenticated } from '../../identity/auth/auth.guard.js';
import { ApiController, Operation } from '../../platform/http/api-controller.js';
import { OptionalJsonBody } from '../../platform/http/parameters.js';
import { resourceView } from '../../resources/resource-view.js';
import type { EnvelopeDto } from '../../resources/resource.dto.js';
import { ResourcesService, type Scope } from '../../resources/resources.service.js';
import { CurrentScope, NAMESPACED } from '../../resources/scope.decorator.js';
import { APP_SCHEMAS, RenewalDto } from './app.dto.js';
import { AppKind } from './app.kind.js';

@ApiController(`${NAMESPACED}/apps`, 'Apps')
@Authenticated()
export class AppTokensController {
  constructor(
    private readonly resources: ResourcesService,
    private readonly kind: AppKind,
  ) {}

  @Post(':name/renew-secrets')
  @Operation("Replace an App's token, and show the new one once", APP_SCHEMAS.resource)
  async renew(
    @CurrentScope() scope: Scope,
    @Param('name') name: string,
    @OptionalJsonBody() { graceSeconds }: RenewalDto,
  ): Promise<EnvelopeDto> {
    return resourceView(this.kind, await this.resources.renewSecrets(this.kind, scope, name, graceSeconds));
  }
}
