import type { LoadedBinding } from '../../workbench/bindings/binding-loader.js';
import type { BindingContent } from '../../workbench/bindings/binding.js';
import { strategyOf } from '../../workbench/bindings/uses/uses.js';
import type { IncomingEvent, RepositoryFacts } from '../../workbench/connectors/incoming-event.js';
import { partsOfSample, type PullRequest } from '../../workbench/evaluations/context/context-parts.js';
import { agentsNamedIn } from '../intake/mentions.js';
import type { LoadedEvent } from './loaded-event.js';
import type { TryBindingDto } from './preview.dto.js';

/** A sample as the event that it stands for. */
export function sampleEvent(binding: LoadedBinding, request: TryBindingDto, platform: string): LoadedEvent {
  const { sample, mentions = [], thread, channel, direct, stranger = false, subject } = request;
  const { currentMessage, history } = partsOfSample(sample);
  const content: IncomingEvent = {
    identity: 'sample',
    conversation: { id: channel ?? binding.spec.channels?.[0] ?? 'sample', isDirect: direct },
    threadId: thread && 'thread',
    message: { id: 'sample', text: sample.text, sender: currentMessage.sender },
    repository: repositoryOf(binding, request),
  };
  const pullRequest: PullRequest | undefined =
    subject?.diff === undefined
      ? undefined
      : { commitMessages: [], files: [{ path: 'sample', patch: subject.diff }], filesTruncated: false };
  return {
    namespaceId: binding.namespaceId,
    content,
    platform,
    channel: content.conversation.id,
    isDirect: direct,
    bindings: [binding],
    runtimes: [],
    served: [],
    heldAhead: new Map(),
    wasHeld: false,
    named: [...new Set([...mentions, ...agentsNamedIn(sample.text, binding.state.agents)])],
    mentionsOurAccount: false,
    thread: (thread ?? []).map((agent) => ({ agent })),
    isTrusted: !stranger,
    surroundings: { history, pullRequest, gaps: [], spentMs: 0 },
  };
}

function repositoryOf({ spec }: BindingContent, { sample, subject }: TryBindingDto): RepositoryFacts | undefined {
  if ((strategyOf(spec).carries ?? (subject ? 'repositories' : 'chat')) === 'chat') return undefined;
  const { events = subject?.diff === undefined ? 'issues' : 'pull_requests', repository: name = 'sample/sample' } =
    spec;
  const kind: string = events === 'issues' ? 'issue' : 'pull_request';
  const { title, body = '' } = subject ?? {
    title: sample.text.slice(0, 200).split('\n', 1)[0]!.toWellFormed(),
    body: sample.text,
  };
  return {
    id: 'sample',
    name,
    events,
    event: { name: kind, action: subject ? 'commented' : 'opened' },
    subject: { kind, number: 1, title, body },
  };
}
