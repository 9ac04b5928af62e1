import { Injectable } from '@nestjs/common';
import type { Reader } from '../platform/database/database.js';

type Holds = (reader: Reader, namespaceId: number) => Promise<boolean>;

/** Later modules say here what they keep in a namespace, so that a team is never deleted from under it. */
@Injectable()
export class TeamContents {
  private readonly kinds: Map<string, Holds> = new Map();

  register(plural: string, holds: Holds): void {
    this.kinds.set(plural, holds);
  }

  async heldBy(reader: Reader, namespaceId: number): Promise<string[]> {
    const held: string[] = [];
    for (const [plural, holds] of this.kinds) {
      if (await holds(reader, namespaceId)) held.push(plural);
    }
    return held;
  }
}
