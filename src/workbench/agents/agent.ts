import type { Transaction } from '../../platform/database/database.js';
import { ExtensionPoint } from '../../platform/extensions.js';
import type { KindOf } from '../../resources/resource-store.js';
import type { Resource } from '../../resources/resource.entity.js';
import type { AgentSpecDto } from './agent.dto.js';

export type Agent = Resource<AgentSpecDto, { readonly daemonId?: number }>;

export const AGENTS: KindOf<Agent> = { name: 'Agent' };
export const AGENT_TOKEN_PREFIX: string = 'va_';
/** Under the smallest limit of the platforms that replies are posted to. */
export const MAX_REPLY_LENGTH: number = 40_000;
/** The name of the generated secret that signs its deliveries. */
export const SIGNING_SECRET: string = 'signingSecret';

/**
 * An agent is known by its name. One that is deleted and made again is the same agent: it has the bindings, threads and
 * deliveries of the one before.
 */
export interface AgentUser {
  /** The ids of the resources that still name this new agent. */
  usersOfName(transaction: Transaction, agent: Agent): Promise<number[]>;
}

export const AGENT_USERS: ExtensionPoint<AgentUser> = new ExtensionPoint();
