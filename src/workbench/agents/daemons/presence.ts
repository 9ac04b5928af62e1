import type { Daemon, DaemonStatus } from './daemon.js';
import { PROTOCOL } from './protocol.js';

/** Whether a daemon has a command for an agent. A list says that it has, and which models that command can run. */
export type Offer = boolean | readonly string[];

/** What is known of a connected daemon. */
export interface Presence {
  /** The replica that holds its link, unless this server does. */
  readonly elsewhere?: string;
  readonly protocol: string;
  readonly connectedAt: Date;
  /** For each agent that the daemon has heard of. Undefined until it has answered. */
  readonly commands: ReadonlyMap<string, Offer> | undefined;
}

/** Whether the daemon can take work for all of these agents now. */
export function statusOf(daemon: Daemon, presence: Presence | undefined, agents: readonly string[]): DaemonStatus {
  const its = (state: DaemonStatus['state'], cause: string): DaemonStatus => ({
    state,
    message: `The daemon '${daemon.name}' ${cause}`,
  });
  if (presence === undefined) return its('daemon_offline', 'is not connected. Run verdict daemon on its machine');
  const { protocol, commands } = presence;
  if (protocol !== PROTOCOL)
    return its('unsupported', "speaks another protocol. Run the server's version of Verdict there");
  const unserved: string | undefined = agents.find((agent) => commands?.get(agent) === false);
  if (unserved !== undefined) return its('unsupported', `has no command for '${unserved}'. Add one on its machine`);
  if (commands !== undefined && agents.every((agent) => commands.has(agent))) return { state: 'ready' };
  return its('pending_sync', 'has not confirmed its agents yet');
}
