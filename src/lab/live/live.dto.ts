import { ApiExtraModels, ApiProperty } from '@nestjs/swagger';
import { AnswerDto, QuestionDto } from '../../gateway/decisions/execution.dto.js';
import { CheckedLater, FreeForm, Id, Text, Whole } from '../../platform/validation/fields.js';
import { MAX_NAME_LENGTH } from '../../resources/resource.dto.js';
import { OUTCOMES } from '../../workbench/evaluations/history/evaluation.entity.js';
import { ModelField, ModelReferenceDto } from '../../workbench/library/decision.dto.js';
import type { Change } from '../../workbench/library/versions/changes.js';
import { ChangeDto } from '../../workbench/library/versions/version.dto.js';
import { Count, Dollars, TextOrNull } from '../properties.js';

const MAX_EVENTS: number = 10_000;

/** What is left out stays as the binding has it. */
export class RuleEditDto {
  @Text({ max: MAX_NAME_LENGTH, optional: true }) decision?: string;
  @FreeForm({ optional: true }) rules?: object;
  @FreeForm({ optional: true }) steps?: object;
  @Whole({ min: 1, max: MAX_EVENTS, optional: true, description: 'How many judged events to look at' }) events: number =
    1000;
}

@ApiExtraModels(ModelReferenceDto)
export class ShadowCandidateDto extends RuleEditDto {
  @Text({ max: 255, optional: true, description: 'The step that the next three fields change. By default `root`' })
  step?: string;
  @Id({ optional: true, description: "Another version of the step's decision" }) version?: number;
  @ModelField({ optional: true }) model?: unknown;
  @CheckedLater({ type: QuestionDto }, { optional: true, description: 'A question that is not saved yet' })
  question?: unknown;
}

export class EffectDto {
  @ApiProperty({ enum: OUTCOMES }) outcome!: string;
  @ApiProperty() reason!: string;
  @ApiProperty({ type: [String] }) agents!: readonly string[];
  @ApiProperty({ type: Object, additionalProperties: true, required: false }) runtime?: object;
}

export class DifferenceDto {
  @Count() evaluationId!: number;
  @ApiProperty() createdAt!: Date;
  @TextOrNull() title!: string | null;
  @ApiProperty() live!: EffectDto;
  @ApiProperty() candidate!: EffectDto;
}

export class AgentChangeDto {
  @ApiProperty() agent!: string;
  @Count('Events that only the candidate gives it') gained!: number;
  @Count('Events that only the live rules give it') lost!: number;
}

export class ChangesDto {
  @Count() same!: number;
  @Count('Events that go to other agents, or get another runtime') different!: number;
  @Count('Events that cannot be compared, for want of an answer') unanswered!: number;
  @ApiProperty({ type: [AgentChangeDto] }) agents!: AgentChangeDto[];
}

export class ReplayDto extends ChangesDto {
  @ApiProperty({ type: [DifferenceDto], description: 'The newest 1,000' }) items!: DifferenceDto[];
}

export class CandidateAnswerDto {
  @ApiProperty() step!: string;
  @ApiProperty({ type: AnswerDto }) live?: object;
  @ApiProperty({ type: AnswerDto }) candidate!: object;
}

export class ShadowDifferenceDto extends DifferenceDto {
  @ApiProperty({ type: [CandidateAnswerDto], description: 'Of the steps that the candidate reached' })
  answers!: CandidateAnswerDto[];
}

export class ShadowDto extends ChangesDto {
  @ApiProperty() binding!: string;
  @ApiProperty({ description: 'As it was given' }) candidate!: ShadowCandidateDto;
  @ApiProperty({ type: [ChangeDto], description: 'How it differs from the binding as that is now' })
  bindingChanges!: Change[];
  @TextOrNull('The decision that it asks in another way, if any') decision!: string | null;
  @ApiProperty({ type: [ChangeDto], description: 'How it differs from that decision as it is now' })
  decisionChanges!: Change[];
  @ApiProperty({ description: 'Changes with the shadow, its binding and that decision' }) revision!: string;
  @Count('How many more events it will take. At 0 it has ended') remaining!: number;
  @Count('Events that wait for it') pending!: number;
  @TextOrNull('Why the latest unanswered event had no answer') message!: string | null;
  @Dollars('What it has paid') cost!: number | null;
  @ApiProperty() startedBy!: string;
  @ApiProperty() createdAt!: Date;
}

export class AdoptShadowDto {
  @Text({
    max: 100,
    optional: true,
    description: "The shadow's `revision` as you read it. If it has changed, nothing is saved",
  })
  revision?: string;
}
