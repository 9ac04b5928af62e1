import { ApiProperty } from '@nestjs/swagger';
import { zonelessTimestamp } from '../../platform/http/timestamp.js';
import { Flag, NAME_FORMAT, OneOf, Text, Whole } from '../../platform/validation/fields.js';
import { PageQuery } from '../../platform/validation/paging.js';
import { USER_ROLES, type UserEntity, type UserRole } from '../teams/user.entity.js';
import { StopDto } from './departure.dto.js';
import { NewPassword } from './login.dto.js';

function Email(): PropertyDecorator {
  const pattern: RegExp = /^([^\s@]+@[^\s@]+)?$/;
  return Text({ min: 0, max: 254, optional: true, format: { pattern, problem: 'must be an email address' } });
}

export class CreateUserDto {
  @Text({ min: 2, max: 50, format: NAME_FORMAT }) user_name!: string;
  @NewPassword() password!: string;
  @Email() email?: string;
  @OneOf(USER_ROLES, { optional: true }) role: UserRole = 'user';
}

export class UpdateUserDto {
  @NewPassword({ optional: true }) password?: string;
  @Email() email?: string;
  @OneOf(USER_ROLES, { optional: true }) role?: UserRole;
  @Flag({ optional: true }) is_active?: boolean;
}

export class UserListQuery extends PageQuery {
  @Flag({ optional: true }) include_inactive: boolean = false;
  @Text({ max: 254, optional: true }) search?: string;
}

export class UserSearchQuery {
  @Text({ max: 254, optional: true }) q?: string;
  @Whole({ min: 1, max: 100, optional: true }) limit: number = 20;
}

class UserSummaryDto {
  @ApiProperty() id!: number;
  @ApiProperty() user_name!: string;
  @ApiProperty({ type: String, nullable: true }) email!: string | null;
}

export class UserSearchDto {
  @ApiProperty({ type: [UserSummaryDto] }) users!: UserSummaryDto[];
  @ApiProperty() total!: number;
}

export class UserDto extends UserSummaryDto {
  @ApiProperty() is_active!: boolean;
  @ApiProperty({ enum: USER_ROLES }) role!: UserRole;
  @ApiProperty() auth_source!: string;
  @ApiProperty({ type: [Object], description: 'Always empty' }) git_info!: object[];
  @ApiProperty({ type: Object, description: 'Always empty' }) preferences!: object;
  @ApiProperty({ description: 'Always true' }) admin_setup_completed!: boolean;
  @ApiProperty() created_at!: string;
  @ApiProperty() updated_at!: string;
}

export class UpdatedUserDto extends UserDto {
  @ApiProperty({ type: [StopDto], required: false, description: 'With `is_active: false`, what ran on their access' })
  stops?: StopDto[];
}

export function toUserSummaryDto({ id, userName, email }: UserEntity): UserSummaryDto {
  return { id, user_name: userName, email };
}

export function toUserDto(user: UserEntity): UserDto {
  return {
    id: user.id,
    user_name: user.userName,
    email: user.email,
    is_active: user.isActive,
    role: user.role,
    auth_source: user.authSource,
    git_info: [],
    preferences: {},
    admin_setup_completed: true,
    created_at: zonelessTimestamp(user.createdAt),
    updated_at: zonelessTimestamp(user.updatedAt),
  };
}
