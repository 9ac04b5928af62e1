import { Injectable } from '@nestjs/common';
import { In } from 'typeorm';
import { CallEntity, CallTextEntity } from '../../gateway/apps/call.entity.js';
import type { Transaction } from '../../platform/database/database.js';
import { Extends } from '../../platform/extensions.js';
import {
  type Expired,
  type Prune,
  type Pruner,
  pruneRows,
  PRUNERS,
} from '../../workbench/evaluations/history/retention.js';
import { FoundQuestionEntity, QuestionHourEntity } from '../questions/found-question.entity.js';

@Injectable()
@Extends(PRUNERS)
export class CallPruner implements Pruner {
  readonly steps: readonly Prune[] = [
    pruneRows(CallTextEntity, 'createdAt'),
    pruneCalls,
    pruneRows(QuestionHourEntity, 'hour'),
    pruneRows(FoundQuestionEntity, 'lastSeenAt'),
  ];
}

/** Calls are stored in about the order of their times, so the oldest are found with no index on the time. */
async function pruneCalls(transaction: Transaction, { before, namespaceId, limit }: Expired): Promise<number> {
  const oldest: CallEntity[] = await transaction.find(CallEntity, {
    select: { id: true, createdAt: true },
    where: namespaceId === undefined ? {} : { namespaceId },
    order: { id: 'ASC' },
    take: limit,
  });
  const ids: number[] = oldest.filter(({ createdAt }) => createdAt < before.getTime()).map(({ id }) => id);
  if (ids.length > 0) await transaction.delete(CallEntity, { id: In(ids) });
  // A few that are newer, as after a step of the clock, must not end the round.
  return ids.length > limit / 2 ? limit : ids.length;
}
