import { Get, HttpStatus, Param, Post } from '@nestjs/common';
import { Authenticated } from '../../identity/auth/auth.guard.js';
import { ApiController, Operation } from '../../platform/http/api-controller.js';
import { JsonBody, QueryOf } from '../../platform/http/parameters.js';
import { type CursorPage, CursorPageDto } from '../../platform/validation/cursor.js';
import type { Scope } from '../../resources/resources.service.js';
import { CurrentScope, NAMESPACED } from '../../resources/scope.decorator.js';
import { BulkResultDto } from '../bulk.js';
import { DeliveriesService } from './deliveries.service.js';
import {
  DeadLetterSelectionDto,
  DeliveryDto,
  DeliveryListQuery,
  toDeliveryDto,
  toFullDeliveryDto,
} from './delivery.dto.js';

@ApiController(`${NAMESPACED}/deliveries`, 'Deliveries')
@Authenticated()
export class DeliveriesController {
  constructor(private readonly deliveries: DeliveriesService) {}

  @Get()
  @Operation('Deliveries, newest first', CursorPageDto(DeliveryDto))
  list(@CurrentScope() scope: Scope, @QueryOf() query: DeliveryListQuery): Promise<CursorPage<DeliveryDto>> {
    return this.deliveries.list(scope, query);
  }

  @Get(':id')
  @Operation('One delivery, with its body', DeliveryDto)
  async get(@CurrentScope() scope: Scope, @Param('id') id: string): Promise<DeliveryDto> {
    return toFullDeliveryDto(await this.deliveries.get(scope, id));
  }

  @Post('redeliver')
  @Operation('Send dead letters again, in their order', BulkResultDto)
  redeliverDead(@CurrentScope() scope: Scope, @JsonBody() body: DeadLetterSelectionDto): Promise<BulkResultDto> {
    return this.deliveries.redeliverDead(scope, body);
  }

  @Post('dismiss')
  @Operation('Give dead letters up, so that retention may prune them', BulkResultDto)
  dismissDead(@CurrentScope() scope: Scope, @JsonBody() body: DeadLetterSelectionDto): Promise<BulkResultDto> {
    return this.deliveries.dismissDead(scope, body);
  }

  @Post(':id/redeliver')
  @Operation('Send it again now, under the same id', DeliveryDto, HttpStatus.ACCEPTED)
  async redeliver(@CurrentScope() scope: Scope, @Param('id') id: string): Promise<DeliveryDto> {
    return toDeliveryDto(await this.deliveries.redeliver(scope, id));
  }
}
