import { Injectable } from '@nestjs/common';
import { JsonText } from '../../../platform/json/json-text.js';
import { ResourceStore } from '../../../resources/resource-store.js';
import { DECISIONS } from '../../library/decision.js';
import { VersionsService } from '../../library/versions/versions.service.js';
import { type EvaluationDto, toEvaluationDto } from './evaluation.dto.js';
import type { Evaluation } from './evaluation.entity.js';

/** An evaluation in full: with its input, and each question and condition as it stood when it was asked. */
@Injectable()
export class EvaluationDetails {
  constructor(
    private readonly versions: VersionsService,
    private readonly store: ResourceStore,
  ) {}

  async of(evaluation: Evaluation): Promise<EvaluationDto> {
    const view: EvaluationDto = toEvaluationDto(evaluation);
    view.input = evaluation.input ? JsonText.parse(evaluation.input) : undefined;
    for (const [index, { step, decisionId, version }] of evaluation.steps.entries()) {
      const question: string | undefined =
        version === null ? undefined : (await this.versions.find(decisionId, version))?.question;
      view.steps[index]!.question = question === undefined ? undefined : JsonText.parse(question);
      view.steps[index]!.conditions = evaluation.detail.conditions?.[step];
      if ((await this.store.findById(DECISIONS, decisionId)) === undefined) view.steps[index]!.isDeleted = true;
    }
    return view;
  }
}
