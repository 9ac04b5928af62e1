import { ApiProperty } from '@nestjs/swagger';
import { zonelessTimestamp } from '../../platform/http/timestamp.js';
import { Id, OneOf, Text, type TextFormat, Whole } from '../../platform/validation/fields.js';
import { PageQuery } from '../../platform/validation/paging.js';
import { TEAM_ROLES, type TeamRole } from '../teams/roles.js';
import type { TeamView } from '../teams/teams.service.js';

// A part of only dots would be read as a path step by whatever builds the team's address.
const NAME_PART: string = String.raw`(?!\.+(/|$))[^\s\p{Cc}/\\:;,<>?*|"']+`;
export const TEAM_NAME: TextFormat = {
  pattern: new RegExp(`^(?!default(/|$))${NAME_PART}(/${NAME_PART}){0,4}$`, 'iu'),
  problem: `must be up to 5 parts joined by /, with no space or \\ : ; , < > ? * | " ', and not be 'default'`,
};

export class GroupListQuery extends PageQuery {
  @Whole({ min: 1, max: 100, optional: true }) override limit: number = 100;
}

export class UpdateGroupDto {
  @Text({ min: 0, max: 100, optional: true }) display_name?: string;
  @Text({ min: 0, max: 2000, optional: true }) description?: string;
  @OneOf(['private', 'internal', 'public'], { optional: true, description: 'A label: it grants nothing' })
  visibility?: string;
  @OneOf(['group', 'organization'], { optional: true, description: 'A label: it grants nothing' }) level?: string;
}

export class CreateGroupDto extends UpdateGroupDto {
  @Text({ max: 100, format: TEAM_NAME, description: 'A / nests it in another group' }) name!: string;
}

export class TransferDto {
  @Id({ optional: true }) new_owner_user_id?: number;
}

export class GroupDto {
  @ApiProperty() id!: number;
  @ApiProperty() name!: string;
  @ApiProperty({ type: String, nullable: true }) display_name!: string | null;
  @ApiProperty() visibility!: string;
  @ApiProperty() description!: string;
  @ApiProperty() owner_user_id!: number;
  @ApiProperty() level!: string;
  @ApiProperty() is_active!: boolean;
  @ApiProperty({ enum: TEAM_ROLES }) my_role!: TeamRole;
  @ApiProperty() member_count!: number;
  @ApiProperty() created_at!: string;
  @ApiProperty() updated_at!: string;
}

export function toGroupDto({ team, role, memberCount }: TeamView): GroupDto {
  return {
    id: team.id,
    name: team.name,
    display_name: team.displayName,
    visibility: team.visibility,
    description: team.description,
    owner_user_id: team.ownerUserId,
    level: team.level,
    is_active: true,
    my_role: role,
    member_count: memberCount,
    created_at: zonelessTimestamp(team.createdAt),
    updated_at: zonelessTimestamp(team.updatedAt),
  };
}
