import { stringifyJson } from '../../platform/json/json-text.js';
import { threadOf } from '../../workbench/connectors/incoming-event.js';
import type { Entry } from '../../workbench/evaluations/context/material.js';
import type { Steps } from '../../workbench/evaluations/evaluator.js';
import { toEvaluationDto } from '../../workbench/evaluations/history/evaluation.dto.js';
import type { Evaluation } from '../../workbench/evaluations/history/evaluation.entity.js';
import type { RuntimeTarget } from '../../workbench/rules/chain.js';
import type { LiveOccasion } from './occasions.service.js';

export interface PayloadParts {
  readonly occasion: LiveOccasion;
  readonly agent: string;
  /** Earlier messages that this agent has not seen. */
  readonly history: readonly Entry[];
  readonly runtime: RuntimeTarget | null;
  readonly evaluation: Evaluation;
  readonly steps: Steps;
}

/** The body of a delivery, in the shape of Standard Webhooks. */
export function deliveryPayload(
  id: string,
  { occasion, agent, history, runtime, evaluation, steps }: PayloadParts,
): string {
  const { stored, event, platform } = occasion;
  const { repository } = event;
  return stringifyJson({
    type: repository === undefined ? 'message.received' : 'repository.event',
    timestamp: stored.createdAt,
    data: {
      id,
      agent,
      message: event.message,
      conversation: { ...event.conversation, threadId: threadOf(event), platform, connector: stored.connector },
      repository: repository && { ...repository, isCollaborator: undefined },
      history,
      runtime,
      evaluation: evidenceOf(evaluation, steps),
    },
  });
}

function evidenceOf(evaluation: Evaluation, asked: Steps): object {
  const { id, binding, mode, outcome, reason, explanation, steps } = toEvaluationDto(evaluation);
  const reached: object[] = steps
    .filter((step) => step.reached)
    .map(({ step, decision, version, model, answer, reason: failure }) => {
      // Criteria are left out: with their examples they can be far larger than the message.
      const { type, instructions } = asked.get(step)!.question;
      return { step, decision, version, question: { type, instructions }, answer, reason: failure, model };
    });
  return { id, binding, mode, outcome, reason, explanation, steps: reached };
}
