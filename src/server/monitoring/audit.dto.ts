import { ApiProperty } from '@nestjs/swagger';
import { AUDIT_ACTIONS, type AuditAction } from '../../platform/audit/audit-entry.entity.js';
import { CursorQuery } from '../../platform/validation/cursor.js';
import { Text } from '../../platform/validation/fields.js';

export class AuditQuery extends CursorQuery {
  @Text({ max: 30, optional: true, description: 'Such as `Model`, `Member` or `Binding`' }) kind?: string;
  @Text({ max: 120, optional: true }) name?: string;
  @Text({ max: 50, optional: true, description: 'A user name' }) actor?: string;
}

export class AuditEntryDto {
  @ApiProperty() id!: number;
  @ApiProperty() at!: Date;
  @ApiProperty({ description: 'A user name, or `server`, `command line` or `host app`' }) actor!: string;
  @ApiProperty({ type: Number, nullable: true, description: 'Null if it was no user' }) actorId!: number | null;
  @ApiProperty({ enum: AUDIT_ACTIONS }) action!: AuditAction;
  @ApiProperty() kind!: string;
  @ApiProperty() name!: string;
  @ApiProperty({ type: Object, additionalProperties: true }) details!: object;
  @ApiProperty({ description: 'It outlives its team. 1 is the public one' }) namespaceId!: number;
  @ApiProperty({ required: false, description: 'The team whose namespace it is, while the team exists' }) team?: string;
  @ApiProperty({ required: false, description: 'The user whose own namespace it is' }) user?: string;
}
