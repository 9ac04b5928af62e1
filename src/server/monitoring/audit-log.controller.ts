import { Get, type Type } from '@nestjs/common';
import { AdminOnly, Authenticated } from '../../identity/auth/auth.guard.js';
import { NamespacesService } from '../../identity/teams/namespaces.service.js';
import { ApiController, Operation } from '../../platform/http/api-controller.js';
import { QueryOf } from '../../platform/http/parameters.js';
import { type CursorPage, CursorPageDto } from '../../platform/validation/cursor.js';
import type { Scope } from '../../resources/resources.service.js';
import { CurrentScope, NAMESPACED } from '../../resources/scope.decorator.js';
import { AuditLogService } from './audit-log.service.js';
import { AuditEntryDto, AuditQuery } from './audit.dto.js';

const AUDIT_PAGE: Type<CursorPage<AuditEntryDto>> = CursorPageDto(AuditEntryDto);

@ApiController('', 'Audit')
export class AuditLogController {
  constructor(
    private readonly log: AuditLogService,
    private readonly namespaces: NamespacesService,
  ) {}

  @Get(`${NAMESPACED}/audit`)
  @Authenticated()
  @Operation('Who changed what in a namespace, newest first. For its Owners', AUDIT_PAGE)
  async ofNamespace(
    @CurrentScope() { user, namespace }: Scope,
    @QueryOf() query: AuditQuery,
  ): Promise<CursorPage<AuditEntryDto>> {
    return this.log.list(query, (await this.namespaces.require(user, namespace, 'administer')).id);
  }

  @Get('api/admin/audit')
  @AdminOnly()
  @Operation('Who changed what anywhere, newest first', AUDIT_PAGE)
  ofAll(@QueryOf() query: AuditQuery): Promise<CursorPage<AuditEntryDto>> {
    return this.log.list(query);
  }
}
