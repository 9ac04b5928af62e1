import { ApiProperty } from '@nestjs/swagger';
import { AnswerDto } from '../../gateway/decisions/execution.dto.js';
import { CheckedLater, OneOf, Whole } from '../../platform/validation/fields.js';
import { Count } from '../properties.js';

const LABELS: object = { type: [String], description: 'The labels that the dataset takes' };

const TOTAL: string = 'In the whole queue';

export class LabelDto {
  @CheckedLater({ oneOf: [{ type: 'string' }, { type: 'boolean' }, { type: 'number' }] }) label!: unknown;
}

export class EvaluationLabelDto extends LabelDto {
  @OneOf(['chosen', 'random'], {
    optional: true,
    description: '`random` if the random queue offered it. By default `chosen`, and then it backs no promise',
  })
  origin: 'chosen' | 'random' = 'chosen';
}

export class QueueQuery {
  @Whole({ min: 1, max: 200, optional: true }) limit: number = 20;
  @Whole({ min: 0, max: 1_000_000, optional: true, description: 'How many to pass over' }) offset: number = 0;
}

export class QueuedDto {
  @Count() evaluationId!: number;
  @ApiProperty() createdAt!: Date;
  @ApiProperty() text!: string;
}

class UnlabelledDto extends QueuedDto {
  @ApiProperty({ type: AnswerDto }) answer!: object;
  @ApiProperty({ description: 'The probability of the answer that was given' }) certainty!: number;
}

export class UnlabelledListDto {
  @ApiProperty(LABELS) labels!: readonly string[];
  @Count(TOTAL) total!: number;
  @ApiProperty({ type: [UnlabelledDto], description: 'The least certain first' }) items!: UnlabelledDto[];
}

export class RandomQueueDto {
  @ApiProperty(LABELS) labels!: readonly string[];
  @Count(TOTAL) total!: number;
  @ApiProperty({ type: [QueuedDto], description: "Without the model's answers, which could sway a label" })
  items!: QueuedDto[];
}
