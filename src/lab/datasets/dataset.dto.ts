import { ApiProperty } from '@nestjs/swagger';
import { Flag, Id, OneOf, Text, Whole } from '../../platform/validation/fields.js';
import { PageQuery } from '../../platform/validation/paging.js';
import { MAX_NAME_LENGTH, type ResourceSchemas, resourceSchemas, StatusDto } from '../../resources/resource.dto.js';
import { type FileFormat, FORMATS } from '../files/table.js';
import { Count, NumberOrNull } from '../properties.js';
import type { ValueCount } from '../statistics/counts.js';
import { type RowOrigin, ORIGINS } from '../statistics/evidence.js';
import type { DatasetRowEntity } from './dataset.js';
import type { LabelKind } from './label-kind.js';

export class DatasetSpecDto {
  @Text({ min: 0, max: 2000, optional: true }) description?: string;
  @Text({ max: MAX_NAME_LENGTH, description: 'The decision that it measures. It cannot be changed' }) decision!: string;
  @OneOf(['answers', 'yes_no'], {
    optional: true,
    description: "The decision's own answers (the default), or yes/no for whether a condition should match",
  })
  labels?: LabelKind;
}

class DatasetStatusDto extends StatusDto {
  @Count() rows!: number;
  @Count('Rows that are still to be labelled') unlabelled!: number;
  @Count('Labelled rows that repeat another') repeats!: number;
}

export const DATASET_SCHEMAS: ResourceSchemas = resourceSchemas('Dataset', DatasetSpecDto, DatasetStatusDto);

export class ValueCountDto implements ValueCount {
  @ApiProperty() value!: string;
  @Count() rows!: number;
}

export class ColumnPreviewDto {
  @ApiProperty() name!: string;
  @ApiProperty({ type: [String], description: 'Its first cells, shortened' }) sample!: string[];
  @ApiProperty({
    type: [ValueCountDto],
    nullable: true,
    description: 'Null if it has too many to be a column of labels',
  })
  values!: ValueCountDto[] | null;
}

export class FilePreviewDto {
  @ApiProperty({ enum: FORMATS }) format!: FileFormat;
  @ApiProperty({ description: 'Whether a row was read as the names of the columns' }) header!: boolean;
  @Count() rows!: number;
  @ApiProperty({ type: [ColumnPreviewDto] }) columns!: ColumnPreviewDto[];
}

export class ImportedDto {
  @ApiProperty({ enum: FORMATS }) format!: FileFormat;
  @Count() added!: number;
  @Count('Those of them that are still to be labelled') unlabelled!: number;
  @Count('Those of them that repeat a labelled row. A promise counts only the first') repeats!: number;
  @Count('The repeats whose label is not that of the first') conflicts!: number;
  @Count('In the dataset now') rows!: number;
  @ApiProperty({ type: [ValueCountDto], description: 'Of the rows that were added' }) labels!: ValueCountDto[];
}

export class RowListQuery extends PageQuery {
  @Id({ optional: true, description: 'Only the row that labels this evaluation' }) evaluation?: number;
  @Flag({ optional: true, description: 'Only the rows that are still to be labelled, shuffled' }) unlabelled?: boolean;
  @Text({ max: 200, optional: true, description: 'Only the rows whose text holds this, in any letter case' })
  search?: string;
}

export class DatasetRowDto {
  @Count() id!: number;
  @NumberOrNull('Its row in the file that it came from') fileRow!: number | null;
  @NumberOrNull('The evaluation that it came from') evaluationId!: number | null;
  @ApiProperty({
    enum: ORIGINS,
    description: 'A file, an evaluation that was drawn at random, or one that was chosen, which backs no promise',
  })
  origin!: RowOrigin;
  @ApiProperty() text!: string;
  @ApiProperty({ description: "`true` or `false`, an option, or a level's index. Empty until it is labelled" })
  label!: string;
}

export class CopyExamplesDto {
  @Whole({ min: 1, max: 1000, description: 'How many examples each answer should have, with those that it has' })
  perAnswer!: number;
}

export class CopiedExamplesDto {
  @ApiProperty() decision!: string;
  @Count("The decision's version now") version!: number;
  @ApiProperty({ type: [ValueCountDto], description: 'How many each answer gained' }) added!: ValueCountDto[];
}

export function toDatasetRowDto({
  id,
  fileRow,
  evaluationId,
  origin,
  text,
  label,
}: DatasetRowEntity): Readonly<DatasetRowDto> {
  return { id, fileRow, evaluationId, origin, text, label };
}
