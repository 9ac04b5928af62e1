import { Post, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { Authenticated, CurrentUser } from '../../../identity/auth/auth.guard.js';
import type { User } from '../../../identity/teams/user.entity.js';
import { codeHeaderOf } from '../../../platform/errors/error.filter.js';
import { ApiController, Operation } from '../../../platform/http/api-controller.js';
import { Hangup, JsonBody } from '../../../platform/http/parameters.js';
import { ConnectionResultDto, ConnectionTestDto } from './connection-test.dto.js';
import { ConnectionTestService } from './connection-test.service.js';

@ApiController('api/models/test-connection', 'Models')
@Authenticated()
export class ConnectionTestController {
  constructor(private readonly connections: ConnectionTestService) {}

  @Post()
  @Operation('Send one real question with a key, before saving it', ConnectionResultDto)
  async test(
    @CurrentUser() user: User,
    @JsonBody('ignore') body: ConnectionTestDto,
    @Hangup() signal: AbortSignal,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<ConnectionResultDto> {
    const { cause, ...result } = await this.connections.test(user, body, signal);
    if (cause) reply.headers(codeHeaderOf(cause));
    return result;
  }
}
