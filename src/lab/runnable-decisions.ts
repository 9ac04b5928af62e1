import { Injectable } from '@nestjs/common';
import { forbidden } from '../platform/errors/api-error.js';
import { explained, type ExplainedUnavailable } from '../workbench/evaluations/unavailability.js';
import { DecisionAccess, type Variant } from '../workbench/library/decision-access.js';
import type { Decision, RevokedDecision, RunnableDecision } from '../workbench/library/decision.js';

export function lostAccessTo({ model }: Variant): ExplainedUnavailable {
  return explained('access_revoked', `The model '${model.name}' is gone, or closed to whoever started this`);
}

/** The lab runs a decision with the access of whoever started the work, and not of whoever saved the decision. */
@Injectable()
export class RunnableDecisions {
  constructor(private readonly access: DecisionAccess) {}

  async find(decision: Decision, variant: Variant): Promise<RunnableDecision | undefined> {
    const prepared: RunnableDecision | RevokedDecision = await this.access.prepare(decision, variant);
    return prepared.status === 'ready' ? prepared : undefined;
  }

  async require(decision: Decision, variant: Variant): Promise<RunnableDecision> {
    const runnable: RunnableDecision | undefined = await this.find(decision, variant);
    if (runnable === undefined)
      throw forbidden(`The model '${variant.model.name}' is gone, or closed to you`, 'model_closed');
    return runnable;
  }
}
