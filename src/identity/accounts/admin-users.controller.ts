import { Delete, Get, HttpStatus, Post, Put } from '@nestjs/common';
import { ApiController, Operation } from '../../platform/http/api-controller.js';
import { IdParam, JsonBody, QueryOf } from '../../platform/http/parameters.js';
import { type Page, PageDto } from '../../platform/validation/paging.js';
import { AdminOnly, CurrentUser } from '../auth/auth.guard.js';
import { hashPassword } from '../auth/passwords.js';
import type { User } from '../teams/user.entity.js';
import { UsersService } from '../teams/users.service.js';
import { CreateUserDto, toUserDto, UpdateUserDto, UserDto, UserListQuery } from './user.dto.js';

@ApiController('api/admin/users', 'Admin')
@AdminOnly()
export class AdminUsersController {
  constructor(private readonly users: UsersService) {}

  @Get()
  @Operation('List users', PageDto(UserDto))
  async list(@QueryOf() { search, include_inactive, offset, limit }: UserListQuery): Promise<Page<UserDto>> {
    const { total, items } = await this.users.search({
      text: search,
      includeInactive: include_inactive,
      offset,
      limit,
    });
    return { total, items: items.map(toUserDto) };
  }

  @Post()
  @Operation('Create a user', UserDto, HttpStatus.CREATED)
  async create(
    @CurrentUser() admin: User,
    @JsonBody('ignore') { user_name, password, email, role }: CreateUserDto,
  ): Promise<UserDto> {
    const passwordHash: string = await hashPassword(password);
    return toUserDto(
      await this.users.create(admin, {
        userName: user_name,
        email: email || null,
        role,
        authSource: 'password',
        passwordHash,
      }),
    );
  }

  @Put(':id')
  @Operation("Change a user's role, email, password or activity", UserDto)
  async update(
    @CurrentUser() admin: User,
    @IdParam('id') id: number,
    @JsonBody('ignore') body: UpdateUserDto,
  ): Promise<UserDto> {
    const passwordHash: string | undefined = body.password && (await hashPassword(body.password));
    const email: string | null | undefined = body.email === '' ? null : body.email;
    return toUserDto(
      await this.users.update(admin, id, { email, role: body.role, isActive: body.is_active, passwordHash }),
    );
  }

  @Delete(':id')
  @Operation('Deactivate a user')
  async deactivate(@CurrentUser() admin: User, @IdParam('id') id: number): Promise<void> {
    await this.users.update(admin, id, { isActive: false });
  }
}
