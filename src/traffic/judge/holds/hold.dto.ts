import { ApiProperty } from '@nestjs/swagger';
import { IdList, OneOf, Text, TextList } from '../../../platform/validation/fields.js';
import { MAX_NAME_LENGTH, RESOURCE_NAME } from '../../../resources/resource.dto.js';
import { MAX_AGENTS } from '../../../workbench/bindings/binding.dto.js';
import { SelectionDto } from '../../bulk.js';
import type { HoldEntity } from './hold.entity.js';

export type WaitsFor = 'repair' | 'person';
export const WAITS_FOR: readonly WaitsFor[] = ['repair', 'person'];

export class HoldDto {
  @ApiProperty({ description: 'Empty if a fault came before any binding judged' }) binding!: string;
  @ApiProperty({ description: "The binding's state, `unavailable`, `sender_unknown`, `binding_removed` or `fault`" })
  reason!: string;
  @ApiProperty({ description: 'The cause, in words' }) message!: string;
  @ApiProperty({
    enum: WAITS_FOR,
    description: 'After a repair it is judged by itself. A person must release or dismiss it',
  })
  waitsFor!: WaitsFor;
}

export class HoldSelectionDto extends SelectionDto {
  @IdList({ maxItems: 1000, optional: true, description: "The events' ids" }) events?: number[];
  @Text({ max: MAX_NAME_LENGTH, format: RESOURCE_NAME, optional: true }) binding?: string;
  @OneOf(WAITS_FOR, { optional: true }) waitsFor?: WaitsFor;
}

export class ReleaseHeldDto extends HoldSelectionDto {
  @TextList({
    max: MAX_NAME_LENGTH,
    maxItems: MAX_AGENTS,
    optional: true,
    description: 'Who gets them, unjudged. Left out, they are judged again',
  })
  agents?: string[];
}

export function toHoldDto({ binding, reason, message, state }: HoldEntity): HoldDto {
  return { binding: binding ?? '', reason, message, waitsFor: state === 'for_person' ? 'person' : 'repair' };
}
