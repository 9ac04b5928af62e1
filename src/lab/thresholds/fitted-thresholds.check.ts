import { Injectable } from '@nestjs/common';
import { In } from 'typeorm';
import { Database } from '../../platform/database/database.js';
import { Extends } from '../../platform/extensions.js';
import { APPLY_CHECKS, type ApplyCheck, type Objection } from '../../resources/apply-check.js';
import { ResourceStore } from '../../resources/resource-store.js';
import { type Binding, BINDINGS, chainOf } from '../../workbench/bindings/binding.js';
import { type Decision, DECISIONS } from '../../workbench/library/decision.js';
import { type Chain, ROOT, type Step, stepsOf } from '../../workbench/rules/chain.js';
import { inWords } from '../statistics/promise.js';
import { isInPlace, thresholdsIn } from './rule-edit.js';
import { ThresholdFitEntity } from './threshold-fit.entity.js';

/**
 * Keeps an apply from undoing a fit, as a file that was written before the fit would. It objects to every fit that is
 * not in force, and the apply counts only the objections that are new.
 */
@Injectable()
@Extends(APPLY_CHECKS)
export class FittedThresholdsCheck implements ApplyCheck {
  constructor(
    private readonly database: Database,
    private readonly store: ResourceStore,
  ) {}

  async objectionsIn(namespaceId: number): Promise<Objection[]> {
    const bindings: Map<number, Binding> = new Map(
      (await this.store.all(BINDINGS, namespaceId)).map((each) => [each.id, each]),
    );
    const fits: ThresholdFitEntity[] = await this.database.read.findBy(ThresholdFitEntity, {
      bindingId: In([...bindings.keys()]),
      isWithdrawn: false,
    });
    const objections: Objection[] = [];
    for (const stored of fits) objections.push(...(await this.objectionsTo(stored, bindings.get(stored.bindingId)!)));
    return objections;
  }

  private async objectionsTo({ step: id, fit }: ThresholdFitEntity, binding: Binding): Promise<Objection[]> {
    const chain: Chain | undefined = chainOf(binding);
    const step: Step | undefined = chain && stepsOf(chain).get(id);
    const decision: Decision | undefined = await this.store.findById(DECISIONS, fit.decisionId);
    const asksIt: boolean = step !== undefined && step.decision === decision?.name;
    if (asksIt && isInPlace(fit, step!)) return [];

    const place: string = id === ROOT ? `Binding '${binding.name}'` : `Step '${id}' of binding '${binding.name}'`;
    const instead: number[] = asksIt ? thresholdsIn(step!, fit) : [];
    const change: string = instead.length === 0 ? 'remove it' : `change it to ${[...new Set(instead)].join(' and ')}`;
    return [
      {
        subject: `fit ${binding.id} ${id}`,
        message: `${place} has the threshold ${fit.threshold}, fitted for ${inWords(fit.promise)}, and this would ${change}. Write ${JSON.stringify(fit.condition)} into the file to keep it`,
        canBeForced: true,
      },
    ];
  }
}
