import type { Readiness } from '../../workbench/bindings/binding-readiness.js';
import { type BindingContent, defaultAgentIn } from '../../workbench/bindings/binding.js';
import type { IncomingEvent } from '../../workbench/connectors/incoming-event.js';
import type { Gathered } from '../../workbench/connectors/platform-exchanges.js';
import type { Entry, Material } from '../../workbench/evaluations/context/material.js';
import type { Situation } from '../../workbench/rules/situation.js';
import { entryOf } from '../intake/event-log.js';

/** An event with what is known around it. A live event and a preview's sample are judged alike from here on. */
export interface Occasion {
  readonly event: IncomingEvent;
  readonly platform: string;
  /** The agents that the message names, and whether it mentions the account that they all speak as. */
  readonly named: readonly string[];
  readonly mentionsOurAccount: boolean;
  /** The agents that have the thread, its owner first. */
  readonly threadAgents: readonly string[];
  /** Whether a repository event's sender may start a command on a team's machine. */
  readonly isTrusted: boolean;
  /** Read only if a model is asked. */
  surroundings(historyLimit?: number): Promise<Gathered & { readonly history: readonly Entry[] }>;
}

/** Those of `agents` that a text names as `@name`, in any letter case. */
export function agentsNamedIn(text: string, agents: Iterable<string>): string[] {
  return [...new Set(agents)].filter((agent) => {
    const literal: string = agent.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&');
    // `@billing` is not in `me@billing.example` or in `@billing-eu`.
    return new RegExp(`(?<![\\w.@-])@${literal}(?![\\w-]|\\.\\w)`, 'iu').test(text);
  });
}

export function situationOf(
  { spec, state }: BindingContent,
  { status, agents }: Readiness,
  occasion: Occasion,
): Situation {
  const { event, named, threadAgents } = occasion;
  const chat: Situation = { status, direct: event.conversation.isDirect, thread: { agents: threadAgents } };
  // A gate with another trigger is never stopped for review, so its agent may be gone.
  const down: string[] = state.agents.filter((agent) => !agents.has(agent));
  switch (spec.use) {
    case 'channel':
      return {
        ...chat,
        down,
        agent: spec.agent,
        trigger: spec.trigger,
        mentions: mentionsAtGate(spec.agent!, occasion),
      };
    case 'shared_bot':
      return {
        ...chat,
        down,
        thread: { agents: threadAgents.filter((agent) => agents.has(agent)) },
        mentions: named.filter((agent) => agents.has(agent)),
        defaultAgent: defaultAgentIn(spec, event.conversation.id),
      };
    case 'repository':
      return {
        status,
        down,
        candidates: state.agents.filter((name) => occasion.isTrusted || agents.get(name)?.spec.daemon === undefined),
      };
    case 'runtime':
      return { status };
  }
}

export async function materialFor(
  { spec }: BindingContent,
  { agents }: Readiness,
  situation: Situation,
  occasion: Occasion,
): Promise<Material> {
  const { event, platform: source } = occasion;
  const { history, pullRequest, gaps } = await occasion.surroundings(spec.history);
  const agent: Material['agent'] =
    spec.agent === undefined ? undefined : { name: spec.agent, description: agents.get(spec.agent)?.spec.description };
  const shared: Material = { currentMessage: entryOf(event), history, historyLimit: spec.history, agent, gaps };

  if (event.repository !== undefined) {
    const { name, event: action, subject } = event.repository;
    return { ...shared, facts: { source, event: action, repository: name }, subject, pullRequest };
  }
  const { name, topic } = event.conversation;
  const addressing: object = {
    mentions: situation.mentions ?? occasion.named,
    target: spec.agent,
    participants: occasion.threadAgents,
  };
  return {
    ...shared,
    facts: { source: spec.use === 'runtime' ? source : undefined, conversation: { name, topic }, addressing },
  };
}

/** A mention of the shared account is meant for every agent behind it, unless the message names one. */
function mentionsAtGate(agent: string, { named, mentionsOurAccount }: Occasion): readonly string[] {
  return mentionsOurAccount && named.length === 0 ? [agent] : named;
}
