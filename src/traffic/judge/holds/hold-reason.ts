import type { CannotRun } from '../../../workbench/rules/situation.js';

export type HoldReason = CannotRun | 'paused' | 'unavailable' | 'sender_unknown' | 'binding_removed' | 'fault';

/** Whether asking again may be all that it takes, and so whether the cause may lie in this one message. */
export function mayPass({ reason }: { readonly reason: HoldReason }): boolean {
  return reason === 'unavailable' || reason === 'sender_unknown';
}
