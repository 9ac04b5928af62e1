import { Post } from '@nestjs/common';
import { Authenticated } from '../../identity/auth/auth.guard.js';
import { ApiController, Operation } from '../../platform/http/api-controller.js';
import { IdParam, JsonBody } from '../../platform/http/parameters.js';
import type { Scope } from '../../resources/resources.service.js';
import { CurrentScope, NAMESPACED } from '../../resources/scope.decorator.js';
import { ApplyThresholdService } from './apply.service.js';
import {
  AppliedThresholdDto,
  ApplyThresholdDto,
  CheckedThresholdDto,
  CheckThresholdDto,
  CurveDto,
  FitThresholdDto,
  SetThresholdDto,
  TargetDto,
  ThresholdDto,
  WrittenRulesDto,
} from './threshold.dto.js';
import { ThresholdsService } from './thresholds.service.js';

@ApiController(`${NAMESPACED}/experiments/:id`, 'Thresholds')
@Authenticated()
export class ThresholdsController {
  constructor(
    private readonly thresholds: ThresholdsService,
    private readonly applying: ApplyThresholdService,
  ) {}

  @Post('curve')
  @Operation("A condition's precision and recall at each threshold", CurveDto)
  curve(@CurrentScope() scope: Scope, @IdParam('id') id: number, @JsonBody() body: TargetDto): Promise<CurveDto> {
    return this.thresholds.curve(scope, id, body);
  }

  @Post('check-threshold')
  @Operation('The precision and recall of a threshold that you already use, with intervals', CheckedThresholdDto)
  check(
    @CurrentScope() scope: Scope,
    @IdParam('id') id: number,
    @JsonBody() body: CheckThresholdDto,
  ): Promise<CheckedThresholdDto> {
    return this.thresholds.check(scope, id, body);
  }

  @Post('threshold')
  @Operation('Fit a threshold that keeps a promise. It changes nothing', ThresholdDto)
  fit(
    @CurrentScope() scope: Scope,
    @IdParam('id') id: number,
    @JsonBody() body: FitThresholdDto,
  ): Promise<ThresholdDto> {
    return this.thresholds.fit(scope, id, body);
  }

  @Post('apply-threshold')
  @Operation('Fit a threshold, and write it into a binding', AppliedThresholdDto)
  apply(
    @CurrentScope() scope: Scope,
    @IdParam('id') id: number,
    @JsonBody() body: ApplyThresholdDto,
  ): Promise<AppliedThresholdDto> {
    return this.applying.apply(scope, id, body);
  }

  @Post('set-threshold')
  @Operation('Write a threshold that you chose into a binding. It promises nothing', WrittenRulesDto)
  set(
    @CurrentScope() scope: Scope,
    @IdParam('id') id: number,
    @JsonBody() body: SetThresholdDto,
  ): Promise<WrittenRulesDto> {
    return this.applying.set(scope, id, body);
  }
}
