export interface Kind {
  readonly name: string;
  readonly plural: string;
}

/** Each may refer only to those before it, so this is the order in which they are applied. */
export const KINDS: readonly Kind[] = [
  { name: 'Team', plural: 'teams' },
  { name: 'Model', plural: 'models' },
  { name: 'ProviderKey', plural: 'provider-keys' },
  { name: 'Decision', plural: 'decisions' },
  { name: 'App', plural: 'apps' },
  { name: 'Dataset', plural: 'datasets' },
  { name: 'Daemon', plural: 'daemons' },
  { name: 'Agent', plural: 'agents' },
  { name: 'Connector', plural: 'connectors' },
  { name: 'Binding', plural: 'bindings' },
];
