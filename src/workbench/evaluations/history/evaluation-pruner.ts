import { Injectable } from '@nestjs/common';
import { Extends } from '../../../platform/extensions.js';
import { DecisionVersionEntity } from '../../library/versions/decision-version.entity.js';
import { EvaluationEntity, SentEntryEntity } from './evaluation.entity.js';
import { type Prune, type Pruner, pruneRows, PRUNERS } from './retention.js';

@Injectable()
@Extends(PRUNERS)
export class EvaluationPruner implements Pruner {
  readonly steps: readonly Prune[] = [
    pruneRows(EvaluationEntity, 'createdAt'),
    pruneRows(SentEntryEntity, 'neededUntil'),
    pruneRows(
      DecisionVersionEntity,
      'createdAt',
      `NOT EXISTS (SELECT 1 FROM resources r WHERE r.id = expired.decision_id)
       AND NOT EXISTS (SELECT 1 FROM evaluation_steps s WHERE s.decision_id = expired.decision_id)`,
    ),
  ];
}
