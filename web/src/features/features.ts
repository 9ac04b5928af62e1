import type { Feature } from '../shell/feature';
import { playground } from './playground/feature';

/** In the order of the navigation. */
export const FEATURES: readonly Feature[] = [playground];
