import { Get, Param } from '@nestjs/common';
import { Authenticated } from '../../identity/auth/auth.guard.js';
import { ApiController, Operation } from '../../platform/http/api-controller.js';
import { QueryOf } from '../../platform/http/parameters.js';
import { type Page, PageDto, PageQuery } from '../../platform/validation/paging.js';
import type { Scope } from '../../resources/resources.service.js';
import { CurrentScope, NAMESPACED } from '../../resources/scope.decorator.js';
import { DriftDto } from './drift.dto.js';
import { DriftService } from './drift.service.js';

@ApiController(NAMESPACED, 'Replay, shadow and drift')
@Authenticated()
export class DriftController {
  constructor(private readonly drift: DriftService) {}

  @Get('bindings/:name/drift')
  @Operation('Whether its model has changed, or its answers have shifted', DriftDto)
  bindingDrift(@CurrentScope() scope: Scope, @Param('name') name: string): Promise<DriftDto> {
    return this.drift.get(scope, name);
  }

  @Get('drift')
  @Operation('The drift of each binding that asks a decision', PageDto(DriftDto))
  allDrift(@CurrentScope() scope: Scope, @QueryOf() query: PageQuery): Promise<Page<DriftDto>> {
    return this.drift.list(scope, query);
  }
}
