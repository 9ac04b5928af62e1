import type { KindOf } from '../resources/resource-store.js';
import type { Resource } from '../resources/resource.entity.js';
import { CONNECTORS as ROUTED_CONNECTORS, type ConnectorState } from '../routing/connector-port.js';
import type { ConnectorSpecDto } from './connector.dto.js';

export type Connector = Resource<ConnectorSpecDto, ConnectorState>;

export const CONNECTORS: KindOf<Connector> = { name: ROUTED_CONNECTORS.name };
