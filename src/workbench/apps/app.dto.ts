import { ApiProperty, getSchemaPath } from '@nestjs/swagger';
import { type AppSpec, type Budget, BUDGET_PERIODS, type BudgetPeriod } from '../../gateway/apps/app.js';
import { type Tie, TIES } from '../../gateway/catalog/ties.js';
import { InvalidInput } from '../../platform/errors/invalid-input.js';
import { MAX_CALLS_PER_MINUTE } from '../../platform/settings/settings.js';
import {
  CheckedLater,
  Decimal,
  Moment,
  Nested,
  OneOf,
  Text,
  TextList,
  Whole,
} from '../../platform/validation/fields.js';
import { parseDto } from '../../platform/validation/parse-dto.js';
import { MAX_NAME_LENGTH, type ResourceSchemas, resourceSchemas, StatusDto } from '../../resources/resource.dto.js';
import { ModelReferenceDto } from '../library/decision.dto.js';

const MAX_LISTED: number = 100;
const MAX_GRACE_SECONDS: number = 30 * 86_400;

class BudgetDto implements Budget {
  @Decimal({ min: 0, max: 1_000_000, optional: true, description: 'Models with no price do not count' })
  dollars?: number;
  @Whole({ min: 0, max: 1e12, optional: true }) calls?: number;
  @OneOf(BUDGET_PERIODS, { optional: true, description: 'In UTC, by default a month. A week starts on Monday' })
  period: BudgetPeriod = 'month';
}

class AppRateLimitDto {
  @Whole({ min: 1, max: MAX_CALLS_PER_MINUTE }) perMinute!: number;
}

class AppSpecDto implements AppSpec {
  @Text({ min: 0, max: 2000, optional: true }) description?: string;
  @CheckedLater(
    {
      type: 'array',
      maxItems: MAX_LISTED,
      items: { oneOf: [{ type: 'string' }, { $ref: getSchemaPath(ModelReferenceDto) }] },
    },
    { optional: true, description: 'Decision or chat models, each named as a Decision names one' },
  )
  models?: unknown[];
  @TextList({ max: MAX_NAME_LENGTH, maxItems: MAX_LISTED, optional: true }) decisions?: string[];
  @Nested(BudgetDto, { optional: true }) budget?: BudgetDto;
  @Nested(AppRateLimitDto, { optional: true }) rateLimit?: AppRateLimitDto;
  @Decimal({ min: 0, max: 1, optional: true, description: 'The share of calls whose state is kept. By default none' })
  keepText?: number;
  @Moment({ optional: true, description: 'When its token stops working' }) expiresAt?: string;
}

export function parseAppSpec(json: unknown): AppSpec {
  const spec: AppSpecDto = parseDto(AppSpecDto, json);
  const { models = [], budget } = spec;
  if (!Array.isArray(models) || models.length > MAX_LISTED)
    throw InvalidInput.at(['models'], `must be a list of at most ${MAX_LISTED} models`);
  if (budget !== undefined && (budget.dollars ?? budget.calls) === undefined)
    throw InvalidInput.at(['budget'], 'must give dollars, calls or both');
  return spec;
}

export class GrantDto extends ModelReferenceDto {
  @ApiProperty({ required: false, description: 'Its catalog id' }) id?: string;
  @ApiProperty({ description: 'Its usage is counted under their name' }) grantedBy!: string;
  @ApiProperty({ required: false, enum: TIES, description: 'Why it stops when `grantedBy` leaves, if it does' })
  tiedBy?: Tie;
  @ApiProperty({ required: false, description: 'Why the App cannot call it now' }) problem?: string;
}

class SpentDto {
  @ApiProperty({ enum: BUDGET_PERIODS, description: "The budget's, or a month" }) period!: BudgetPeriod;
  @ApiProperty() calls!: number;
  @ApiProperty() dollars!: number;
  @ApiProperty({ description: 'When the next period starts' }) resetsAt!: Date;
}

const APP_STATES = ['ready', 'expired', 'access_revoked', 'budget_spent', 'budget_too_small'] as const;

export class AppStatusDto extends StatusDto {
  @ApiProperty({ enum: APP_STATES }) state!: (typeof APP_STATES)[number];
  @ApiProperty({ type: [String], description: 'What it lists and cannot call now' }) problems!: string[];
  @ApiProperty({ type: [GrantDto], description: "In the order of the spec's" }) models!: GrantDto[];
  @ApiProperty() spent!: SpentDto;
  @ApiProperty({ type: Date, nullable: true, description: 'To the minute' }) lastUsedAt!: Date | null;
  @ApiProperty({ required: false, description: 'Until when a token that was replaced still works' })
  oldTokenExpiresAt?: Date;
}

export class RenewalDto {
  @Whole({ min: 0, max: MAX_GRACE_SECONDS, optional: true, description: 'How long the old token goes on working' })
  graceSeconds: number = 0;
}

export const APP_SCHEMAS: ResourceSchemas = resourceSchemas('App', AppSpecDto, AppStatusDto);
