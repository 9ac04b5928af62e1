import type { Relay } from '../../gateway/decisions/provider-client.js';
import { ExtensionPoint } from '../../platform/extensions.js';

/** Finds a daemon by name, for a decision that is tried there. */
export interface RelayFinder {
  relayNamed(namespaceId: number, daemon: string): Promise<Relay | undefined>;
}

export const RELAY_FINDER: ExtensionPoint<RelayFinder> = new ExtensionPoint();
