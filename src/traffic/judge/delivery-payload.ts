import { stringifyJson } from '../../platform/json/json-text.js';
import { threadOf } from '../../workbench/connectors/incoming-event.js';
import type { HistoryEntry } from '../../workbench/evaluations/context/context-parts.js';
import type { StepDecisions } from '../../workbench/evaluations/evaluator.js';
import { toEvaluationDto } from '../../workbench/evaluations/history/evaluation.dto.js';
import type { Evaluation } from '../../workbench/evaluations/history/evaluation.entity.js';
import type { RuntimeTarget } from '../../workbench/rules/chain.js';
import type { Reason } from '../../workbench/rules/verdict.js';
import type { StoredEvent } from './loaded-event.js';

export interface PayloadParts {
  readonly event: StoredEvent;
  readonly agent: string;
  /** Earlier messages that this agent has not seen. */
  readonly history: readonly HistoryEntry[];
  readonly runtime: RuntimeTarget | null;
  readonly runtimeReason?: Reason;
  readonly evaluation: Evaluation;
  readonly steps: StepDecisions;
}

/** The body of a delivery, in the shape of Standard Webhooks. */
export function deliveryPayload(
  id: string,
  { event: { stored, content, platform }, agent, history, runtime, runtimeReason, evaluation, steps }: PayloadParts,
): string {
  const { repository } = content;
  return stringifyJson({
    type: repository === undefined ? 'message.received' : 'repository.event',
    timestamp: stored.createdAt,
    data: {
      id,
      agent,
      message: content.message,
      conversation: { ...content.conversation, threadId: threadOf(content), platform, connector: stored.connector },
      repository: repository && { ...repository, isCollaborator: undefined },
      history,
      runtime,
      runtimeReason,
      evaluation: evidenceOf(evaluation, steps),
    },
  });
}

function evidenceOf(evaluation: Evaluation, asked: StepDecisions): object {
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
