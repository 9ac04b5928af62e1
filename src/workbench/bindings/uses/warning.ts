export type WarningCode =
  | 'decision_unasked'
  | 'nothing_to_observe'
  | 'no_default_for_otherwise'
  | 'no_default_while_observing'
  | 'no_default_for_direct'
  | 'misplaced_star'
  | 'authors_unused';

/** Something in a binding that is accepted but has no effect. The console words it by its code. */
export interface Warning {
  readonly code: WarningCode;
  /** The trigger, channel or repository that it is about. */
  readonly subject?: string;
}

const SENTENCES: Readonly<Record<WarningCode, (subject?: string) => string>> = {
  decision_unasked: (trigger) => `The decision is not asked while the trigger is ${trigger}`,
  nothing_to_observe: () => 'mode: observe has no effect without a decision',
  no_default_for_otherwise: (channel) =>
    `otherwise: default has no effect in the channel ${channel}, which has no default agent`,
  no_default_while_observing: (channel) =>
    `In observe mode the channel ${channel} delivers only mentions and replies, since it has no default agent`,
  no_default_for_direct: () =>
    'A direct message reaches only the agents that it mentions, since there is no defaultAgent',
  misplaced_star: (repository) =>
    `No repository matches ${repository}: a * can only be the whole last part, as in owner/*`,
  authors_unused: () => "authors has no effect: it says who may start a daemon's agent, and no watcher is on a daemon",
};

export function explainWarning({ code, subject }: Warning): string {
  return SENTENCES[code](subject);
}
