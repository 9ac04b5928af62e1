import type { Answer } from '../../../gateway/decisions/answer.js';
import type { CallDto, ReceivedFeedbackDto } from '../../../lab/calls/call.dto.js';
import type { JsonText } from '../../../platform/json/json-text.js';
import { ApiClient, namespacePath } from '../api-client.js';
import { percent } from '../eval-report.js';
import { oneLine, type OutputOptions, report, table } from '../output.js';
import { type ListLayout, type ListOptions, printNewest } from '../traffic/requests.js';
import { dollarsIn, type TeamOptions } from './apps.js';

export interface CallOptions extends TeamOptions, ListOptions {
  readonly app?: string;
  readonly model?: string;
  readonly question?: string;
  readonly failed?: boolean;
  readonly metadata?: string;
  readonly feedback?: string;
}

export interface FeedbackOptions extends OutputOptions {
  readonly question?: string;
}

const LAYOUT: ListLayout<CallDto> = {
  headings: ['REQUEST ID', 'TIME', 'APP', 'MODEL', 'MS', 'COST', 'ANSWERS'],
  whenEmpty: 'No call was found.',
  rowsOf: ({ requestId, createdAt, app, model, latencyMs, cost, error, answers }) => [
    [
      requestId,
      String(createdAt),
      app ?? '-',
      model,
      String(latencyMs ?? '-'),
      dollarsIn(cost),
      error ?? oneLine(answers.map(({ question, answer }) => `${question}: ${inWords(answer as Answer)}`).join(', ')),
    ],
  ],
};

export function listCalls(options: CallOptions): Promise<void> {
  const { namespace, app, model, question, failed, metadata, feedback } = options;
  const filters: Record<string, string | undefined> = {
    app,
    model,
    question,
    failed: failed?.toString(),
    metadata,
    feedback,
  };
  return printNewest(`${namespacePath(namespace)}/calls`, filters, LAYOUT, options);
}

export async function showCall(id: string, options: TeamOptions): Promise<void> {
  const reply: JsonText = await new ApiClient().send(
    'GET',
    `${namespacePath(options.namespace)}/calls/${encodeURIComponent(id)}`,
  );
  const call: CallDto = reply.value as CallDto;
  const facts: [name: string, value: string | null | undefined][] = [
    ['Time', String(call.createdAt)],
    ['App', call.app],
    ['User', call.user],
    ['Decision', call.decision],
    ['Model', `${call.model}${call.answeredBy ? `, answered by ${call.answeredBy}` : ''}`],
    ['Error', call.error],
    ['Latency', call.latencyMs === null ? null : `${call.latencyMs} ms`],
    ['Cost', call.cost === null ? null : dollarsIn(call.cost)],
    ['Metadata', reply.member('metadata')?.text],
    ['State', reply.member('state')?.text ?? 'not kept'],
    ...call.answers.map(({ question, answer, feedback }): [string, string] => [
      question,
      `${inWords(answer as Answer)}${feedback ? `. Feedback: ${feedback.label}` : ''}`,
    ]),
  ];
  report(options, reply, () => table(facts.flatMap(([name, value]) => (value ? [[name, value]] : []))));
}

export async function giveFeedback(id: string, label: string, options: FeedbackOptions): Promise<void> {
  const given: ReceivedFeedbackDto = await new ApiClient().post('/v1/feedback', {
    request_id: id,
    question: options.question,
    label,
  });
  report(
    options,
    given,
    () => `Noted ${given.label} for ${given.question}, which the model got ${given.isMistake ? 'wrong' : 'right'}.`,
  );
}

function inWords(answer: Answer): string {
  if (answer.type === 'refusal') return 'refused';
  if (answer.type === 'choice') return `${answer.choice} ${percent(answer.probabilities[answer.choice]!)}`;
  return answer.type === 'noul' ? `yes ${percent(answer.noul)}` : answer.score.toFixed(2);
}
