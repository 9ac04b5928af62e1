import type {
  FoundQuestionDetailDto,
  FoundQuestionDto,
  SavedQuestionDto,
} from '../../../lab/questions/question.dto.js';
import { sum } from '../../../lab/statistics/sums.js';
import { objectOrEmpty } from '../../../platform/json/json-text.js';
import type { Page } from '../../../platform/validation/paging.js';
import { ApiClient, namespacePath } from '../api-client.js';
import { counted, oneLine, report, table, warn } from '../output.js';
import type { TeamOptions } from './apps.js';

const BAR_WIDTH: number = 30;

export interface QuestionOptions extends TeamOptions {
  readonly app?: string;
}

export interface SaveQuestionOptions extends TeamOptions {
  readonly name?: string;
  readonly model?: string;
}

const pathOf = ({ namespace }: TeamOptions): string => `${namespacePath(namespace)}/questions`;

export async function listQuestions(options: QuestionOptions): Promise<void> {
  const query: URLSearchParams = new URLSearchParams({ app: options.app ?? '', limit: '200' });
  const page: Page<FoundQuestionDto> = await new ApiClient().get(`${pathOf(options)}?${query.toString()}`);
  const rows: string[][] = page.items.map((each) => [
    String(each.id),
    each.app,
    oneLine(each.name),
    String(each.calls),
    each.flags.map(({ kind }) => kind).join() || '-',
    oneLine(instructionsOf(each)),
  ]);
  report(options, page, () =>
    rows.length === 0
      ? 'No App has asked a question yet.'
      : table([['ID', 'APP', 'NAME', 'CALLS', 'FLAGS', 'QUESTION'], ...rows]),
  );
  if (page.total > rows.length && !options.json)
    warn(`These are ${rows.length} of ${page.total}. Name an App with --app.`);
}

export async function showQuestion(id: number, options: TeamOptions): Promise<void> {
  const found: FoundQuestionDetailDto = await new ApiClient().get(`${pathOf(options)}/${id}`);
  const { name, app, calls, buckets, spans, flags, feedback, answeredBy } = found;
  const counts: number[] = buckets.map((_bucket, index) => sum(spans, (span) => span.counts[index]!));
  const barOf = (count: number): string => '█'.repeat(Math.ceil((BAR_WIDTH * count) / Math.max(...counts, 1)));
  const facts: string[][] = [
    ['Asked', `${counted(calls, 'time', 'times')} by ${app}`],
    ['Answered by', answeredBy.map(({ model, version }) => version ?? model.name).join(', ')],
    ['Feedback', `${feedback.given}, of which ${feedback.mistakes} named another answer`],
    ...flags.map(({ message }) => ['Flag', message]),
  ];
  const histogram: string[][] = buckets.map((bucket, index) => [bucket, String(counts[index]), barOf(counts[index]!)]);
  report(options, found, () => [`${name}: ${instructionsOf(found)}`, table(facts), table(histogram)].join('\n\n'));
}

export async function saveQuestion(id: number, options: SaveQuestionOptions): Promise<void> {
  const { name, model } = options;
  const saved: SavedQuestionDto = await new ApiClient().post(`${pathOf(options)}/${id}/save`, { name, model });
  const answers: string = saved.experiment === null ? '' : `\nTheir answers are experiment ${saved.experiment}.`;
  report(
    options,
    saved,
    () =>
      `Saved the decision ${saved.decision}, and the dataset ${saved.dataset} with ${counted(saved.rows, 'row', 'rows')} to label.${answers}`,
  );
  if (saved.rows === 0) warn("None of its calls kept its text. Set the App's keepText, or add rows from a file.");
}

export async function forgetQuestion(id: number, options: TeamOptions): Promise<void> {
  await new ApiClient().send('DELETE', `${pathOf(options)}/${id}`);
  report(options, { id }, () => `Question ${id} is forgotten, until it is asked again.`);
}

function instructionsOf({ question }: FoundQuestionDto): string {
  if (question === null) return '(all the wordings past the cap)';
  const { instructions } = objectOrEmpty(question);
  return typeof instructions === 'string' ? instructions : JSON.stringify(instructions);
}
