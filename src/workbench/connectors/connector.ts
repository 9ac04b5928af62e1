import { ExtensionPoint } from '../../platform/extensions.js';
import type { KindOf } from '../../resources/resource-store.js';
import type { Resource } from '../../resources/resource.entity.js';
import type { ConnectorSpecDto } from './connector.dto.js';

export interface ConnectorState {
  readonly platform: string;
  readonly carries: 'chat' | 'repositories';
  /** The platform's id for the account that our agents speak as. */
  readonly account?: string;
}

export type Connector = Resource<ConnectorSpecDto, ConnectorState>;

export const CONNECTORS: KindOf<Connector> = { name: 'Connector' };

/** What a connector's status tells of the events that have come through it. */
export interface ConnectorTraffic {
  lastReceivedAt(connectorId: number): Promise<Date | null>;
}

export const CONNECTOR_TRAFFIC: ExtensionPoint<ConnectorTraffic> = new ExtensionPoint();
