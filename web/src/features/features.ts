import type { Feature } from '../shell/feature';
import { admin } from './admin/feature';
import { decisions } from './decisions/feature';
import { models } from './models/feature';
import { playground } from './playground/feature';
import { settings } from './settings/feature';

/** In the order of the navigation. */
export const FEATURES: readonly Feature[] = [playground, decisions, models, settings, admin];
