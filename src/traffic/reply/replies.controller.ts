import { HttpStatus, Param, Post } from '@nestjs/common';
import { ApiController, Operation } from '../../platform/http/api-controller.js';
import { JsonBody } from '../../platform/http/parameters.js';
import { Text } from '../../platform/validation/fields.js';
import { AgentsOnly, CurrentAgent } from '../../workbench/agents/agent.guard.js';
import { type Agent, MAX_REPLY_LENGTH } from '../../workbench/agents/agent.js';
import { EventDto, toEventDto } from '../intake/event.dto.js';
import { RepliesService } from './replies.service.js';

class ReplyDto {
  @Text({ max: MAX_REPLY_LENGTH, format: { pattern: /\S/, problem: 'must not be blank' } }) text!: string;
  @Text({ max: 200, optional: true, description: 'A second reply with the same key is not posted again' })
  idempotencyKey?: string;
}

@ApiController('api/v1/deliveries/:id/replies', 'Deliveries')
@AgentsOnly()
export class RepliesController {
  constructor(private readonly replies: RepliesService) {}

  @Post()
  @Operation("Reply to one of your own deliveries. It takes the agent's token", EventDto, HttpStatus.ACCEPTED)
  async reply(
    @CurrentAgent() agent: Agent,
    @Param('id') id: string,
    @JsonBody() { text, idempotencyKey }: ReplyDto,
  ): Promise<EventDto> {
    return toEventDto(await this.replies.reply(agent, id, text, idempotencyKey));
  }
}
