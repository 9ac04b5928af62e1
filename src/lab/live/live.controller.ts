import { Delete, Get, Param, Post, Put } from '@nestjs/common';
import { Authenticated } from '../../identity/auth/auth.guard.js';
import { ApiController, Operation } from '../../platform/http/api-controller.js';
import { JsonBody, JsonTextBody, QueryOf } from '../../platform/http/parameters.js';
import { JsonText } from '../../platform/json/json-text.js';
import { type CursorPage, CursorPageDto, CursorQuery } from '../../platform/validation/cursor.js';
import type { Scope } from '../../resources/resources.service.js';
import { CurrentScope, NAMESPACED } from '../../resources/scope.decorator.js';
import {
  AdoptShadowDto,
  ReplayDto,
  RuleEditDto,
  ShadowCandidateDto,
  ShadowDifferenceDto,
  ShadowDto,
} from './live.dto.js';
import { ReplayService } from './replay.service.js';
import { ShadowsService } from './shadows.service.js';

@ApiController(NAMESPACED, 'Replay, shadow and drift')
@Authenticated()
export class LiveController {
  constructor(
    private readonly replays: ReplayService,
    private readonly shadows: ShadowsService,
  ) {}

  @Post('bindings/:name/replay')
  @Operation('On which recent events other rules would differ from the saved ones. It calls no model', ReplayDto)
  replay(@CurrentScope() scope: Scope, @Param('name') name: string, @JsonBody() body: RuleEditDto): Promise<ReplayDto> {
    return this.replays.replay(scope, name, body);
  }

  @Put('bindings/:name/shadow')
  @Operation('Run a candidate beside the binding, in place of any earlier one. It delivers nothing', ShadowDto)
  startShadow(
    @CurrentScope() scope: Scope,
    @Param('name') name: string,
    @JsonTextBody(ShadowCandidateDto) body: JsonText,
  ): Promise<ShadowDto> {
    return this.shadows.start(scope, name, body);
  }

  @Get('bindings/:name/shadow')
  @Operation('How the candidate has differed so far', ShadowDto)
  shadow(@CurrentScope() scope: Scope, @Param('name') name: string): Promise<ShadowDto> {
    return this.shadows.get(scope, name);
  }

  @Get('bindings/:name/shadow/differences')
  @Operation('The events on which it differed, newest first', CursorPageDto(ShadowDifferenceDto))
  differences(
    @CurrentScope() scope: Scope,
    @Param('name') name: string,
    @QueryOf() query: CursorQuery,
  ): Promise<CursorPage<ShadowDifferenceDto>> {
    return this.shadows.differences(scope, name, query);
  }

  @Post('bindings/:name/shadow/adopt')
  @Operation('Save the candidate into the binding and its decision, and end the shadow')
  adoptShadow(
    @CurrentScope() scope: Scope,
    @Param('name') name: string,
    @JsonBody() body: AdoptShadowDto,
  ): Promise<void> {
    return this.shadows.adopt(scope, name, body);
  }

  @Delete('bindings/:name/shadow')
  @Operation('End the shadow, and delete its results')
  deleteShadow(@CurrentScope() scope: Scope, @Param('name') name: string): Promise<void> {
    return this.shadows.delete(scope, name);
  }
}
