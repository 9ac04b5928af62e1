import { ApiProperty } from '@nestjs/swagger';
import { CheckedLater, Flag } from '../../platform/validation/fields.js';
import { SaveOptions } from '../../platform/validation/save-options.js';
import type { Applied } from './applier.js';

/** An apply is one transaction, and on SQLite every other write waits for it. */
export const MAX_APPLY_ITEMS: number = 500;
export const MAX_APPLY_BYTES: number = 2 * 1024 * 1024;

export class ApplyQuery extends SaveOptions {
  @Flag({ optional: true, description: 'Go ahead despite the objections that allow it' }) force: boolean = false;
}

export class ApplyDto {
  @CheckedLater(
    { type: 'array', maxItems: MAX_APPLY_ITEMS, items: { type: 'object', additionalProperties: true } },
    { description: 'Documents of any kind and namespace, in any order' },
  )
  items!: unknown;
  @Flag({ optional: true, description: 'Publish the Models for everyone. For admins' }) public: boolean = false;
  @Flag({ optional: true, description: 'If false, an apply that would make a token or a signing secret is refused' })
  makeSecrets: boolean = true;
}

export class AppliedDto {
  @ApiProperty({ description: "Its place among the request's items" }) index!: number;
  @ApiProperty() kind!: string;
  @ApiProperty() namespace!: string;
  @ApiProperty() name!: string;
  @ApiProperty({ enum: ['created', 'configured', 'unchanged', 'failed'] }) result!: Applied['result'] | 'failed';
  @ApiProperty({ required: false, description: 'Why it failed' }) message?: string;
  @ApiProperty({ required: false, type: Object, additionalProperties: { type: 'string' }, description: 'Shown once' })
  secrets?: Applied['secrets'];
  @ApiProperty({ required: false }) webhookUrl?: string;
  @ApiProperty({ required: false, type: [String] }) warnings?: readonly string[];
}

export class ObjectionDto {
  @ApiProperty() namespace!: string;
  @ApiProperty() subject!: string;
  @ApiProperty() message!: string;
  @ApiProperty() canBeForced!: boolean;
}

export class ApplyResultDto {
  @ApiProperty() dryRun!: boolean;
  @ApiProperty({ type: [AppliedDto], description: 'In the order in which they were applied' }) items!: AppliedDto[];
  @ApiProperty({ type: [ObjectionDto], description: 'Those that `force` overrode' }) objections!: ObjectionDto[];
}

/** What a refusal holds beside its `detail`. One of the three is present. */
export interface ApplyRefusal {
  readonly failed?: readonly AppliedDto[];
  readonly objections?: readonly ObjectionDto[];
  readonly wouldMakeSecrets?: readonly AppliedDto[];
}
