import type { FieldProblem } from '../../../platform/errors/invalid-input.js';
import type { BindingSpec } from './binding-use.js';
import { channelPlace, directPlace } from './places.js';

// What a channel's gate and a shared bot have in common.

export const CHAT_FIELDS: readonly (keyof BindingSpec)[] = ['channels', 'directMessages', 'judgeBots', 'paused'];

export function* channelProblems({ channels, directMessages }: BindingSpec): Generator<FieldProblem> {
  if (!channels?.length && !directMessages)
    yield { path: ['channels'], problem: 'must name at least one channel, unless directMessages is on' };
}

export function chatPlaces({ channels, directMessages }: BindingSpec, connectorId: number): string[] {
  const listed: string[] = [...new Set(channels)].map((id) => channelPlace(connectorId, id));
  return directMessages ? [...listed, directPlace(connectorId)] : listed;
}
