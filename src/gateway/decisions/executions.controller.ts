import { Post } from '@nestjs/common';
import { ApiController, Operation } from '../../platform/http/api-controller.js';
import { JsonTextBody } from '../../platform/http/parameters.js';
import { JsonText } from '../../platform/json/json-text.js';
import { OpenToApps } from '../apps/caller.guard.js';
import { CallableModels } from '../catalog/callable-models.js';
import type { CallableModel } from '../catalog/granted-models.js';
import { metadataIn } from './calls/metadata.js';
import { ExecutionErrorFilter } from './execution-error.filter.js';
import type { ExecutionOrder } from './execution-order.js';
import { ExecuteDto, ExecutionDto, parseExecuteBody, toExecutionDto } from './execution.dto.js';
import { ExecutionService } from './execution.service.js';
import { CurrentCall, type IncomingCall } from './incoming-call.js';

@ApiController('api/models/decisions', 'Gateway', ExecutionErrorFilter)
@OpenToApps()
export class ExecutionsController {
  constructor(
    private readonly models: CallableModels,
    private readonly executions: ExecutionService,
  ) {}

  @Post()
  @Operation('Ask a model up to 20 questions about one state', ExecutionDto)
  async execute(@CurrentCall() call: IncomingCall, @JsonTextBody(ExecuteDto) body: JsonText): Promise<ExecutionDto> {
    const { model, request } = parseExecuteBody(body);
    const metadata: string | undefined = metadataIn(body);
    const callable: CallableModel = await this.models.withCatalogId(call.caller, model);
    const order: ExecutionOrder = await this.executions.orderFor(call, callable, request, metadata);
    return toExecutionDto(order, await this.executions.execute(order));
  }
}
