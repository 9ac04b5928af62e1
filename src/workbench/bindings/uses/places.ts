// The keys under which bindings are found. Each ends in a full stop, because MySQL would ignore a trailing space.

export const channelPlace = (connectorId: number, id: string): string => `${connectorId} channel ${id}.`;

export const directPlace = (connectorId: number): string => `${connectorId} direct messages.`;

export const repositoryPlace = (connectorId: number, events: string, name: string): string =>
  `${connectorId} ${events} of ${name.toLowerCase()}.`;

export const repositoryIdPlace = (connectorId: number, events: string, id: string): string =>
  `${connectorId} ${events} with id ${id.slice(0, 100)}.`;

export const runtimePlace = (agent: string): string => `runtime of ${agent}.`;
