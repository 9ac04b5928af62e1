import { Get } from '@nestjs/common';
import { Authenticated } from '../../identity/auth/auth.guard.js';
import { ApiController, Operation } from '../../platform/http/api-controller.js';
import { IdParam, QueryOf } from '../../platform/http/parameters.js';
import type { CursorPage } from '../../platform/validation/cursor.js';
import type { Scope } from '../../resources/resources.service.js';
import { CurrentScope, NAMESPACED } from '../../resources/scope.decorator.js';
import { type EventDto, EventPageDto } from '../intake/event.dto.js';
import { EventsService } from '../intake/events.service.js';
import { EventSearch } from './event-search.js';
import { EventSearchQuery, StoryDto } from './story.dto.js';
import { StoryService } from './story.service.js';

@ApiController(`${NAMESPACED}/events`, 'Routing')
@Authenticated()
export class StoryController {
  constructor(
    private readonly stories: StoryService,
    private readonly search: EventSearch,
    private readonly events: EventsService,
  ) {}

  @Get('search')
  @Operation(
    'Events that hold a text, newest first. A page may be short, or empty, and still have a next',
    EventPageDto,
  )
  async find(@CurrentScope() scope: Scope, @QueryOf() query: EventSearchQuery): Promise<CursorPage<EventDto>> {
    const { items, nextCursor } = await this.search.find(scope, query);
    return { items: await this.events.withHolds(items), nextCursor };
  }

  @Get(':id/story')
  @Operation('All that became of a message. For a reply, that of the message which it answers', StoryDto)
  story(@CurrentScope() scope: Scope, @IdParam('id') id: number): Promise<StoryDto> {
    return this.stories.of(scope, id);
  }
}
