import { Injectable } from '@nestjs/common';
import { IsNull, Not } from 'typeorm';
import { envText } from '../../gateway/catalog/model-document.js';
import { Database } from '../../platform/database/database.js';
import { conflict } from '../../platform/errors/api-error.js';
import { EvaluationStepEntity } from '../../workbench/evaluations/history/evaluation.entity.js';
import { DecisionAccess } from '../../workbench/library/decision-access.js';
import type { Decision, RevokedDecision, RunnableDecision } from '../../workbench/library/decision.js';
import { type Change, changesBetween } from '../../workbench/library/versions/changes.js';
import { UNNAMED_MODEL } from '../experiments/experiment.entity.js';
import type { OpenExperiment } from '../experiments/experiments.service.js';
import { listed, quoted } from '../files/table.js';

/** A threshold means nothing for another question or another model than those that were measured. */
@Injectable()
export class MeasurementCheck {
  constructor(
    private readonly database: Database,
    private readonly access: DecisionAccess,
  ) {}

  /** Answers that were imported with no model's name are taken on trust, unless a promise would rest on them. */
  async requireAsMeasured(
    { experiment, decision, questionText: question }: OpenExperiment,
    isPromised: boolean,
  ): Promise<void> {
    const [change]: Change[] = changesBetween(
      { question, model: experiment.model ?? decision.state.model },
      decision.state,
    );
    if (change !== undefined) {
      const what: string = change.field === 'model' ? `the model '${decision.state.model.name}'` : 'another question';
      throw conflict(
        `Decision '${decision.name}' now has ${what}, unlike this experiment. Save the decision as it was measured, or measure it as it is`,
        'not_as_measured',
      );
    }

    const isUnnamed: boolean = experiment.modelName === UNNAMED_MODEL;
    if (experiment.model !== null || (isUnnamed && !isPromised)) return;
    const names: string[] = await this.namesOfModel(decision);
    if (!isUnnamed && names.includes(experiment.modelName)) return;
    const source: string = isUnnamed ? 'with no model' : `for the model ${quoted(experiment.modelName)}`;
    throw conflict(
      `These answers were imported ${source}, and decision '${decision.name}' uses ${listed(names)}. Import answers of that model with its name as \`model\`, or run an experiment`,
      'answers_of_other_model',
    );
  }

  /** What its model is called here, at its provider, and in its latest answer. */
  private async namesOfModel(decision: Decision): Promise<string[]> {
    const { id: decisionId, name, namespaceId, state } = decision;
    const prepared: RunnableDecision | RevokedDecision = await this.access.prepare(decision);
    const latest: EvaluationStepEntity | null = await this.database.read.findOne(EvaluationStepEntity, {
      where: { namespaceId, decision: name, decisionId, version: state.version, answeredBy: Not(IsNull()) },
      order: { evaluationId: 'DESC' },
    });
    const atProvider: string | undefined =
      prepared.status === 'ready' ? envText(prepared.model.document, 'model_id') : undefined;
    return [...new Set([state.model.name, atProvider || [], latest?.answeredBy ?? []].flat())];
  }
}
