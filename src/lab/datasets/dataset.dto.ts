import { ApiProperty } from '@nestjs/swagger';
import { AnswerDto } from '../../gateway/decisions/execution.dto.js';
import { CheckedLater, Id, OneOf, Text, Whole } from '../../platform/validation/fields.js';
import { PageQuery } from '../../platform/validation/paging.js';
import { MAX_NAME_LENGTH, type ResourceSchemas, resourceSchemas, StatusDto } from '../../resources/resource.dto.js';
import { type Format, FORMATS } from '../files/table.js';
import { Count, NumberOrNull } from '../properties.js';
import type { DatasetRowEntity } from './dataset.js';

export function ColumnName(description: string): PropertyDecorator {
  return Text({ max: 200, optional: true, description });
}

export class DatasetSpecDto {
  @Text({ min: 0, max: 2000, optional: true }) description?: string;
  @Text({ max: MAX_NAME_LENGTH, description: 'The decision that it measures. It cannot be changed' }) decision!: string;
  @OneOf(['answers', 'yes_no'], {
    optional: true,
    description: "The decision's own answers (the default), or yes/no for whether a condition should match",
  })
  labels?: 'answers' | 'yes_no';
}

export class DatasetStatusDto extends StatusDto {
  @Count() rows!: number;
}

export const DATASET_SCHEMAS: ResourceSchemas = resourceSchemas('Dataset', DatasetSpecDto, DatasetStatusDto);

export class FileQuery {
  @ColumnName('By default `text`') textColumn: string = 'text';
  @Text({ max: 40, optional: true, description: 'Such as `windows-1252` or `utf-16`. By default UTF-8' })
  encoding?: string;
}

export class ImportQuery extends FileQuery {
  @ColumnName('By default `label`') labelColumn: string = 'label';
}

export class ValueCountDto {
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
  @ApiProperty({ enum: FORMATS }) format!: Format;
  @Count() rows!: number;
  @ApiProperty({ type: [ColumnPreviewDto] }) columns!: ColumnPreviewDto[];
}

export class ImportedDto {
  @ApiProperty({ enum: FORMATS }) format!: Format;
  @Count() added!: number;
  @Count('In the dataset now') rows!: number;
  @ApiProperty({ type: [ValueCountDto], description: 'Of the rows that were added' }) labels!: ValueCountDto[];
}

export class RowListQuery extends PageQuery {
  @Id({ optional: true, description: 'Only the row that labels this evaluation' }) evaluation?: number;
}

export class DatasetRowDto {
  @Count() id!: number;
  @NumberOrNull('Its row in the file that it came from') fileRow!: number | null;
  @NumberOrNull('The evaluation that it came from') evaluationId!: number | null;
  @ApiProperty() text!: string;
  @ApiProperty({ description: "`true` or `false`, an option, or a level's index" }) label!: string;
}

export class LabelDto {
  @CheckedLater({ oneOf: [{ type: 'string' }, { type: 'boolean' }, { type: 'number' }] }) label!: unknown;
}

export class UnlabelledQuery {
  @Whole({ min: 1, max: 200, optional: true }) limit: number = 20;
}

export class UnlabelledDto {
  @Count() evaluationId!: number;
  @ApiProperty() createdAt!: Date;
  @ApiProperty() text!: string;
  @ApiProperty({ type: AnswerDto }) answer!: object;
  @ApiProperty({ description: 'The probability of the answer that was given' }) certainty!: number;
}

export class UnlabelledListDto {
  @ApiProperty({ type: [String], description: 'The labels that the dataset takes' }) labels!: readonly string[];
  @ApiProperty({ type: [UnlabelledDto], description: 'The least certain first' }) items!: UnlabelledDto[];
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
  text,
  label,
}: Omit<DatasetRowEntity, 'datasetId'>): Readonly<DatasetRowDto> {
  return { id, fileRow, evaluationId, text, label };
}

/** The commonest first. */
export function countValues(values: readonly string[]): ValueCountDto[] {
  const counts: Map<string, number> = new Map();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].map(([value, rows]) => ({ value, rows })).sort((one, other) => other.rows - one.rows);
}
