import { Delete, Get, HttpStatus, Param, Post, Put, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { ApiError } from '../../platform/errors/api-error.js';
import { ApiController, Operation } from '../../platform/http/api-controller.js';
import { IdParam, JsonBody, QueryOf } from '../../platform/http/parameters.js';
import { SaveOptions } from '../../platform/validation/save-options.js';
import { Authenticated, CurrentUser } from '../auth/auth.guard.js';
import { MembersService, type MemberView } from '../teams/members.service.js';
import type { User } from '../teams/user.entity.js';
import { type DepartureDto, DepartureOperation, departureReply } from './departure.dto.js';
import {
  AddMemberByNameQuery,
  AddMemberDto,
  AddMemberResultDto,
  MemberDto,
  MemberRoleDto,
  toMemberDto,
} from './member.dto.js';

@ApiController('api/groups/:name/members', 'Teams')
@Authenticated()
export class MembersController {
  constructor(private readonly members: MembersService) {}

  @Get()
  @Operation("List a team's direct members", [MemberDto])
  async list(@CurrentUser() user: User, @Param('name') team: string): Promise<MemberDto[]> {
    return (await this.members.list(user, team)).map(toMemberDto);
  }

  @Post()
  @Operation('Add a member', MemberDto, HttpStatus.CREATED)
  async add(
    @CurrentUser() user: User,
    @Param('name') team: string,
    @JsonBody('ignore') { user_id: id, role }: AddMemberDto,
  ): Promise<MemberDto> {
    return toMemberDto(await this.members.add(user, team, { id }, role));
  }

  @Post('by-username')
  @Operation('Add a member by name. A refusal is reported in the body', AddMemberResultDto)
  async addByName(
    @CurrentUser() user: User,
    @Param('name') team: string,
    @QueryOf() { username: userName, role }: AddMemberByNameQuery,
  ): Promise<AddMemberResultDto> {
    try {
      const added: MemberView = await this.members.add(user, team, { userName }, role);
      return { success: true, message: 'Member added', data: toMemberDto(added) };
    } catch (error: unknown) {
      if (error instanceof ApiError) return { success: false, message: error.message, data: null };
      throw error;
    }
  }

  @Put(':userId')
  @Operation("Change a member's role", MemberDto)
  async setRole(
    @CurrentUser() user: User,
    @Param('name') team: string,
    @IdParam('userId') userId: number,
    @JsonBody('ignore') { role }: MemberRoleDto,
  ): Promise<MemberDto> {
    return toMemberDto(await this.members.setRole(user, team, userId, role));
  }

  @Delete(':userId')
  @DepartureOperation('Remove a member')
  async remove(
    @CurrentUser() user: User,
    @Param('name') team: string,
    @IdParam('userId') userId: number,
    @QueryOf() options: SaveOptions,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<DepartureDto | undefined> {
    return departureReply(reply, await this.members.remove(user, team, userId, options), options);
  }
}
