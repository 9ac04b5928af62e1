import { Get, Param, Post } from '@nestjs/common';
import { ApiProperty } from '@nestjs/swagger';
import { ApiController, Operation } from '../../platform/http/api-controller.js';
import { JsonBody, QueryOf } from '../../platform/http/parameters.js';
import { Id } from '../../platform/validation/fields.js';
import { type Page, PageDto, PageQuery } from '../../platform/validation/paging.js';
import { AdminOnly, CurrentUser } from '../auth/auth.guard.js';
import { MembersService } from '../teams/members.service.js';
import type { User } from '../teams/user.entity.js';
import { MemberDto, toMemberDto } from './member.dto.js';

class OwnerlessGroupDto {
  @ApiProperty() name!: string;
}

class NameOwnerDto {
  @Id() user_id!: number;
}

@ApiController('api/admin', 'Admin')
@AdminOnly()
export class AdminGroupsController {
  constructor(private readonly members: MembersService) {}

  @Get('ownerless-groups')
  @Operation('List the teams that have no active Owner', PageDto(OwnerlessGroupDto))
  async listOwnerless(@QueryOf() query: PageQuery): Promise<Page<OwnerlessGroupDto>> {
    const { total, items } = await this.members.teamsWithoutOwner(query);
    return { total, items: items.map(({ name }) => ({ name })) };
  }

  @Post('groups/:name/owners')
  @Operation('Name an Owner for a team that has at most one active Owner', MemberDto)
  async nameOwner(
    @CurrentUser() admin: User,
    @Param('name') team: string,
    @JsonBody() { user_id: id }: NameOwnerDto,
  ): Promise<MemberDto> {
    return toMemberDto(await this.members.nameOwner(admin, team, id));
  }
}
