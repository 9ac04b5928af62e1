import { Delete, Get, HttpStatus, Param, Post, Put, Res } from '@nestjs/common';
import { ApiBody, ApiQuery } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import { InvalidInput } from '../../platform/errors/invalid-input.js';
import { ApiController, Operation } from '../../platform/http/api-controller.js';
import { JsonBody, QueryOf, requestParameter } from '../../platform/http/parameters.js';
import { mediaType, readJsonBody } from '../../platform/http/request-body.js';
import type { JsonObject } from '../../platform/json/json-text.js';
import { type Page, PageDto } from '../../platform/validation/paging.js';
import { parseDto, parseQuery } from '../../platform/validation/parse-dto.js';
import { SaveOptions } from '../../platform/validation/save-options.js';
import { Authenticated, CurrentUser } from '../auth/auth.guard.js';
import { MembersService } from '../teams/members.service.js';
import { TeamsService } from '../teams/teams.service.js';
import type { User } from '../teams/user.entity.js';
import { type DepartureDto, DepartureOperation, departureReply } from './departure.dto.js';
import { CreateGroupDto, GroupDto, GroupListQuery, toGroupDto, TransferDto, UpdateGroupDto } from './group.dto.js';

/** Some clients send it in the query, and some in the body. */
function NewOwnerId(): ParameterDecorator {
  return requestParameter(
    async ({ query, raw }) => {
      let id: number | undefined = parseQuery(TransferDto, query as JsonObject).new_owner_user_id;
      if (mediaType(raw) !== '')
        id ??= parseDto(TransferDto, (await readJsonBody(raw)).value, 'ignore').new_owner_user_id;
      if (id === undefined) throw InvalidInput.at(['new_owner_user_id'], 'is required');
      return id;
    },
    ApiQuery({ type: TransferDto }),
    ApiBody({ type: TransferDto, required: false }),
  );
}

@ApiController('api/groups', 'Teams')
@Authenticated()
export class GroupsController {
  constructor(
    private readonly teams: TeamsService,
    private readonly members: MembersService,
  ) {}

  @Get()
  @Operation('List your teams, newest first', PageDto(GroupDto))
  async list(@CurrentUser() user: User, @QueryOf() query: GroupListQuery): Promise<Page<GroupDto>> {
    const { total, items } = await this.teams.listOwn(user, query);
    return { total, items: items.map(toGroupDto) };
  }

  @Post()
  @Operation('Create a team, as its Owner', GroupDto, HttpStatus.CREATED)
  async create(@CurrentUser() user: User, @JsonBody('ignore') body: CreateGroupDto): Promise<GroupDto> {
    const { name, display_name: displayName, description, visibility, level } = body;
    return toGroupDto(await this.teams.create(user, name, { displayName, description, visibility, level }));
  }

  @Get(':name')
  @Operation('Read a team', GroupDto)
  async get(@CurrentUser() user: User, @Param('name') name: string): Promise<GroupDto> {
    return toGroupDto(await this.teams.get(user, name));
  }

  @Put(':name')
  @Operation("Change a team's details", GroupDto)
  async update(
    @CurrentUser() user: User,
    @Param('name') name: string,
    @JsonBody('ignore') { display_name: displayName, description, visibility, level }: UpdateGroupDto,
  ): Promise<GroupDto> {
    return toGroupDto(await this.teams.update(user, name, { displayName, description, visibility, level }));
  }

  @Delete(':name')
  @Operation('Delete a team that holds nothing')
  delete(@CurrentUser() user: User, @Param('name') name: string, @QueryOf() options: SaveOptions): Promise<void> {
    return this.teams.delete(user, name, options);
  }

  @Post(':name/leave')
  @DepartureOperation('Leave a team')
  async leave(
    @CurrentUser() user: User,
    @Param('name') name: string,
    @QueryOf() options: SaveOptions,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<DepartureDto | undefined> {
    return departureReply(reply, await this.members.remove(user, name, user.id, options), options);
  }

  @Post(':name/transfer-ownership')
  @Operation('Make another member the Owner, and become a Maintainer', GroupDto)
  async transfer(
    @CurrentUser() user: User,
    @Param('name') name: string,
    @NewOwnerId() ownerId: number,
  ): Promise<GroupDto> {
    await this.members.transferOwnership(user, name, ownerId);
    return toGroupDto(await this.teams.get(user, name));
  }
}
