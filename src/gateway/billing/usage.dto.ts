import { ApiProperty } from '@nestjs/swagger';
import { Text } from '../../platform/validation/fields.js';
import { PageQuery } from '../../platform/validation/paging.js';
import { toDollars } from './price.js';
import type { DailyUsage, UserUsage } from './usage-total.entity.js';

export function Day(description?: string): PropertyDecorator {
  const pattern: RegExp = /^\d{4}-\d{2}-\d{2}$/;
  return Text({
    max: 10,
    optional: true,
    description,
    format: { pattern, problem: 'must be a day, written as 2026-01-31' },
  });
}

export class UsageQuery extends PageQuery {
  @Day() from: string = '0000-01-01';
  @Day() to: string = '9999-12-31';
}

export class DailyUsageDto {
  @ApiProperty({ description: 'In UTC' }) day!: string;
  @ApiProperty({ description: 'The catalog id' }) model!: string;
  @ApiProperty() modelName!: string;
  @ApiProperty({ description: 'Failed ones included' }) executions!: number;
  @ApiProperty() failures!: number;
  @ApiProperty() inputTokens!: number;
  @ApiProperty() outputTokens!: number;
  @ApiProperty({ description: 'What the balance paid for them, in dollars' }) charged!: number;
}

export class UsageTotalDto extends DailyUsageDto {
  @ApiProperty() userId!: number;
}

export function toDailyUsageDto(total: DailyUsage): DailyUsageDto {
  const { day, catalogId: model, modelName, executions, failures, inputTokens, outputTokens } = total;
  const charged: number = toDollars(total.chargedNanos);
  return { day, model, modelName, executions, failures, inputTokens, outputTokens, charged };
}

export function toUsageTotalDto(total: UserUsage): UsageTotalDto {
  return { ...toDailyUsageDto(total), userId: total.userId };
}
