import { Injectable } from '@nestjs/common';
import type { Transaction } from '../../platform/database/database.js';
import { conflict } from '../../platform/errors/api-error.js';
import { InvalidInput, savingResource } from '../../platform/errors/invalid-input.js';
import { JsonText } from '../../platform/json/json-text.js';
import type { Member } from '../../resources/resource-kind.js';
import { ResourcesService, type Scope } from '../../resources/resources.service.js';
import type { BindingSpecDto } from '../../workbench/bindings/binding.dto.js';
import { type Binding, chainOf } from '../../workbench/bindings/binding.js';
import { BindingKind } from '../../workbench/bindings/binding.kind.js';
import { type Chain, ROOT, type Step, stepsOf } from '../../workbench/rules/chain.js';
import type { Condition } from '../../workbench/rules/condition.js';
import { ExperimentsService, type OpenExperiment } from '../experiments/experiments.service.js';
import { listed } from '../files/table.js';
import { sum } from '../statistics/sums.js';
import type { FitWithBaseline } from './fitting.js';
import { MeasurementCheck } from './measurement-check.js';
import { withCondition } from './rule-edit.js';
import { conditionAt, thresholdOn, type ThresholdTarget } from './target.js';
import { type AppliedFit, ThresholdFitEntity } from './threshold-fit.entity.js';
import type {
  AppliedThresholdDto,
  ApplyThresholdDto,
  PerformanceDto,
  SetThresholdDto,
  WrittenRulesDto,
} from './threshold.dto.js';
import { targetIn, ThresholdsService } from './thresholds.service.js';

/** Writes a threshold into a binding. One that is fitted leaves a record of what it was fitted on. */
@Injectable()
export class ApplyThresholdService {
  constructor(
    private readonly resources: ResourcesService,
    private readonly bindings: BindingKind,
    private readonly experiments: ExperimentsService,
    private readonly thresholds: ThresholdsService,
    private readonly measurements: MeasurementCheck,
  ) {}

  async apply(scope: Scope, id: number, request: ApplyThresholdDto): Promise<AppliedThresholdDto> {
    const opened: OpenExperiment = await this.experiments.open(scope, id, 'update');
    await this.measurements.requireAsMeasured(opened, true);
    const fitting: FitWithBaseline = await this.thresholds.fitOn(opened, request);
    const { result: fitted } = fitting;
    if (fitted.threshold === null) throw conflict(fitted.message, 'fit_changed');
    if (fitted.condition === null)
      throw conflict('Only a condition that matches every answer keeps this promise', 'matches_everything');
    if (fitted.threshold !== (request.threshold ?? fitted.threshold)) {
      throw conflict(
        `The rows now give the threshold ${fitted.threshold}, not ${request.threshold}. Nothing was written`,
        'fit_changed',
      );
    }
    const fit: AppliedFit = recordOf(opened, fitting);

    return { ...fitted, ...(await this.write(scope, opened, request, { ...fitted, condition: fit.condition }, fit)) };
  }

  /** A threshold that someone chose comes with no promise, so no fit is recorded. */
  async set(scope: Scope, id: number, request: SetThresholdDto): Promise<WrittenRulesDto> {
    const opened: OpenExperiment = await this.experiments.open(scope, id, 'update');
    await this.measurements.requireAsMeasured(opened, false);
    const target: ThresholdTarget = targetIn(opened.question, request);
    const threshold: number = thresholdOn(target, request.threshold);
    return this.write(scope, opened, request, { ...target, condition: conditionAt(target, threshold)! });
  }

  private async write(
    scope: Scope,
    { decision }: OpenExperiment,
    place: Pick<ApplyThresholdDto, 'binding' | 'step'>,
    { condition, side, answers }: Pick<ThresholdTarget, 'side' | 'answers'> & { condition: Condition },
    fit?: AppliedFit,
  ): Promise<WrittenRulesDto> {
    let step: string = ROOT;
    const edit = async (binding: Binding, _member: Member, transaction: Transaction): Promise<JsonText> => {
      const [stepId, found] = stepAsking(binding, decision.name, place.step);
      const rules: Step['rules'] | undefined = withCondition(found, condition, side);
      if (rules === undefined)
        throw conflict(
          `Step ${stepId} has no condition for ${listed(answers)}. Add one, then apply`,
          'no_such_condition',
        );
      step = stepId;
      if (fit !== undefined) {
        await transaction.upsert(
          ThresholdFitEntity,
          { bindingId: binding.id, step, fit, isWithdrawn: false } as object,
          ['bindingId', 'step'],
        );
      }
      const spec: Readonly<BindingSpecDto> = binding.spec;
      return JsonText.of(
        stepId === ROOT ? { ...spec, rules } : { ...spec, steps: { ...spec.steps, [stepId]: { ...found, rules } } },
      );
    };
    const { resource } = await savingResource('Binding', () =>
      this.resources.edit(this.bindings, scope, place.binding, edit),
    );
    return { binding: resource.name, step, rules: stepsOf(chainOf(resource)!).get(step)!.rules };
  }
}

function stepAsking(binding: Binding, decision: string, wanted?: string): [string, Step] {
  const chain: Chain | undefined = chainOf(binding);
  const asking: [string, Step][] = [...(chain === undefined ? [] : stepsOf(chain))].filter(
    ([, step]) => step.decision === decision,
  );
  if (asking.length === 0) throw conflict(`Binding '${binding.name}' does not ask the decision '${decision}'`);
  const named: [string, Step][] = asking.filter(([id]) => id === (wanted ?? id));
  if (named.length === 1) return named[0]!;
  throw InvalidInput.at(['step'], `must be one of ${listed(asking.map(([id]) => id))}`);
}

function recordOf(
  { experiment, decision, user }: OpenExperiment,
  { result, answeredBy, answers }: FitWithBaseline,
): AppliedFit {
  const parts: PerformanceDto[] = [result.fitted!, result.heldOut!];
  return {
    experimentId: experiment.id,
    decisionId: decision.id,
    version: decision.state.version,
    model: decision.state.model,
    // Imported answers carry the name that their importer gave, which may be an alias.
    answeredBy: experiment.model === null ? [] : answeredBy,
    answers,
    share: { answers: sum(parts, ({ rows }) => rows), matched: sum(parts, ({ matched }) => matched) },
    condition: result.condition as Condition,
    side: result.side,
    threshold: result.threshold!,
    promise: result.promise,
    appliedBy: user.userName,
    appliedAt: new Date().toISOString(),
  };
}
