import type { Reader } from '../../platform/database/database.js';
import { ExtensionPoint } from '../../platform/extensions.js';

/** Something that a later module keeps in a namespace, so that a team is never deleted from under it. */
export interface TeamContent {
  /** As it ends the sentence "The team still holds …". */
  readonly contentName: string;
  isHeldIn(reader: Reader, namespaceId: number): Promise<boolean>;
}

export const TEAM_CONTENTS: ExtensionPoint<TeamContent> = new ExtensionPoint();
