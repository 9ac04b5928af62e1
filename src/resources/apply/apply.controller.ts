import { Post } from '@nestjs/common';
import { ApiBody } from '@nestjs/swagger';
import { Authenticated, CurrentUser } from '../../identity/auth/auth.guard.js';
import type { User } from '../../identity/teams/user.entity.js';
import { ApiController, Operation } from '../../platform/http/api-controller.js';
import { QueryOf, requestParameter } from '../../platform/http/parameters.js';
import { readJsonBody } from '../../platform/http/request-body.js';
import { JsonText } from '../../platform/json/json-text.js';
import { parseDto } from '../../platform/validation/parse-dto.js';
import { ApplyDto, ApplyQuery, ApplyResultDto, MAX_APPLY_BYTES } from './apply.dto.js';
import { ApplyService } from './apply.service.js';
import { parseManifests } from './manifests.js';

function ApplyBody(): ParameterDecorator {
  return requestParameter(({ raw }) => readJsonBody(raw, MAX_APPLY_BYTES), ApiBody({ type: ApplyDto }));
}

@ApiController('api/v1/apply', 'Resources')
@Authenticated()
export class ApplyController {
  constructor(private readonly applies: ApplyService) {}

  @Post()
  @Operation('Create or replace resources of any kind: all of them, or none', ApplyResultDto)
  apply(
    @CurrentUser() user: User,
    @ApplyBody() body: JsonText,
    @QueryOf() { dryRun, force }: ApplyQuery,
  ): Promise<ApplyResultDto> {
    const { public: arePublic, makeSecrets } = parseDto(ApplyDto, body.value);
    return this.applies.apply(user, parseManifests(body.member('items')!, arePublic), { dryRun, force, makeSecrets });
  }
}
