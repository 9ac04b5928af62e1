import { Get, Param } from '@nestjs/common';
import { Authenticated } from '../../identity/auth/auth.guard.js';
import { ApiController, Operation } from '../../platform/http/api-controller.js';
import { QueryOf } from '../../platform/http/parameters.js';
import { type CursorPage, CursorPageDto } from '../../platform/validation/cursor.js';
import type { Scope } from '../../resources/resources.service.js';
import { CurrentScope, NAMESPACED } from '../../resources/scope.decorator.js';
import { CallDto, CallListQuery } from './call.dto.js';
import { CallsService } from './calls.service.js';

@ApiController(`${NAMESPACED}/calls`, 'Apps')
@Authenticated()
export class CallsController {
  constructor(private readonly calls: CallsService) {}

  @Get()
  @Operation("List the calls of a namespace's Apps, newest first", CursorPageDto(CallDto))
  list(@CurrentScope() scope: Scope, @QueryOf() query: CallListQuery): Promise<CursorPage<CallDto>> {
    return this.calls.list(scope, query);
  }

  @Get(':requestId')
  @Operation('Read one call, with its state if that was kept', CallDto)
  get(@CurrentScope() scope: Scope, @Param('requestId') requestId: string): Promise<CallDto> {
    return this.calls.get(scope, requestId);
  }
}
