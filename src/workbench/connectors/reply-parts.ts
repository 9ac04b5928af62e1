import type { Connector } from './connector.js';
import { splitMarkdown } from './markdown/split.js';
import { PLATFORMS } from './platforms/platforms.js';

/** The messages that a reply is posted as: itself, unless it is too long for the connector's platform. */
export function partsOf({ spec }: Connector, reply: string): string[] {
  const { maxLength, render = (text: string): string => text } = PLATFORMS[spec.platform].replies ?? {};
  const parts: string[] = maxLength === undefined ? [] : splitMarkdown(reply, maxLength, render);
  return parts.length > 0 ? parts : [reply];
}

/** How long a thread's next message waits after one has been posted. */
export function pauseAfterPost({ spec }: Connector): number {
  return PLATFORMS[spec.platform].replies?.pauseMs ?? 0;
}
