import { ApiProperty } from '@nestjs/swagger';
import type { ExportQuery } from '../../lab/transfers.js';
import { Day, OneOf, Text, Whole } from '../../platform/validation/fields.js';

export const COST_DIMENSIONS = ['team', 'app', 'model'] as const;
export type CostDimension = (typeof COST_DIMENSIONS)[number];

export class CostQuery {
  @Day({ optional: true, description: 'By default, the first of this month' })
  from: string = `${new Date().toISOString().slice(0, 7)}-01`;
  @Day({ optional: true }) to: string = '9999-12-31';
  @Text({
    max: 30,
    optional: true,
    format: {
      pattern: /^(team|app|model)(,(team|app|model))*$/,
      problem: 'must be some of team, app and model, with commas',
    },
    description: 'What to sum by. By default `team,app,model`',
  })
  by: string = COST_DIMENSIONS.join();
}

export class CostPageQuery extends CostQuery {
  @Whole({ min: 1, max: 1_000_000, optional: true }) page: number = 1;
  @Whole({ min: 1, max: 1000, optional: true }) limit: number = 100;
}

export class CostExportQuery extends CostQuery {
  @OneOf(['csv', 'jsonl'], { optional: true }) format: ExportQuery['format'] = 'csv';
}

export class CostDto {
  @ApiProperty({ required: false, description: 'The team that the calls were made for' }) team?: string;
  @ApiProperty({ required: false, description: 'Or the user, for calls in their own namespace' }) user?: string;
  @ApiProperty({
    required: false,
    description: "Left out for calls through no App. Another namespace's is given as `team/name`",
  })
  app?: string;
  @ApiProperty({ required: false }) model?: string;
  @ApiProperty({ required: false }) catalogId?: string;
  @ApiProperty({ description: 'Failed ones included' }) calls!: number;
  @ApiProperty() failures!: number;
  @ApiProperty() inputTokens!: number;
  @ApiProperty() outputTokens!: number;
  @ApiProperty({ description: 'In dollars, of the calls to models that have a price' }) cost!: number;
  @ApiProperty({ description: 'The part of it that balances paid' }) charged!: number;
}

export class CostReportDto {
  @ApiProperty({ description: 'How many rows there are' }) total!: number;
  @ApiProperty({ description: 'Of all the rows, in dollars' }) cost!: number;
  @ApiProperty({ type: [CostDto], description: 'The dearest first' }) items!: CostDto[];
}
