import type { LoadedBinding } from '../../workbench/bindings/binding-loader.js';
import type { ContextParts } from '../../workbench/evaluations/context/context-parts.js';
import type { Situation } from '../../workbench/rules/situation.js';
import { entryOf } from '../intake/event-log.js';
import type { LoadedEvent } from './loaded-event.js';

/** All that this binding's models could be sent about the event, before any of it is cut. */
export function contextOf(event: LoadedEvent, { spec, agents }: LoadedBinding, situation: Situation): ContextParts {
  const {
    content,
    platform: source,
    surroundings: { history, pullRequest, gaps },
  } = event;
  const agent: ContextParts['agent'] =
    spec.agent === undefined ? undefined : { name: spec.agent, description: agents.get(spec.agent)?.spec.description };
  const shared: ContextParts = { currentMessage: entryOf(content), history, historyLimit: spec.history, agent, gaps };

  if (content.repository !== undefined) {
    const { name, event: action, subject } = content.repository;
    return { ...shared, facts: { source, event: action, repository: name }, subject, pullRequest };
  }
  const { name, topic } = content.conversation;
  const addressing: object = {
    mentions: situation.mentions ?? event.named,
    target: spec.agent,
    participants: event.thread.map((each) => each.agent),
  };
  // A binding that has a connector is always on the same platform, so that would tell its model nothing.
  return {
    ...shared,
    facts: { source: spec.connector === undefined ? source : undefined, conversation: { name, topic }, addressing },
  };
}
