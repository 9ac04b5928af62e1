import { Get, Param } from '@nestjs/common';
import { ApiProperty } from '@nestjs/swagger';
import { AdminOnly, Authenticated } from '../../identity/auth/auth.guard.js';
import { ApiController, Operation } from '../../platform/http/api-controller.js';
import { IdParam } from '../../platform/http/parameters.js';
import { UseDto } from '../../resources/resource.dto.js';
import type { Scope } from '../../resources/resources.service.js';
import { CurrentScope, NAMESPACED } from '../../resources/scope.decorator.js';
import { ModelUses } from './model-uses.js';

class ModelUsesDto {
  @ApiProperty({ type: [UseDto] }) usedBy!: UseDto[];
}

@ApiController('', 'Decisions')
export class ModelUsesController {
  constructor(private readonly uses: ModelUses) {}

  @Get(`${NAMESPACED}/models/:name/used-by`)
  @Authenticated()
  @Operation('What stops in this namespace without the model', ModelUsesDto)
  async inNamespace(@CurrentScope() scope: Scope, @Param('name') name: string): Promise<ModelUsesDto> {
    return { usedBy: await this.uses.inNamespace(scope, name) };
  }

  @Get('api/admin/public-models/:id/used-by')
  @AdminOnly()
  @Operation('The first 100 decisions and Apps, of any namespace, that stop without this public model', ModelUsesDto)
  async ofPublic(@IdParam('id') id: number): Promise<ModelUsesDto> {
    return { usedBy: await this.uses.ofPublic(id) };
  }
}
