import { ApiProperty } from '@nestjs/swagger';
import { zonelessTimestamp } from '../../platform/http/timestamp.js';
import { Id, NAME_FORMAT, OneOf, Text } from '../../platform/validation/fields.js';
import type { MemberView } from '../teams/members.service.js';
import { TEAM_ROLES, type TeamRole } from '../teams/roles.js';

export class MemberRoleDto {
  @OneOf(TEAM_ROLES) role!: TeamRole;
}

export class AddMemberDto extends MemberRoleDto {
  @Id() user_id!: number;
}

export class AddMemberByNameQuery {
  @Text({ max: 50, format: NAME_FORMAT }) username!: string;
  @OneOf(TEAM_ROLES, { optional: true }) role: TeamRole = 'Reporter';
}

export class MemberDto {
  @ApiProperty() id!: number;
  @ApiProperty() group_name!: string;
  @ApiProperty() user_id!: number;
  @ApiProperty() user_name!: string;
  @ApiProperty({ enum: TEAM_ROLES }) role!: TeamRole;
  @ApiProperty({ type: Number, nullable: true }) invited_by_user_id!: number | null;
  @ApiProperty({ type: String, nullable: true }) invited_by_user_name!: string | null;
  @ApiProperty() is_active!: boolean;
  @ApiProperty() created_at!: string;
  @ApiProperty() updated_at!: string;
}

export class AddMemberResultDto {
  @ApiProperty() success!: boolean;
  @ApiProperty() message!: string;
  @ApiProperty({ type: MemberDto, nullable: true }) data!: MemberDto | null;
}

export function toMemberDto({ member, teamName, userName, isActive, invitedByUserName }: MemberView): MemberDto {
  return {
    id: member.id,
    group_name: teamName,
    user_id: member.userId,
    user_name: userName,
    role: member.role,
    invited_by_user_id: member.invitedByUserId,
    invited_by_user_name: invitedByUserName,
    is_active: isActive,
    created_at: zonelessTimestamp(member.createdAt),
    updated_at: zonelessTimestamp(member.updatedAt),
  };
}
