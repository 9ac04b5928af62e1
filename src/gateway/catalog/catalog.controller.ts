import { Get } from '@nestjs/common';
import { Authenticated, CurrentUser } from '../../identity/auth/auth.guard.js';
import type { User } from '../../identity/teams/user.entity.js';
import { ApiController, Operation } from '../../platform/http/api-controller.js';
import { CatalogDto, toCatalogDto } from './catalog.dto.js';
import { CatalogService } from './catalog.service.js';

@ApiController('api/models/decisions', 'Gateway')
@Authenticated()
export class CatalogController {
  constructor(private readonly catalog: CatalogService) {}

  @Get()
  @Operation('The decision models that you may execute', CatalogDto)
  async list(@CurrentUser() user: User): Promise<CatalogDto> {
    return toCatalogDto(await this.catalog.list(user));
  }
}
