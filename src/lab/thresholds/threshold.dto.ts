import { ApiProperty, IntersectionType, OmitType } from '@nestjs/swagger';
import { CheckedLater, Decimal, Text } from '../../platform/validation/fields.js';
import { MAX_NAME_LENGTH } from '../../resources/resource.dto.js';
import { Count, NumberOrNull } from '../properties.js';
import { IntervalDto } from '../reports/report.dto.js';
import type { LeftOut } from '../statistics/evidence.js';
import { CONFIDENCE_RANGE, DEFAULT_CONFIDENCE, TARGET_RANGE, type ThresholdPromise } from '../statistics/promise.js';
import type { CurvePoint, FitResult, Performance, Side, ThresholdCheck } from '../statistics/threshold.js';

const SIDE: object = {
  enum: ['from', 'below'],
  description: 'Whether it matches from the threshold upwards, or below it',
};

export class TargetDto {
  @CheckedLater(
    { type: 'array', items: { oneOf: [{ type: 'string' }, { type: 'boolean' }, { type: 'number' }] } },
    {
      optional: true,
      description: 'What the condition should match: yes (the default) or no, some options, or the levels at one end',
    },
  )
  answers?: unknown;
}

export class FitThresholdDto extends TargetDto {
  @Decimal({ ...TARGET_RANGE, optional: true, description: 'The least share of matches that must be right' })
  precision?: number;
  @Decimal({ ...TARGET_RANGE, optional: true, description: 'Or the least share of wanted rows that must match' })
  recall?: number;
  @Decimal({ ...CONFIDENCE_RANGE, optional: true }) confidence: number = DEFAULT_CONFIDENCE;
}

export class ApplyThresholdDto extends FitThresholdDto {
  @Text({ max: MAX_NAME_LENGTH }) binding!: string;
  @Text({ max: 255, optional: true, description: 'Needed only if several steps ask the decision' }) step?: string;
  @Decimal({
    min: 0,
    max: 255,
    optional: true,
    description: 'The threshold that you were shown. If the rows now give another, nothing is written',
  })
  threshold?: number;
}

export class CheckThresholdDto extends TargetDto {
  @Decimal({ min: 0, max: 255, description: 'A probability, or a score' }) threshold!: number;
}

export class SetThresholdDto extends CheckThresholdDto {
  @Text({ max: MAX_NAME_LENGTH }) binding!: string;
  @Text({ max: 255, optional: true, description: 'Needed only if several steps ask the decision' }) step?: string;
}

class CurvePointDto implements CurvePoint {
  @ApiProperty() threshold!: number;
  @Count() matched!: number;
  @Count('Wanted rows that do not match') skipped!: number;
  @ApiProperty() precision!: number;
  @NumberOrNull() recall!: number | null;
}

export class CurveDto {
  @ApiProperty({ type: [String] }) answers!: readonly string[];
  @ApiProperty(SIDE) side!: Side;
  @Count() rows!: number;
  @Count('The rows that should match') wanted!: number;
  @ApiProperty({ type: [CurvePointDto], description: 'At most 200, the strictest first' })
  points!: readonly CurvePointDto[];
}

export class PromiseDto implements ThresholdPromise {
  @ApiProperty({ enum: ['precision', 'recall'] }) metric!: ThresholdPromise['metric'];
  @ApiProperty() target!: number;
  @ApiProperty() confidence!: number;
}

export class PerformanceDto implements Performance {
  @Count() rows!: number;
  @Count('The rows that should match') wanted!: number;
  @Count() matched!: number;
  @Count('The good messages that would be skipped') skipped!: number;
  @Count() wronglyMatched!: number;
  @NumberOrNull() precision!: number | null;
  @NumberOrNull() recall!: number | null;
  @ApiProperty({ description: 'The confidence bound of the promised metric, from these rows alone' })
  lowerBound!: number;
}

class ConditionDto {
  @ApiProperty({ type: [Boolean], required: false }) values?: readonly boolean[];
  @ApiProperty({ required: false }) threshold?: number;
  @ApiProperty({ type: Object, additionalProperties: { type: 'number' }, required: false }) thresholds?: object;
  @ApiProperty({ required: false }) min?: number;
  @ApiProperty({ required: false }) max?: number;
}

class LeftOutDto implements LeftOut {
  @Count('Evaluations that were chosen by their answer') chosen!: number;
  @Count('Rows that repeat an earlier one') repeats!: number;
}

export class CheckedThresholdDto extends OmitType(PerformanceDto, ['lowerBound']) implements ThresholdCheck {
  @ApiProperty({ type: [String] }) answers!: readonly string[];
  @ApiProperty(SIDE) side!: Side;
  @ApiProperty() threshold!: number;
  @ApiProperty({ type: IntervalDto, nullable: true, description: 'Exact, at 95%' })
  precisionInterval!: IntervalDto | null;
  @ApiProperty({ type: IntervalDto, nullable: true }) recallInterval!: IntervalDto | null;
  @ApiProperty({ description: 'Answered rows that back no promise' }) leftOut!: LeftOutDto;
}

export class ThresholdDto implements FitResult {
  @ApiProperty({ type: [String] }) answers!: readonly string[];
  @ApiProperty(SIDE) side!: Side;
  @ApiProperty() promise!: PromiseDto;
  @ApiProperty({ enum: ['fitted', 'too_few_labels', 'out_of_reach'] }) status!: FitResult['status'];
  @NumberOrNull('Null when the labels cannot support the promise') threshold!: number | null;
  @ApiProperty({ type: ConditionDto, nullable: true, description: "As a rule's `when`" })
  condition!: ConditionDto | null;
  @ApiProperty({ type: PerformanceDto, nullable: true, description: 'On the rows that chose it' })
  fitted!: PerformanceDto | null;
  @ApiProperty({ type: PerformanceDto, nullable: true, description: 'On the rest' }) heldOut!: PerformanceDto | null;
  @NumberOrNull('About how many more labelled rows the promise needs') moreLabels!: number | null;
  @ApiProperty({ description: 'Answered rows that back no promise' }) leftOut!: LeftOutDto;
  @ApiProperty() message!: string;
}

export class WrittenRulesDto {
  @ApiProperty() binding!: string;
  @ApiProperty() step!: string;
  @ApiProperty({ type: Object, additionalProperties: true, description: "The step's rules now" }) rules!: object;
}

export class AppliedThresholdDto extends IntersectionType(ThresholdDto, WrittenRulesDto) {}
