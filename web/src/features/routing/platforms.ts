import type { Schemas } from '../../api/client';

export type PlatformName = Schemas['ConnectorSpecDto']['platform'];

interface Platform {
  /** The generic one has no name of its own. */
  readonly name?: string;
  readonly isCodeHost: boolean;
  /** Whether the platform makes the secret, where others take ours. */
  readonly givesSecret: boolean;
  readonly fields: readonly Exclude<keyof Schemas['ConnectorSpecDto'], 'platform' | 'secret'>[];
}

const WITH_API: Platform['fields'] = ['token', 'baseUrl', 'botUserId'];

export const PLATFORMS: Readonly<Record<PlatformName, Platform>> = {
  slack: { name: 'Slack', isCodeHost: false, givesSecret: true, fields: WITH_API },
  github: { name: 'GitHub', isCodeHost: true, givesSecret: false, fields: WITH_API },
  gitlab: { name: 'GitLab', isCodeHost: true, givesSecret: false, fields: WITH_API },
  gitea: { name: 'Gitea', isCodeHost: true, givesSecret: false, fields: WITH_API },
  linear: { name: 'Linear', isCodeHost: false, givesSecret: true, fields: ['botUserId'] },
  generic: { isCodeHost: false, givesSecret: false, fields: ['replyUrl', 'botUserId'] },
};
