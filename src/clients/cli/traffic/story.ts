import type { EventDto } from '../../../traffic/intake/event.dto.js';
import type { StoryDeliveryDto, StoryDto, StoryMessageDto } from '../../../traffic/story/story.dto.js';
import type { EvaluationDto } from '../../../workbench/evaluations/history/evaluation.dto.js';
import { ApiClient, namespacePath } from '../api-client.js';
import { counted, oneLine, type OutputOptions, report } from '../output.js';
import { parseMessageId } from './held.js';
import { type ListLayout, type ListOptions, printNewest } from './requests.js';

export interface StoryOptions extends OutputOptions {
  readonly namespace: string;
}

const LAYOUT: ListLayout<EventDto> = {
  headings: ['ID', 'RECEIVED', 'STATUS', 'CHANNEL', 'MESSAGE'],
  whenEmpty: 'No message holds that text.',
  rowsOf: ({ id, createdAt, status, conversation, message }) => [
    [
      String(id),
      String(createdAt),
      status,
      conversation?.id ?? '',
      oneLine((message as { readonly text: string }).text),
    ],
  ],
};

export function search(text: string, options: StoryOptions & ListOptions): Promise<void> {
  return printNewest(`${namespacePath(options.namespace)}/events/search`, { text }, LAYOUT, options);
}

export async function tellStory(id: string, options: StoryOptions): Promise<void> {
  const story: StoryDto = await new ApiClient().get(
    `${namespacePath(options.namespace)}/events/${parseMessageId(id)}/story`,
  );
  report(options, story, () => linesOf(story).join('\n'));
}

function linesOf(story: StoryDto): string[] {
  const { id, createdAt, connector, conversation, message, holds, evaluations, omittedEvaluations, deliveries } = story;
  return [
    `Message ${id} from ${message.sender} in ${connector} ${conversation.id}, ${String(createdAt)}`,
    quoted(message, '  '),
    ...holds.map(
      ({ binding, waitsFor, message: cause }) => `Held by ${binding || 'the server'} for a ${waitsFor}: ${cause}`,
    ),
    ...evaluations.flatMap(evaluationLines),
    ...(omittedEvaluations > 0 ? [`${counted(omittedEvaluations, 'evaluation is', 'evaluations are')} not shown`] : []),
    ...(deliveries.length === 0 ? ['No agent has been given it'] : deliveries.flatMap(deliveryLines)),
  ];
}

function evaluationLines({ id, binding, mode, outcome, explanation, steps }: EvaluationDto): string[] {
  return [
    `Evaluation ${id}${binding === null ? '' : ` by ${binding}`}${mode === 'observe' ? ', only observed' : ''}: ${outcome}. ${explanation}`,
    ...steps
      .filter(({ reached }) => reached)
      .map(({ decision, answer, message, conditions }) =>
        answer === undefined
          ? `  ${decision}: ${message}`
          : `  ${decision}: ${JSON.stringify(answer)}${conditions ? ` against ${JSON.stringify(conditions)}` : ''}`,
      ),
  ];
}

function deliveryLines({ id, agent, status, runtime, attemptLog, replies }: StoryDeliveryDto): string[] {
  return [
    `Delivery ${id} to ${agent}${runtime ? ` on ${JSON.stringify(runtime)}` : ''}: ${status}`,
    ...attemptLog.map(
      ({ count, lastAt, error = 'accepted' }) =>
        `  ${counted(count, 'attempt', 'attempts')}, until ${String(lastAt)}: ${error}`,
    ),
    ...replies.flatMap((reply) => [
      `  Reply, ${reply.status}${reply.error ? `: ${reply.error}` : ''}`,
      quoted(reply.message, '    '),
    ]),
  ];
}

/** Each line is marked, so that a message cannot pass for a part of the story. */
function quoted({ text, missing }: StoryMessageDto, margin: string): string {
  if (text === undefined) return `${margin}(${missing === 'deleted' ? 'deleted by its sender' : 'no text is kept'})`;
  return text.replaceAll(/^/gm, `${margin}> `);
}
