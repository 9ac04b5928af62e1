import { ApiProperty } from '@nestjs/swagger';
import { QuestionDto } from '../../gateway/decisions/execution.dto.js';
import type { JsonText } from '../../platform/json/json-text.js';
import { OneOf, Text, Whole } from '../../platform/validation/fields.js';
import { PageQuery } from '../../platform/validation/paging.js';
import { MAX_NAME_LENGTH, RESOURCE_NAME } from '../../resources/resource.dto.js';
import { ModelField, ModelReferenceDto } from '../../workbench/library/decision.dto.js';
import { Count, NumberOrNull, TextOrNull } from '../properties.js';

export class QuestionListQuery extends PageQuery {
  @Text({ max: MAX_NAME_LENGTH, optional: true }) app?: string;
  @Whole({ min: 1, max: 200, optional: true }) override limit: number = 50;
}

export class HistogramQuery {
  @OneOf(['hour', 'day'], { optional: true, description: 'The last 48 hours, or by default the last 30 UTC days' })
  by: 'hour' | 'day' = 'day';
}

export class QuestionFlagDto {
  @ApiProperty({ enum: ['model_changed', 'answers_shifted'] }) kind!: 'model_changed' | 'answers_shifted';
  @ApiProperty() message!: string;
  @ApiProperty({ required: false }) before?: string;
  @ApiProperty({ required: false }) after?: string;
  @ApiProperty({ required: false, description: 'The share of answers that have changed bucket' }) distance?: number;
}

class AnswererDto {
  @ApiProperty() model!: ModelReferenceDto;
  @TextOrNull() version!: string | null;
  @ApiProperty() firstSeenAt!: Date;
  @ApiProperty() lastSeenAt!: Date;
}

class FeedbackCountDto {
  @Count() given!: number;
  @Count('Those that name another answer. People report mistakes more, so this is no error rate') mistakes!: number;
}

class SavedAsDto {
  @ApiProperty() decision!: string;
  @ApiProperty() dataset!: string;
}

export class FoundQuestionDto {
  @Count() id!: number;
  @ApiProperty() app!: string;
  @ApiProperty({ description: 'Its name in the first call that asked it' }) name!: string;
  @ApiProperty({
    type: QuestionDto,
    nullable: true,
    description: 'Null for the group of all the wordings past the cap',
  })
  question!: JsonText | null;
  @Count('How often it was answered, as far back as history goes') calls!: number;
  @ApiProperty() firstSeenAt!: Date;
  @ApiProperty() lastSeenAt!: Date;
  @ApiProperty({ type: [AnswererDto], description: 'In the order in which they first answered' })
  answeredBy!: AnswererDto[];
  @ApiProperty({ type: [QuestionFlagDto] }) flags!: QuestionFlagDto[];
  @ApiProperty() feedback!: FeedbackCountDto;
  @ApiProperty({ required: false }) savedAs?: SavedAsDto;
}

export class AnswerSpanDto {
  @ApiProperty() start!: Date;
  @Count() calls!: number;
  @Count() refused!: number;
  @ApiProperty({ type: [Number], description: 'In the order of `buckets`' }) counts!: number[];
}

export class FoundQuestionDetailDto extends FoundQuestionDto {
  @ApiProperty({ type: [String], description: "Bands of the probability of yes, the options, or the levels' indexes" })
  buckets!: string[];
  @ApiProperty({ type: [AnswerSpanDto], description: 'One for each hour or day, the current one last' })
  spans!: AnswerSpanDto[];
}

export class SaveQuestionDto {
  @Text({
    max: MAX_NAME_LENGTH,
    format: RESOURCE_NAME,
    optional: true,
    description: "Of the decision and its dataset. By default the question's",
  })
  name?: string;
  @ModelField({ optional: true, description: 'By default, the one that answered last' }) model?: unknown;
}

export class SavedQuestionDto extends SavedAsDto {
  @Count('The kept calls that became rows, to be labelled') rows!: number;
  @NumberOrNull("The experiment that holds the answers which they got from the decision's model") experiment!:
    number | null;
}
