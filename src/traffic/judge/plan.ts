import type { Agent } from '../../workbench/agents/agent.js';
import type { LoadedBinding } from '../../workbench/bindings/binding-loader.js';
import type { NewEvaluation } from '../../workbench/evaluations/history/evaluation-recorder.js';
import { type Reason, type Verdict, verdictOf } from '../../workbench/rules/verdict.js';
import type { HoldEntity } from './holds/hold.entity.js';

/** What judging one event decided to record, deliver and hold. Plain data: nothing has been written yet. */
export interface Plan {
  readonly evaluations: readonly PlannedEvaluation[];
  readonly holds: readonly PlannedHold[];
}

export interface PlannedEvaluation {
  /** The binding that judged, if one did. */
  readonly binding?: LoadedBinding;
  readonly record: Omit<NewEvaluation, 'source'>;
  /** What is done, which differs from the verdict on record only in observe mode. */
  readonly action: Verdict;
  readonly deliveries: readonly PlannedDelivery[];
}

export interface PlannedDelivery {
  readonly agent: Agent;
  /** The most earlier messages to send with it. */
  readonly historyLimit: number;
  /** What the agent's runtime binding chose, if it has one. */
  readonly runtime?: PlannedEvaluation;
}

export interface PlannedHold extends Pick<
  HoldEntity,
  'bindingId' | 'binding' | 'state' | 'reason' | 'message' | 'watchers'
> {
  readonly isLatecomer?: boolean;
  /** What judging found, if it got that far. */
  readonly evaluation?: PlannedEvaluation;
}

export function isHold(planned: PlannedEvaluation | PlannedHold): planned is PlannedHold {
  return 'state' in planned;
}

/** An evaluation for which no rule was asked. */
export function unjudged(
  namespaceId: number,
  reason: Reason,
  { binding, agents = [], askedBy }: { binding?: string; agents?: readonly string[]; askedBy?: string } = {},
): PlannedEvaluation {
  const verdict: Verdict = verdictOf({}, agents.length > 0 ? 'bypassed' : 'blocked', reason, { agents });
  return {
    record: { namespaceId, binding, askedBy, outcome: verdict.outcome, reason, verdict },
    action: verdict,
    deliveries: [],
  };
}
