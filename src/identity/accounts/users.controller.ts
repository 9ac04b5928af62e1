import { Get } from '@nestjs/common';
import { ApiController, Operation } from '../../platform/http/api-controller.js';
import { QueryOf } from '../../platform/http/parameters.js';
import { Authenticated, CurrentUser } from '../auth/auth.guard.js';
import type { User } from '../teams/user.entity.js';
import { UsersService } from '../teams/users.service.js';
import { toUserDto, toUserSummaryDto, UserDto, UserSearchDto, UserSearchQuery } from './user.dto.js';

@ApiController('api/users', 'Users')
@Authenticated()
export class UsersController {
  constructor(private readonly users: UsersService) {}

  @Get('me')
  @Operation('The caller', UserDto)
  async me(@CurrentUser() user: User): Promise<UserDto> {
    return toUserDto(await this.users.getById(user.id));
  }

  @Get('search')
  @Operation('Find other active users by name or email', UserSearchDto)
  async search(@CurrentUser() user: User, @QueryOf() { q, limit }: UserSearchQuery): Promise<UserSearchDto> {
    const { total, items } = await this.users.search({ text: q, exceptId: user.id, offset: 0, limit });
    return { users: items.map(toUserSummaryDto), total };
  }
}
