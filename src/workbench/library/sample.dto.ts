import { NestedList, Text } from '../../platform/validation/fields.js';

const MAX_TEXT: number = 1_000_000;

export class SampleMessageDto {
  @Text({ max: 200, optional: true }) sender?: string;
  @Text({ min: 0, max: MAX_TEXT }) text!: string;
}

/** A made-up conversation to try a decision on. */
export class SampleDto extends SampleMessageDto {
  @NestedList(SampleMessageDto, { maxItems: 1000, optional: true, description: 'The messages before it, oldest first' })
  history?: SampleMessageDto[];
}
