import { Post } from '@nestjs/common';
import { Authenticated, CurrentUser } from '../../../identity/auth/auth.guard.js';
import type { User } from '../../../identity/teams/user.entity.js';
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
  test(
    @CurrentUser() user: User,
    @JsonBody('ignore') body: ConnectionTestDto,
    @Hangup() signal: AbortSignal,
  ): Promise<ConnectionResultDto> {
    return this.connections.test(user, body, signal);
  }
}
