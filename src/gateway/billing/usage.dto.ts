import { ApiProperty } from '@nestjs/swagger';
import { InvalidInput } from '../../platform/errors/invalid-input.js';
import { Day } from '../../platform/validation/fields.js';
import { PageQuery } from '../../platform/validation/paging.js';
import { toDollars } from './price.js';
import type { DailyUsage, UserUsage } from './usage-total.entity.js';

/** The first and the last day of a query. Days in the wrong order would read as no use at all. */
export function daysOf({ from, to }: Pick<UsageQuery, 'from' | 'to'>): [from: string, to: string] {
  if (from > to)
    throw new InvalidInput([{ path: ['to'], problem: `must not be before from, which is ${from}` }], 'query');
  return [from, to];
}

export class UsageQuery extends PageQuery {
  @Day({ optional: true }) from: string = '1970-01-01';
  @Day({ optional: true }) to: string = '9999-12-31';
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
