import { ApiProperty } from '@nestjs/swagger';
import { AnswerDto } from '../../gateway/decisions/execution.dto.js';
import { QUESTION_TYPES, type QuestionType } from '../../gateway/decisions/question.js';
import { Id } from '../../platform/validation/fields.js';
import { PageQuery } from '../../platform/validation/paging.js';
import { DatasetRowDto, ValueCountDto } from '../datasets/dataset.dto.js';
import { ExperimentDto } from '../experiments/experiment.dto.js';
import { Count, Dollars, NumberOrNull } from '../properties.js';
import type { Interval } from '../statistics/binomial.js';
import type { ReliabilityBin } from '../statistics/calibration.js';
import type { Comparison } from '../statistics/comparison.js';
import type { AnswerMetrics, Confusion, ReportMetrics } from '../statistics/metrics.js';

export class IntervalDto implements Interval {
  @ApiProperty() low!: number;
  @ApiProperty() high!: number;
}

class AnswerMetricsDto implements AnswerMetrics {
  @ApiProperty() answer!: string;
  @Count('Rows that have it as their label') labelled!: number;
  @Count('Rows for which the model gave it') given!: number;
  @NumberOrNull() precision!: number | null;
  @NumberOrNull() recall!: number | null;
}

class ConfusionDto implements Confusion {
  @ApiProperty({ type: [String] }) answers!: readonly string[];
  @ApiProperty({
    type: 'array',
    items: { type: 'array', items: { type: 'integer' } },
    description: 'By label, then by answer',
  })
  counts!: number[][];
}

class ReliabilityBinDto implements ReliabilityBin {
  @ApiProperty() from!: number;
  @ApiProperty() to!: number;
  @Count() rows!: number;
  @ApiProperty({ description: 'The mean probability: of yes, or else of the answer given' }) stated!: number;
  @ApiProperty({ description: 'How often that proved true' }) observed!: number;
}

class LatencyDto {
  @ApiProperty() median!: number;
  @ApiProperty() p95!: number;
}

export class MistakeDto extends DatasetRowDto {
  @ApiProperty({ description: "The model's answer, spelled as a label" }) given!: string;
  @NumberOrNull('Its probability') certainty!: number | null;
}

export class ReportDto implements ReportMetrics {
  @ApiProperty() experiment!: ExperimentDto;
  @ApiProperty({ enum: QUESTION_TYPES }) type!: QuestionType;
  @ApiProperty({ type: [String], description: 'All that its question can answer' }) answers!: readonly string[];
  @Count("All of the experiment's rows") rows!: number;
  @Count('Those that the metrics cover: answered, and labelled with an answer') scored!: number;
  @Count('Those of them that repeat another. They do not narrow the interval') repeats!: number;
  @Count('Those of them that were chosen by their answer, and are harder than the traffic') chosen!: number;
  @Count() correct!: number;
  @NumberOrNull() accuracy!: number | null;
  @ApiProperty({ type: IntervalDto, nullable: true, description: 'Exact, at 95%' })
  accuracyInterval!: IntervalDto | null;
  @ApiProperty({ type: [AnswerMetricsDto] }) perAnswer!: AnswerMetricsDto[];
  @ApiProperty() confusion!: ConfusionDto;
  @NumberOrNull() brier!: number | null;
  @NumberOrNull() calibrationError!: number | null;
  @ApiProperty({ type: [ReliabilityBinDto] }) reliability!: ReliabilityBinDto[];
  @NumberOrNull('For a score: the mean distance from the label, in levels') meanError!: number | null;
  @NumberOrNull('For a score: how far above the label it is on average') bias!: number | null;
  @ApiProperty({ type: [MistakeDto], description: 'The most confident first' }) mistakes!: MistakeDto[];
  @ApiProperty({ type: [ValueCountDto], description: 'Why rows were unavailable' }) failures!: ValueCountDto[];
  @ApiProperty({ type: [ValueCountDto], description: 'The versions of the model that answered' })
  answeredBy!: ValueCountDto[];
  @ApiProperty({ type: LatencyDto, nullable: true }) latencyMs!: LatencyDto | null;
  @Dollars('What 1,000 such answers cost when they were first asked') costPerThousand!: number | null;
}

export class ComparisonQuery extends PageQuery {
  @Id({ description: 'Another experiment on the same dataset' }) with!: number;
}

class DisagreementDto extends DatasetRowDto {
  @ApiProperty({ type: AnswerDto }) first!: object;
  @ApiProperty({ type: AnswerDto }) second!: object;
}

export class ComparisonDto implements Comparison {
  @ApiProperty() first!: ExperimentDto;
  @ApiProperty() second!: ExperimentDto;
  @ApiProperty({ type: [String], description: "The versions that answered, the first experiment's first" })
  answeredBy!: string[];
  @ApiProperty({ description: "Whether several answered under one model's name, as when an alias has moved" })
  modelChanged!: boolean;
  @Count('The rows that both answered, without repeats. With none there is nothing to compare') answered!: number;
  @Count('Those of them that have a label, on which the accuracies and the test rest') rows!: number;
  @NumberOrNull() firstAccuracy!: number | null;
  @NumberOrNull() secondAccuracy!: number | null;
  @Count() bothRight!: number;
  @Count() onlyFirstRight!: number;
  @Count() onlySecondRight!: number;
  @Count() bothWrong!: number;
  @ApiProperty({ description: "Of McNemar's exact test" }) pValue!: number;
  @ApiProperty({
    type: String,
    enum: ['first', 'second'],
    nullable: true,
    description: 'Null unless the p-value is below 0.05',
  })
  better!: 'first' | 'second' | null;
  @Count('The rows on which their answers differ, with a label or without') disagreements!: number;
  @ApiProperty({ type: [DisagreementDto], description: 'One page of those rows' }) items!: DisagreementDto[];
}
