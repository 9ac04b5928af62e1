import { Injectable } from '@nestjs/common';
import { ExtensionPoint, Extensions } from '../../platform/extensions.js';
import type { SaveOptions } from '../../platform/validation/save-options.js';
import type { Namespace } from './namespaces.service.js';
import type { User } from './user.entity.js';

/** A user who leaves, is removed or is deactivated, with the namespaces that they no longer reach. */
export interface Departure {
  readonly user: User;
  readonly lost: readonly Namespace[];
}

/** Something that runs now, and would not after a departure. */
export interface Stop {
  /** Where it is, as the departing user reaches it. */
  readonly namespace: Namespace;
  readonly kind: string;
  readonly name: string;
  readonly reason: string;
  readonly usedBy: readonly { readonly kind: string; readonly name: string }[];
  /** Whether a user who may read in its namespace sees it. */
  isVisibleTo(user: User, namespace: Namespace): boolean;
}

/** Work that a later module runs on one person's access. It is asked before they go. */
export interface TiedWork {
  stoppedBy(departure: Departure): Promise<Stop[]>;
}

export const TIED_WORK: ExtensionPoint<TiedWork> = new ExtensionPoint();

@Injectable()
export class Departures {
  constructor(private readonly extensions: Extensions) {}

  /** Rehearses a change to learn what it takes from whom, lists what that stops, and then makes the change. */
  async carryOut<Result extends Departure>(
    change: (options: SaveOptions) => Promise<Result>,
    { dryRun }: SaveOptions,
  ): Promise<Result & { readonly stops: Stop[] }> {
    const rehearsed: Result = await change({ dryRun: true });
    const stops: Stop[] = [];
    for (const work of this.extensions.of(TIED_WORK)) {
      if (rehearsed.lost.length > 0) stops.push(...(await work.stoppedBy(rehearsed)));
    }
    return { ...(dryRun ? rehearsed : await change({ dryRun })), stops };
  }
}
