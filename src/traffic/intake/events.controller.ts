import { Get } from '@nestjs/common';
import { Authenticated } from '../../identity/auth/auth.guard.js';
import { ApiController, Operation } from '../../platform/http/api-controller.js';
import { IdParam, QueryOf } from '../../platform/http/parameters.js';
import type { CursorPage } from '../../platform/validation/cursor.js';
import type { Scope } from '../../resources/resources.service.js';
import { CurrentScope, NAMESPACED } from '../../resources/scope.decorator.js';
import { EventDto, EventListQuery, EventPageDto } from './event.dto.js';
import type { EventEntity } from './event.entity.js';
import { EventsService } from './events.service.js';

@ApiController(`${NAMESPACED}/events`, 'Routing')
@Authenticated()
export class EventsController {
  constructor(private readonly events: EventsService) {}

  @Get()
  @Operation("Incoming events and agents' replies, newest first", EventPageDto)
  async list(@CurrentScope() scope: Scope, @QueryOf() query: EventListQuery): Promise<CursorPage<EventDto>> {
    const { items, nextCursor } = await this.events.list(scope, query);
    return { items: await this.events.withHolds(items), nextCursor };
  }

  @Get(':id')
  @Operation('One event in full', EventDto)
  async get(@CurrentScope() scope: Scope, @IdParam('id') id: number): Promise<EventDto> {
    const event: EventEntity = await this.events.get(scope, id);
    return Object.assign((await this.events.withHolds([event]))[0]!, { content: event.content });
  }
}
