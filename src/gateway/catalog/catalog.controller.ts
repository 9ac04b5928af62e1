import { Get } from '@nestjs/common';
import { ApiController, Operation } from '../../platform/http/api-controller.js';
import { CurrentCaller, OpenToApps } from '../apps/caller.guard.js';
import type { Caller } from '../apps/callers.service.js';
import { CallableModels } from './callable-models.js';
import { CatalogDto, toCatalogDto } from './catalog.dto.js';

@ApiController('api/models/decisions', 'Gateway')
@OpenToApps()
export class CatalogController {
  constructor(private readonly models: CallableModels) {}

  @Get()
  @Operation('The decision models that you may execute', CatalogDto)
  async list(@CurrentCaller() caller: Caller): Promise<CatalogDto> {
    return toCatalogDto(await this.models.defaultFirst(caller));
  }
}
