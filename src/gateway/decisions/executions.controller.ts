import { Post } from '@nestjs/common';
import { Authenticated, CurrentUser } from '../../identity/auth/auth.guard.js';
import type { User } from '../../identity/teams/user.entity.js';
import { ApiController, Operation } from '../../platform/http/api-controller.js';
import { type Arrival, Hangup, JsonTextBody, RequestArrival } from '../../platform/http/parameters.js';
import { JsonText } from '../../platform/json/json-text.js';
import { CatalogService } from '../catalog/catalog.service.js';
import { ExecutionErrorFilter } from './execution-error.filter.js';
import { ExecuteDto, ExecutionDto, parseExecuteBody, toExecutionDto } from './execution.dto.js';
import type { ExecutionOrder } from './execution-order.js';
import { executionIdOf, ExecutionService } from './execution.service.js';

@ApiController('api/models/decisions', 'Gateway', ExecutionErrorFilter)
@Authenticated()
export class ExecutionsController {
  constructor(
    private readonly catalog: CatalogService,
    private readonly executions: ExecutionService,
  ) {}

  @Post()
  @Operation('Ask a model up to 20 questions about one state', ExecutionDto)
  async execute(
    @CurrentUser() caller: User,
    @JsonTextBody(ExecuteDto) body: JsonText,
    @RequestArrival() { requestId, receivedAt }: Arrival,
    @Hangup() signal: AbortSignal,
  ): Promise<ExecutionDto> {
    const { model, request } = parseExecuteBody(body);
    const order: ExecutionOrder = {
      caller,
      model: await this.catalog.get(caller, model),
      request,
      requestId: executionIdOf(requestId),
      receivedAt,
      signal,
    };
    return toExecutionDto(order, await this.executions.execute(order));
  }
}
