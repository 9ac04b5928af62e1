import type { User } from '../../identity/teams/user.entity.js';
import { ExtensionPoint } from '../../platform/extensions.js';
import type { JsonText } from '../../platform/json/json-text.js';

/** One document of an apply. */
export interface Manifest {
  /** Its place among the request's `items`. */
  readonly index: number;
  readonly kind: string;
  readonly namespace: string;
  readonly name: string;
  /** Whether it is a Model that is published for everyone. */
  readonly isPublic: boolean;
  readonly json: JsonText;
}

/** The part of a status that whoever applies a document needs to see. */
export interface AppliedStatus {
  readonly warnings?: readonly string[];
  readonly webhookUrl?: string;
}

export interface Applied {
  /** With `unchanged`, what the applier wrote is undone. */
  readonly result: 'created' | 'configured' | 'unchanged';
  /** Secrets that the server made just now. */
  readonly secrets?: Readonly<Record<string, string>>;
  readonly status?: AppliedStatus;
}

/** Saves documents as the caller's own create or replace would, inside the apply's transaction. */
export interface Applier {
  handles(kind: string): boolean;
  apply(user: User, manifest: Manifest): Promise<Applied>;
}

export const APPLIERS: ExtensionPoint<Applier> = new ExtensionPoint();
