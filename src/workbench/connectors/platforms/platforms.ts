import { GITEA } from './code-hosts/gitea.js';
import { GITHUB } from './code-hosts/github.js';
import { GITLAB } from './code-hosts/gitlab.js';
import { GENERIC } from './generic.js';
import { LINEAR } from './linear.js';
import type { Platform } from './platform.js';
import { SLACK } from './slack/slack.js';

export type PlatformName = 'slack' | 'github' | 'gitlab' | 'gitea' | 'linear' | 'generic';

export const PLATFORMS: Readonly<Record<PlatformName, Platform>> = {
  slack: SLACK,
  github: GITHUB,
  gitlab: GITLAB,
  gitea: GITEA,
  linear: LINEAR,
  generic: GENERIC,
};

export const PLATFORM_NAMES: readonly string[] = Object.keys(PLATFORMS);
