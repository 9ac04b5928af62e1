import type { User } from '../../identity/teams/user.entity.js';
import type { TraceHeaders } from '../../platform/tracing/tracing.js';
import type { MeteredCall } from '../billing/meter.js';
import type { Model } from '../catalog/model.entity.js';
import type { SealedCredential } from '../credentials/credentials.service.js';
import type { StoredWork } from './admission/stored-work.js';
import type { Requester } from './admission/turns.js';
import type { Relay } from './provider-client.js';
import type { DecisionRequest } from './question.js';

export interface ExecutionOrder extends Pick<MeteredCall, 'appCall' | 'onCost'> {
  /** For an App, the member who granted it the model. */
  readonly caller: User;
  /** As the catalog gave it for this caller, just now. */
  readonly model: Model;
  readonly request: DecisionRequest;
  readonly requestId: string;
  /** When a gateway request arrived, by `performance.now()`. */
  readonly receivedAt?: number;
  readonly trace?: TraceHeaders;
  /** Ends the call early, with the signal's reason. */
  readonly signal?: AbortSignal;
  /** On whose behalf the call is made, if not the caller's own. */
  readonly namespaceId?: number;
  /** A team's own key and endpoint, used in place of everything that the model has. */
  readonly ownKey?: SealedCredential;
  /** Where the call is made from, if it uses the team's own key. No other key ever leaves the server. */
  readonly relay?: Relay;
  /** For work that is stored, which waits for room where a caller would be refused. */
  readonly stored?: StoredWork;
  /** Leaves invalid answers out instead of failing, for a caller that may not need them all. */
  readonly acceptsPartial?: boolean;
}

export function requesterOf({ stored, caller, namespaceId = caller.namespaceId }: ExecutionOrder): Requester {
  return { priority: stored?.priority ?? 'caller', namespaceId };
}

/** The order's signal, for work that has no deadline of its own. */
export function signalOf({ signal }: ExecutionOrder): AbortSignal {
  return signal ?? new AbortController().signal;
}
