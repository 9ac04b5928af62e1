import { ApiProperty } from '@nestjs/swagger';
import { Count, TextOrNull } from '../properties.js';
import type { BucketShift, MatchShift, Shift } from '../statistics/shift.js';
import { PromiseDto } from '../thresholds/threshold.dto.js';

const DRIFT_KINDS = ['model_changed', 'question_changed', 'answers_shifted', 'promise_withdrawn'] as const;
type DriftKind = (typeof DRIFT_KINDS)[number];

export class DriftFlagDto {
  @ApiProperty({ enum: DRIFT_KINDS }) kind!: DriftKind;
  @ApiProperty() message!: string;
}

export class FitDto {
  @Count() experimentId!: number;
  @ApiProperty({ description: 'Whether that experiment has been deleted since' }) experimentDeleted!: boolean;
  @Count() version!: number;
  @ApiProperty() model!: string;
  @ApiProperty({ type: [String] }) answeredBy!: readonly string[];
  @ApiProperty() threshold!: number;
  @ApiProperty() promise!: PromiseDto;
  @ApiProperty({ description: 'Whether the promise rested on repeats or on chosen rows, so that it does not hold' })
  withdrawn!: boolean;
  @ApiProperty() appliedBy!: string;
  @ApiProperty({ format: 'date-time' }) appliedAt!: string;
}

class BucketDto implements BucketShift {
  @ApiProperty({ description: 'A band of the probability of yes, an option or a level' }) bucket!: string;
  @Count() before!: number;
  @Count() now!: number;
}

class ShiftDto implements Shift {
  @ApiProperty() hasShifted!: boolean;
  @ApiProperty({ description: 'The share of answers that would have to change bucket to undo it' }) distance!: number;
  @ApiProperty() pValue!: number;
  @ApiProperty({ type: [BucketDto] }) buckets!: BucketDto[];
}

class MatchShiftDto implements MatchShift {
  @ApiProperty() hasShifted!: boolean;
  @ApiProperty() before!: number;
  @ApiProperty() now!: number;
  @ApiProperty() pValue!: number;
}

export class StepDriftDto {
  @ApiProperty() step!: string;
  @ApiProperty() decision!: string;
  @ApiProperty({ type: FitDto, nullable: true, description: 'Null unless a fitted threshold is still in its rules' })
  fit!: FitDto | null;
  @TextOrNull('The version of the model that answered last') answeredBy!: string | null;
  @ApiProperty({
    type: ShiftDto,
    nullable: true,
    description: 'Against the fit, or else earlier traffic. Null with too few answers',
  })
  shift!: ShiftDto | null;
  @ApiProperty({
    type: MatchShiftDto,
    nullable: true,
    description:
      'The share of answers that meet its condition. Of several conditions, the one that has moved most surely',
  })
  matches!: MatchShiftDto | null;
  @ApiProperty({ type: [DriftFlagDto] }) flags!: DriftFlagDto[];
}

export class DriftDto {
  @ApiProperty() binding!: string;
  @ApiProperty() drifted!: boolean;
  @ApiProperty({ type: [StepDriftDto] }) steps!: StepDriftDto[];
}
