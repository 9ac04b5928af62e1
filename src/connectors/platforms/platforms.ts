import { GENERIC } from './generic.js';
import type { Platform } from './platform.js';

export type PlatformName = 'generic';

export const PLATFORMS: Readonly<Record<PlatformName, Platform>> = { generic: GENERIC };

export const PLATFORM_NAMES: readonly string[] = Object.keys(PLATFORMS);
