import { Delete, Get, HttpStatus, Post, Put, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { ApiController, Operation } from '../../platform/http/api-controller.js';
import { IdParam, JsonBody, QueryOf } from '../../platform/http/parameters.js';
import { type Page, PageDto } from '../../platform/validation/paging.js';
import { SaveOptions } from '../../platform/validation/save-options.js';
import { AdminOnly, CurrentUser } from '../auth/auth.guard.js';
import { hashPassword } from '../auth/passwords.js';
import { UserAdministration } from '../teams/user-administration.js';
import type { User } from '../teams/user.entity.js';
import { UsersService } from '../teams/users.service.js';
import { type DepartureDto, DepartureOperation, departureReply, toStopDto } from './departure.dto.js';
import { CreateUserDto, toUserDto, UpdatedUserDto, UpdateUserDto, UserDto, UserListQuery } from './user.dto.js';

@ApiController('api/admin/users', 'Admin')
@AdminOnly()
export class AdminUsersController {
  constructor(
    private readonly users: UsersService,
    private readonly administration: UserAdministration,
  ) {}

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
  @Operation("Change a user's role, email, password or activity", UpdatedUserDto)
  async update(
    @CurrentUser() admin: User,
    @IdParam('id') id: number,
    @JsonBody('ignore') body: UpdateUserDto,
    @QueryOf() options: SaveOptions,
  ): Promise<UpdatedUserDto> {
    const passwordHash: string | undefined = body.password && (await hashPassword(body.password));
    const email: string | null | undefined = body.email === '' ? null : body.email;
    const { role, is_active: isActive } = body;
    const { user, stops } = await this.administration.update(
      admin,
      id,
      { email, role, isActive, passwordHash },
      options,
    );
    return Object.assign(toUserDto(user), { stops: isActive === false ? stops.map(toStopDto) : undefined });
  }

  @Delete(':id')
  @DepartureOperation('Deactivate a user, which revokes their keys and logins for good')
  async deactivate(
    @CurrentUser() admin: User,
    @IdParam('id') id: number,
    @QueryOf() options: SaveOptions,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<DepartureDto | undefined> {
    const { stops } = await this.administration.update(admin, id, { isActive: false }, options);
    return departureReply(reply, { stops, hidden: 0 }, options);
  }
}
