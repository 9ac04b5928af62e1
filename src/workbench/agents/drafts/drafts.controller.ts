import { Delete, Get, HttpStatus, Post } from '@nestjs/common';
import { Authenticated } from '../../../identity/auth/auth.guard.js';
import { ApiController, Operation } from '../../../platform/http/api-controller.js';
import { IdParam, OptionalJsonBody, QueryOf } from '../../../platform/http/parameters.js';
import { type CursorPage, CursorPageDto, CursorQuery } from '../../../platform/validation/cursor.js';
import { resourceView } from '../../../resources/resource-view.js';
import type { EnvelopeDto } from '../../../resources/resource.dto.js';
import type { Scope } from '../../../resources/resources.service.js';
import { CurrentScope, NAMESPACED } from '../../../resources/scope.decorator.js';
import { AdoptionDto, DECISION_SCHEMAS } from '../../library/decision.dto.js';
import { DecisionKind } from '../../library/decision.kind.js';
import { DraftDto, toDraftDto } from './draft.dto.js';
import { DraftsService } from './drafts.service.js';

@ApiController(`${NAMESPACED}/drafts`, 'Decisions')
@Authenticated()
export class DraftsController {
  constructor(
    private readonly drafts: DraftsService,
    private readonly decisions: DecisionKind,
  ) {}

  @Get()
  @Operation('Decisions that agents have drafted, newest first', CursorPageDto(DraftDto))
  async list(@CurrentScope() scope: Scope, @QueryOf() query: CursorQuery): Promise<CursorPage<DraftDto>> {
    const { items, nextCursor } = await this.drafts.list(scope, query);
    return { items: items.map(toDraftDto), nextCursor };
  }

  @Post(':id/approve')
  @Operation('Save a draft as a decision', DECISION_SCHEMAS.resource, HttpStatus.CREATED)
  async approve(
    @CurrentScope() scope: Scope,
    @IdParam('id') id: number,
    @OptionalJsonBody() choices: AdoptionDto,
  ): Promise<EnvelopeDto> {
    return resourceView(this.decisions, await this.drafts.approve(scope, id, choices));
  }

  @Delete(':id')
  @Operation('Reject a draft')
  reject(@CurrentScope() scope: Scope, @IdParam('id') id: number): Promise<void> {
    return this.drafts.reject(scope, id);
  }
}
