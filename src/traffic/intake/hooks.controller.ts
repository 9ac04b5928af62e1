import type { IncomingMessage } from 'node:http';
import { Param, Post } from '@nestjs/common';
import { ApiBody } from '@nestjs/swagger';
import { ApiController, Operation } from '../../platform/http/api-controller.js';
import { requestParameter } from '../../platform/http/parameters.js';
import { HOOKS_PATH } from '../../workbench/connectors/hook-store.js';
import { GenericMessageDto } from '../../workbench/connectors/platforms/generic.js';
import { HooksService, ReceiptDto } from './hooks.service.js';

/** The request with its body unread, since a signature covers the exact bytes. */
function UnreadRequest(): ParameterDecorator {
  return requestParameter(
    ({ raw }) => raw,
    ApiBody({ type: GenericMessageDto, description: 'For a generic connector. Other platforms send their own events' }),
  );
}

@ApiController(HOOKS_PATH, 'Connectors')
export class HooksController {
  constructor(private readonly hooks: HooksService) {}

  @Post(':id')
  @Operation("A connector's webhookUrl. It takes the platform's signature, not a token", ReceiptDto)
  receive(@Param('id') id: string, @UnreadRequest() request: IncomingMessage): Promise<ReceiptDto> {
    return this.hooks.receive(id, request);
  }
}
