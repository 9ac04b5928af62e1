import type { Feature } from '../shell/feature';
import { admin } from './admin/feature';
import { apps } from './apps/feature';
import { decisions } from './decisions/feature';
import { evaluations } from './evaluations/feature';
import { lab } from './lab/feature';
import { models } from './models/feature';
import { overview } from './overview/feature';
import { playground } from './playground/feature';
import { routing } from './routing/feature';
import { settings } from './settings/feature';

/** In the order of the navigation. */
export const FEATURES: readonly Feature[] = [
  overview,
  playground,
  decisions,
  apps,
  routing,
  evaluations,
  lab,
  models,
  settings,
  admin,
];
