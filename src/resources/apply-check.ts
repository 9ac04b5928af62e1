import { ExtensionPoint } from '../platform/extensions.js';

/** Something in a namespace that an apply must not bring about. */
export interface Objection {
  /** What it is about, such as one binding. One whose subject had an objection before the apply does not count. */
  readonly subject: string;
  readonly message: string;
  /** Whether an apply with `force` goes ahead all the same. */
  readonly canBeForced: boolean;
}

/** It is asked before and after an apply's changes, inside their transaction. */
export interface ApplyCheck {
  objectionsIn(namespaceId: number): Promise<Objection[]>;
}

export const APPLY_CHECKS: ExtensionPoint<ApplyCheck> = new ExtensionPoint();
