import { createHash } from 'node:crypto';
import type { RowOrigin, RowProvenance } from '../statistics/evidence.js';
import { exampleKeyOf } from './examples.js';

/** The label of a row that is still to be labelled. */
export const UNLABELLED: string = '';

/** A row as a file or an evaluation gives it. */
export interface RowContent {
  readonly fileRow: number | null;
  readonly text: string;
  readonly label: string;
  readonly state: string | null;
  readonly origin: RowOrigin;
  readonly fingerprint: number;
}

/** A stored row without its text. */
export interface RowLabel extends RowProvenance {
  readonly id: number;
  readonly label: string;
}

/** The same for rows that repeat each other. One that came from an evaluation is known by all that was sent. */
export function fingerprintOf({ text, state }: Pick<RowContent, 'text' | 'state'>): number {
  return hashOf(state ?? exampleKeyOf(text));
}

/** A whole number that is as good as random, and the same each time. */
export function hashOf(text: string): number {
  return createHash('sha256').update(text).digest().readUIntBE(0, 6);
}
