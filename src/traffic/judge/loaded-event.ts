import type { LoadedBinding } from '../../workbench/bindings/binding-loader.js';
import type { BindingPlaceEntity } from '../../workbench/bindings/binding-places.js';
import type { EventFacts } from '../../workbench/bindings/uses/binding-use.js';
import type { IncomingEvent } from '../../workbench/connectors/incoming-event.js';
import type { Gathered } from '../../workbench/connectors/platform-exchanges.js';
import type { HistoryEntry } from '../../workbench/evaluations/context/context-parts.js';
import type { EventEntity } from '../intake/event.entity.js';
import type { HoldEntity } from './holds/hold.entity.js';

/** What surrounds an event, for a model to read. */
export interface Surroundings extends Omit<Gathered, 'discussion'> {
  /** Oldest first. */
  readonly history: readonly HistoryEntry[];
  /** How much of the evaluation's time went on calls to a code host. */
  readonly spentMs: number;
}

/** An earlier event that a binding still holds. */
export interface HeldAhead extends Pick<HoldEntity, 'reason' | 'message'> {
  readonly isInThread: boolean;
  /** It has not been judged again in vain. */
  readonly isMoving: boolean;
}

/** All that judging needs to know of one event, as plain data. A preview's sample takes the same form. */
export interface LoadedEvent extends EventFacts {
  readonly namespaceId: number;
  readonly content: IncomingEvent;
  readonly platform: string;
  /** Those that are to judge it. */
  readonly bindings: readonly LoadedBinding[];
  /** The bindings that choose its agents' runtimes. */
  readonly runtimes: readonly LoadedBinding[];
  /** The agents that already have a delivery of it. */
  readonly served: readonly string[];
  /** By binding id. */
  readonly heldAhead: ReadonlyMap<number, HeldAhead>;
  /** Whether it is being judged again after a hold. */
  readonly wasHeld: boolean;
  /** Why the code host could not say whether the sender has write access. */
  readonly senderUnknown?: string;
  readonly surroundings: Surroundings;
}

export interface StoredEvent extends LoadedEvent {
  readonly stored: EventEntity;
  readonly keepsText: boolean;
  readonly learned?: BindingPlaceEntity;
}
