import type { Agent } from '../../workbench/agents/agent.js';
import { type LoadedBinding, situationOf } from '../../workbench/bindings/binding-loader.js';
import { chainOf } from '../../workbench/bindings/binding.js';
import { strategyOf } from '../../workbench/bindings/uses/uses.js';
import { actionOf, isHeld, screen, usualAgents } from '../../workbench/bindings/uses/verdicts.js';
import type { Asked } from '../../workbench/evaluations/evaluator.js';
import { explained, type ExplainedUnavailable } from '../../workbench/evaluations/unavailability.js';
import { conditionsByStep } from '../../workbench/rules/chain.js';
import type { Condition } from '../../workbench/rules/condition.js';
import { cannotRun, type CannotRun, type Situation } from '../../workbench/rules/situation.js';
import type { Reason, Verdict } from '../../workbench/rules/verdict.js';
import type { HoldReason } from './holds/hold-reason.js';
import type { HeldAhead, LoadedEvent } from './loaded-event.js';
import { isHold, type PlannedEvaluation, type PlannedHold, unjudged } from './plan.js';

// What can be said of an event and one binding without a model. All of it is pure.

/** What the binding does about the event, or undefined if a model must be asked first. */
export function screenEvent(event: LoadedEvent, binding: LoadedBinding): PlannedEvaluation | PlannedHold | undefined {
  const ignoredAs: Reason | undefined = reasonToIgnore(event, binding);
  if (ignoredAs !== undefined) return unjudged(event.namespaceId, ignoredAs, { binding: binding.name });
  if (event.senderUnknown !== undefined) {
    const { status, problems, spec } = binding;
    if (cannotRun(status) && spec.mode !== 'observe') return holdBy(binding, event, status, problems[0]!);
    return holdBy(binding, event, 'sender_unknown', senderUnknownMessage(event));
  }

  const situation: Situation = situationOf(binding, event);
  const verdict: Verdict | undefined = screen(binding.spec, situation);
  const screened: PlannedEvaluation | PlannedHold | undefined =
    verdict && evaluationOrHold(event, evaluationOf(binding, situation, verdict));
  if (screened !== undefined && (isHold(screened) || screened.action.agents.length === 0)) return screened;

  const ahead: HeldAhead | undefined = event.heldAhead.get(binding.id ?? 0);
  return ahead && waitsBehind(ahead, binding, situation)
    ? { ...holdBy(binding, event, ahead.reason, ahead.message), isLatecomer: ahead.isMoving }
    : screened;
}

/** The bindings for which it is worth reading what surrounds the event. */
export function bindingsThatMayAsk(event: LoadedEvent, isReleased: boolean): LoadedBinding[] {
  const bindings: readonly LoadedBinding[] = isReleased ? [] : event.bindings;
  const screened: ReturnType<typeof screenEvent>[] = bindings.map((binding) => screenEvent(event, binding));
  const mayDeliver: boolean =
    isReleased || screened.some((each) => each === undefined || (!isHold(each) && each.action.agents.length > 0));
  return [
    ...bindings.filter((_binding, index) => screened[index] === undefined),
    ...event.runtimes.filter(
      (runtime) => mayDeliver && screen(runtime.spec, situationOf(runtime, event)) === undefined,
    ),
  ];
}

export function evaluationOf(
  binding: LoadedBinding,
  situation: Situation,
  verdict: Verdict,
  asked?: Asked,
): PlannedEvaluation {
  const { namespaceId, name, spec } = binding;
  const action: Verdict = actionOf(spec, situation, verdict);
  const { outcome, reason } = verdict;
  const observed: Verdict | undefined = spec.mode === 'observe' ? action : undefined;
  const conditions: Record<string, Condition[]> | undefined = asked && conditionsByStep(chainOf(binding)!);
  return {
    binding,
    action,
    record: { namespaceId, binding: name, outcome, reason, verdict, situation, conditions, observed, asked },
    deliveries: [],
  };
}

/** An evaluation that reaches nobody, although no rule chose that, is not recorded. The event is held instead. */
export function evaluationOrHold(event: LoadedEvent, evaluation: PlannedEvaluation): PlannedEvaluation | PlannedHold {
  const { action, record } = evaluation;
  const binding: LoadedBinding = evaluation.binding!;
  // A pause turns new messages away, but whoever pauses a binding to mend it does not mean to lose what it holds.
  if (event.wasHeld && action.outcome === 'blocked' && action.reason === 'paused')
    return holdBy(binding, event, 'paused', 'The binding is paused');
  if (!isHeld(action)) return evaluation;
  if (action.failure === undefined) {
    const reason: CannotRun = cannotRun(action.reason) ? action.reason : 'needs_review';
    return {
      ...holdBy(binding, event, reason, binding.problems[0] ?? `The agent '${action.down[0]}' has been deleted`),
      evaluation,
    };
  }

  const { result, note } = record.asked?.steps.get(action.failure.step) ?? {};
  const { message, scope }: ExplainedUnavailable =
    result?.type === 'unavailable'
      ? result
      : explained(
          action.failure.reason,
          note?.advice ??
            (result?.type === 'refusal' ? 'The model refused to answer' : 'The model gave no usable answer'),
        );
  return {
    ...holdBy(binding, event, 'unavailable', message),
    state: scope === 'input' ? 'for_person' : 'in_line',
    evaluation,
  };
}

export function senderUnknownMessage({ senderUnknown }: LoadedEvent): string {
  return `The code host did not say whether the sender has write access. ${senderUnknown}`;
}

/** A stranger's event never starts a command on a team's machine. */
export function mayStart({ isTrusted }: LoadedEvent, { spec }: Agent): boolean {
  return isTrusted || spec.daemon === undefined;
}

function holdBy(binding: LoadedBinding, event: LoadedEvent, reason: HoldReason, message: string): PlannedHold {
  const { id, name, spec } = binding;
  const agents: readonly string[] = usualAgents(spec, situationOf(binding, { ...event, isTrusted: true }));
  return {
    bindingId: id ?? null,
    binding: name,
    state: 'in_line',
    reason,
    message,
    watchers: { agents, authors: spec.authors },
  };
}

/** A new event must not overtake those that its binding holds, unless it could go ahead as they cannot. */
function waitsBehind({ reason, isInThread }: HeldAhead, { spec }: LoadedBinding, situation: Situation): boolean {
  if (isInThread) return true;
  if (situation.direct || spec.mode === 'observe') return false;
  return reason !== 'unavailable' || usualAgents(spec, situation).length === 0;
}

/** Two bots that answered each other would never stop. On a code host a bot's pull request is work like any other. */
function reasonToIgnore({ content }: LoadedEvent, { spec }: LoadedBinding): Reason | undefined {
  if (content.isEcho) return 'echo';
  return content.message.sender.isBot && strategyOf(spec).carries === 'chat' && !spec.judgeBots
    ? 'from_bot'
    : undefined;
}
