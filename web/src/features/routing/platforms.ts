import type { BindingUse } from '../../../../src/workbench/bindings/uses/binding-use';
import type { Schemas } from '../../api/client';

export type PlatformName = Schemas['ConnectorSpecDto']['platform'];

interface Platform {
  /** The generic one has no name of its own. */
  readonly name?: string;
  readonly carries: BindingUse['carries'];
  /** Whether the platform makes the secret, where others take ours. */
  readonly givesSecret: boolean;
  readonly fields: readonly Exclude<keyof Schemas['ConnectorSpecDto'], 'platform' | 'secret'>[];
}

const WITH_API: Platform['fields'] = ['token', 'baseUrl', 'botUserId'];

export const PLATFORMS: Readonly<Record<PlatformName, Platform>> = {
  slack: { name: 'Slack', carries: 'chat', givesSecret: true, fields: WITH_API },
  github: { name: 'GitHub', carries: 'repositories', givesSecret: false, fields: WITH_API },
  gitlab: { name: 'GitLab', carries: 'repositories', givesSecret: false, fields: WITH_API },
  gitea: { name: 'Gitea', carries: 'repositories', givesSecret: false, fields: WITH_API },
  linear: { name: 'Linear', carries: 'chat', givesSecret: true, fields: ['botUserId'] },
  generic: { carries: 'chat', givesSecret: false, fields: ['replyUrl', 'botUserId'] },
};

export const PLATFORM_NAMES: readonly PlatformName[] = Object.keys(PLATFORMS) as PlatformName[];

export function platformsThatCarry(carried: BindingUse['carries']): PlatformName[] {
  return PLATFORM_NAMES.filter((name) => PLATFORMS[name].carries === carried);
}
