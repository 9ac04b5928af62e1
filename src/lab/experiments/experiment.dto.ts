import { ApiProperty, getSchemaPath } from '@nestjs/swagger';
import { AnswerDto } from '../../gateway/decisions/execution.dto.js';
import { CursorQuery } from '../../platform/validation/cursor.js';
import { CheckedLater, Flag, Id, OneOf, Text } from '../../platform/validation/fields.js';
import { PageQuery } from '../../platform/validation/paging.js';
import { MAX_NAME_LENGTH } from '../../resources/resource.dto.js';
import { ModelReferenceDto } from '../../workbench/library/decision.dto.js';
import { DatasetRowDto, toDatasetRowDto } from '../datasets/dataset.dto.js';
import type { DatasetRowEntity } from '../datasets/dataset.js';
import { ColumnName, FileQuery, LabelMap } from '../datasets/file.dto.js';
import { Count, Dollars, TextOrNull } from '../properties.js';
import { EXPERIMENT_STATES, type ExperimentState } from './experiment.entity.js';
import { ROW_STATUSES, type RowResult, type RowStatus } from './result.js';

export const MAX_MODELS: number = 8;

export class StartExperimentsDto {
  @Text({ max: MAX_NAME_LENGTH }) dataset!: string;
  @Id({ optional: true, description: "By default the decision's current one" }) version?: number;
  @CheckedLater(
    {
      type: 'array',
      maxItems: MAX_MODELS,
      items: { oneOf: [{ type: 'string' }, { $ref: getSchemaPath(ModelReferenceDto) }] },
    },
    { optional: true, description: "One experiment is made for each. By default the version's own model" },
  )
  models?: unknown;
  @Flag({
    optional: true,
    description: 'Ask again where an answer is stored, as when an alias has moved to a new model',
  })
  fresh: boolean = false;
  @Flag({ optional: true, description: 'Ask about the rows that have no label too, to see where models disagree' })
  unlabelled: boolean = false;
}

export class RecordingQuery extends FileQuery {
  @Text({ max: MAX_NAME_LENGTH }) dataset!: string;
  @Id({ optional: true, description: 'The version whose question was asked. By default the current one' })
  version?: number;
  @Text({
    max: 128,
    optional: true,
    description: 'The model that answered, as its provider names it. Only then can a fit be applied',
  })
  model?: string;
  @ColumnName('The probability of yes, or of the chosen option. By default `probability`') probabilityColumn?: string;
  @ColumnName('The chosen option or the score. By default `answer` or `score`') answerColumn?: string;
  @LabelMap() labelMap?: string;
}

export class ExperimentListQuery extends CursorQuery {
  @Text({ max: MAX_NAME_LENGTH, optional: true }) dataset?: string;
}

export class ResultListQuery extends PageQuery {
  @OneOf(ROW_STATUSES, { optional: true }) status?: RowStatus;
}

export class EstimateDto {
  @ApiProperty() model!: string;
  @Count('Those that it would cover') rows!: number;
  @Count('The rest are examples, repeats, or answered already') calls!: number;
  @Dollars('What those calls should cost') cost!: number | null;
}

export class EstimatesDto {
  @ApiProperty({ type: [EstimateDto] }) items!: EstimateDto[];
}

class ProgressDto {
  @Count() rows!: number;
  @Count() pending!: number;
  @Count() answered!: number;
  @Count() refused!: number;
  @Count() unavailable!: number;
  @Count('Left out, because the question holds them as examples') examples!: number;
  @Count('Rows whose answer was not paid for again') reused!: number;
}

export class ExperimentDto {
  @Count() id!: number;
  @ApiProperty() dataset!: string;
  @ApiProperty() decision!: string;
  @Count() version!: number;
  @ApiProperty() model!: string;
  @ApiProperty({ description: 'Whether its answers were recorded elsewhere' }) imported!: boolean;
  @ApiProperty({ enum: EXPERIMENT_STATES }) state!: ExperimentState;
  @ApiProperty({ description: 'Whether it stopped because every row failed, or at a fault of the server' })
  failed!: boolean;
  @TextOrNull('Why it stopped') message!: string | null;
  @TextOrNull('The same as a code, such as `insufficient_balance`, where the model was the cause') reason!:
    string | null;
  @ApiProperty() progress!: ProgressDto;
  @Dollars('What it has paid so far') cost!: number | null;
  @ApiProperty() startedBy!: string;
  @ApiProperty() createdAt!: Date;
  @ApiProperty({ type: Date, nullable: true }) endedAt!: Date | null;
}

export class ExperimentsDto {
  @ApiProperty({ type: [ExperimentDto] }) items!: ExperimentDto[];
}

export class RowResultDto extends DatasetRowDto {
  @ApiProperty({ enum: ROW_STATUSES }) status!: RowStatus;
  @ApiProperty({ type: AnswerDto, required: false }) answer?: object;
  @ApiProperty({ required: false, description: 'Why it was unavailable' }) message?: string;
  @ApiProperty({ required: false, description: 'The same as a code' }) reason?: string;
}

export function toRowResultDto(row: DatasetRowEntity, { status, result }: RowResult): RowResultDto {
  return {
    ...toDatasetRowDto(row),
    status,
    ...(result?.type === 'unavailable'
      ? { message: result.message, reason: result.reason }
      : { answer: result ?? undefined }),
  };
}
