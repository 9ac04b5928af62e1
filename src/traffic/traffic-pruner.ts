import { Injectable } from '@nestjs/common';
import { Extends } from '../platform/extensions.js';
import { type Prune, type Pruner, pruneRows, PRUNERS } from '../workbench/evaluations/history/retention.js';
import { DeliveryEntity } from './deliver/delivery.entity.js';
import { EventEntity, ThreadAgentEntity } from './intake/event.entity.js';

/** Nobody is left to look at what a deleted team held. */
const IS_ABANDONED: string = `NOT EXISTS (SELECT 1 FROM teams t WHERE t.id = expired.namespace_id)
  AND NOT EXISTS (SELECT 1 FROM users u WHERE u.namespace_id = expired.namespace_id)`;

/** Retention counts from settling. What is pending, held or dead has not settled, and waits until somebody has seen it. */
@Injectable()
@Extends(PRUNERS)
export class TrafficPruner implements Pruner {
  readonly steps: readonly Prune[] = [
    pruneRows(DeliveryEntity, 'settledAt'),
    // An agent's reply needs the event that it answers.
    pruneRows(EventEntity, 'settledAt', 'NOT EXISTS (SELECT 1 FROM deliveries d WHERE d.event_id = expired.id)'),
    pruneRows(
      ThreadAgentEntity,
      'activeAt',
      'NOT EXISTS (SELECT 1 FROM holds h WHERE h.thread_key = expired.thread_key)',
    ),
    pruneRows(
      DeliveryEntity,
      'createdAt',
      `expired.settled_at IS NULL AND expired.status = 'dead' AND ${IS_ABANDONED}`,
    ),
    pruneRows(
      EventEntity,
      'createdAt',
      `expired.settled_at IS NULL AND expired.status <> 'pending' AND ${IS_ABANDONED}`,
    ),
  ];
}
