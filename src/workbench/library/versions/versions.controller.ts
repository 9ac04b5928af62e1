import { Get, Param, Post } from '@nestjs/common';
import { Authenticated } from '../../../identity/auth/auth.guard.js';
import { savingResource } from '../../../platform/errors/invalid-input.js';
import { ApiController, Operation } from '../../../platform/http/api-controller.js';
import { IdParam, OptionalJsonBody, QueryOf } from '../../../platform/http/parameters.js';
import { type Page, PageDto, PageQuery } from '../../../platform/validation/paging.js';
import { versionText } from '../../../resources/envelope.js';
import { resourceView } from '../../../resources/resource-view.js';
import type { EnvelopeDto } from '../../../resources/resource.dto.js';
import type { Scope } from '../../../resources/resources.service.js';
import { CurrentScope, NAMESPACED } from '../../../resources/scope.decorator.js';
import { DECISION_SCHEMAS } from '../decision.dto.js';
import { DecisionKind } from '../decision.kind.js';
import { DiffDto, DiffQuery, RestoreDto, toVersionDto, VersionDto } from './version.dto.js';
import { VersionsService } from './versions.service.js';

@ApiController(`${NAMESPACED}/decisions/:name`, 'Decisions')
@Authenticated()
export class VersionsController {
  constructor(
    private readonly versions: VersionsService,
    private readonly decisions: DecisionKind,
  ) {}

  @Get('versions')
  @Operation("A decision's versions, newest first", PageDto(VersionDto))
  async list(
    @CurrentScope() scope: Scope,
    @Param('name') name: string,
    @QueryOf() query: PageQuery,
  ): Promise<Page<VersionDto>> {
    const { total, items } = await this.versions.list(scope, name, query);
    return { total, items: items.map(toVersionDto) };
  }

  @Get('versions/:version')
  @Operation('One version', VersionDto)
  async get(
    @CurrentScope() scope: Scope,
    @Param('name') name: string,
    @IdParam('version') version: number,
  ): Promise<VersionDto> {
    return toVersionDto(await this.versions.get(scope, name, version));
  }

  @Get('diff')
  @Operation('What changed between two versions', DiffDto)
  diff(@CurrentScope() scope: Scope, @Param('name') name: string, @QueryOf() query: DiffQuery): Promise<DiffDto> {
    return this.versions.diff(scope, name, query);
  }

  @Post('versions/:version/restore')
  @Operation("Save an old version's question and model as the next version", DECISION_SCHEMAS.resource)
  async restore(
    @CurrentScope() scope: Scope,
    @Param('name') name: string,
    @IdParam('version') version: number,
    @OptionalJsonBody() body: RestoreDto,
  ): Promise<EnvelopeDto> {
    const resourceVersion: string | undefined = versionText(body.resourceVersion);
    return resourceView(
      this.decisions,
      await savingResource(this.decisions.name, () => this.versions.restore(scope, name, version, resourceVersion)),
    );
  }
}
