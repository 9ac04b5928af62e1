import { ApiProperty } from '@nestjs/swagger';
import { toDollars } from '../../gateway/billing/price.js';
import { OneOf, Whole } from '../../platform/validation/fields.js';
import { percentileMs, type Tally, totalOf } from './tally.js';

export type Period = 'day' | 'week' | 'month';

export class TotalsQuery {
  @OneOf(['day', 'week', 'month'], { optional: true, description: '24 hours, 7 days or 30 days, the current one last' })
  period: Period = 'week';
  @Whole({ min: -12, max: 14, optional: true, description: 'The hours ahead of UTC, which says when a day begins' })
  utcOffset: number = 0;
}

export class SpanTotalsDto {
  @ApiProperty() start!: Date;
  @ApiProperty() evaluations!: number;
  @ApiProperty({
    type: Object,
    additionalProperties: { type: 'integer' },
    description: 'A fallback for want of an answer counts as `unavailable`',
  })
  outcomes!: Tally['outcomes'];
  @ApiProperty({ type: Number, nullable: true, description: 'Of those that asked a model. At most 9% too high' })
  medianMs!: number | null;
  @ApiProperty({ type: Number, nullable: true }) p95Ms!: number | null;
  @ApiProperty({ description: 'In dollars' }) cost!: number;
  @ApiProperty({ description: 'How many have an unknown cost, which `cost` leaves out' }) unpriced!: number;
}

export class TotalsDto {
  @ApiProperty() whole!: SpanTotalsDto;
  @ApiProperty({ type: [SpanTotalsDto], description: 'Each hour or day, oldest first' }) spans!: SpanTotalsDto[];
}

export function toSpanTotalsDto(start: number, tally: Tally): SpanTotalsDto {
  return {
    start: new Date(start),
    evaluations: totalOf(tally.outcomes),
    outcomes: tally.outcomes,
    medianMs: percentileMs(tally, 0.5),
    p95Ms: percentileMs(tally, 0.95),
    cost: toDollars(tally.costNanos),
    unpriced: tally.unpriced,
  };
}
