import { Injectable } from '@nestjs/common';
import { LessThan, MoreThanOrEqual, type SelectQueryBuilder } from 'typeorm';
import type { Member } from '../../resources/resource-kind.js';
import type { Binding } from '../../workbench/bindings/binding.js';
import {
  type Evaluation,
  type EvaluationEntity,
  EvaluationStepEntity,
} from '../../workbench/evaluations/history/evaluation.entity.js';
import { HistoryService } from '../../workbench/evaluations/history/history.service.js';
import { letOthersRun, PAGE_ROWS } from '../pages.js';

/** The real events for which a binding asked a model, as far as a member may read them. */
@Injectable()
export class LiveHistory {
  constructor(private readonly history: HistoryService) {}

  /** The newest first. Those of an earlier binding of the same name are left out. */
  async latest(member: Member, { name, createdAt }: Binding, limit: number): Promise<Evaluation[]> {
    const visible: SelectQueryBuilder<EvaluationEntity> = await this.history.visibleTo(member);
    const steps: string = visible
      .subQuery()
      .select('1')
      .from(EvaluationStepEntity, 's')
      .where('s.evaluationId = e.id')
      .getQuery();
    const judged: SelectQueryBuilder<EvaluationEntity> = visible
      .andWhere({ binding: name, source: 'binding', createdAt: MoreThanOrEqual(createdAt) })
      .andWhere(`EXISTS ${steps}`)
      .orderBy('e.id', 'DESC');
    const found: Evaluation[] = [];
    while (found.length < limit) {
      const page: EvaluationEntity[] = await judged
        .clone()
        .andWhere({ id: LessThan(found.at(-1)?.id ?? Number.MAX_SAFE_INTEGER) })
        .limit(Math.min(PAGE_ROWS, limit - found.length))
        .getMany();
      found.push(...(await this.history.withSteps(page)));
      if (page.length < PAGE_ROWS) break;
      await letOthersRun();
    }
    return found;
  }
}
