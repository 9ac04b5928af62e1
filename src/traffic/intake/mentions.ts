import type { IncomingEvent } from '../../workbench/connectors/incoming-event.js';

/** Those of `agents` that a text names as `@name`, in any letter case. */
export function agentsNamedIn(text: string, agents: Iterable<string>): string[] {
  return [...new Set(agents)].filter((agent) => {
    const literal: string = agent.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&');
    // `@billing` is not in `me@billing.example` or in `@billing-eu`.
    return new RegExp(`(?<![\\w.@-])@${literal}(?![\\w-]|\\.\\w)`, 'iu').test(text);
  });
}

/** Whether an edit addresses one of these agents, or their account, where the message did not before. */
export function addsMention(
  before: IncomingEvent,
  after: IncomingEvent,
  agents: readonly string[],
  account: string | undefined,
): boolean {
  const addressed = ({ message, mentions = [] }: IncomingEvent): string[] => [
    ...agentsNamedIn(message.text, agents).map((agent) => `agent ${agent}`),
    ...mentions.filter((id) => id === account),
  ];
  const earlier: string[] = addressed(before);
  return addressed(after).some((each) => !earlier.includes(each));
}
