// What a server and a daemon say to each other over one WebSocket. The server asks and the daemon answers.
import type { OutboundRequest } from '../../../platform/outbound/outbound-client.js';
import type { OutboundFailure } from '../../../platform/outbound/outbound-error.js';

/** Rises when the two sides can no longer understand each other. */
export const PROTOCOL: string = '1';
export const PROTOCOL_HEADER: string = 'verdict-daemon-protocol';
export const LINK_PATH: string = '/api/v1/daemons/link';
export const DAEMON_TOKEN_PREFIX: string = 'vd_';

/** The server pings this often. Either side gives the other up after three beats of silence. */
export const HEARTBEAT_MS: number = 5000;
export const SILENCE_MS: number = 3 * HEARTBEAT_MS;

/** How many calls to providers a daemon makes at once, unless it says otherwise. */
export const USUAL_EVALUATIONS: number = 16;
export const MOST_EVALUATIONS: number = 1000;

/** Close codes after which a daemon must not connect again. */
export const REVOKED: number = 4401;
export const REPLACED: number = 4409;

/** How a command ended. The server puts it into words, so that nothing the command wrote is shown as an error. */
export interface CommandEnd {
  readonly end: 'exited' | 'killed' | 'timed out' | 'not started' | 'no command';
  readonly code?: number;
  readonly reply?: string;
}

export interface Forwarded {
  readonly failure?: OutboundFailure | 'full' | 'timed out';
  readonly status?: number;
  readonly retryAfter?: string;
  /** In base64. */
  readonly body?: string;
}

export interface Synced {
  /** The agents that it has no command for. */
  readonly unserved: string[];
  /** For each agent whose command lists them, the models that it can run. */
  readonly models?: [agent: string, models: string[]][];
  readonly maxEvaluations?: number;
}

export interface CommandRequest {
  readonly deliveryId: string;
  /** It changes when the server wants the command run again, and not when it has only missed how a run ended. */
  readonly run: number;
  readonly agent: string;
  readonly payload: string;
}

export interface Calls {
  /** These agents are now the daemon's. It says what it can do for them. */
  readonly sync: { request: { agents: string[] }; result: Synced };
  readonly deliver: { request: CommandRequest; result: CommandEnd };
  /** One call to a provider, key included. The daemon keeps nothing of it. */
  readonly evaluate: { request: Omit<OutboundRequest, 'signal'>; result: Forwarded };
}

export type ServerMessage =
  | { [Type in keyof Calls]: { id: number; type: Type; request: Calls[Type]['request'] } }[keyof Calls]
  | { id: number; type: 'cancel' };
