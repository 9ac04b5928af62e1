import type { CatalogDto } from '../../gateway/catalog/catalog.dto.js';
import { JsonSyntaxError, JsonText, objectOrEmpty } from '../../platform/json/json-text.js';
import type { DecisionRunDto } from '../../workbench/evaluations/decision-run.dto.js';
import { drawAnswer } from './answer-bars.js';
import { ApiClient, namespacePath } from './api-client.js';
import { readDocuments } from './documents.js';
import { CommandError, EXIT, usageError } from './exit.js';
import { readText, STDIN } from './input.js';
import { NO_MODELS } from './models.js';
import { type OutputOptions, report } from './output.js';

export interface AskCommandOptions extends OutputOptions {
  readonly file?: string;
  readonly structured?: boolean;
  readonly question?: string;
  readonly choice?: readonly string[];
  readonly level?: readonly string[];
  readonly questions?: string;
  readonly model?: string;
  readonly decision?: string;
  readonly namespace: string;
}

/** The name of the one question that the flags describe. */
const ONLY_QUESTION: string = 'answer';

export async function ask(text: string | undefined, options: AskCommandOptions): Promise<void> {
  const isAnswered: boolean = await (options.decision === undefined
    ? askModel(await questionsOf(options), await stateOf(text, options), options)
    : askDecision(options.decision, text, options));
  if (!isAnswered) process.exitCode = EXIT.noAnswer;
}

async function askModel(questions: unknown, state: unknown, options: AskCommandOptions): Promise<boolean> {
  const api: ApiClient = new ApiClient();
  const model: string = options.model ?? (await api.get<CatalogDto>('/api/models/decisions')).defaultModel;
  if (model === '') throw new CommandError(EXIT.failed, NO_MODELS);
  const reply: JsonText = await api.send('POST', '/v1/decisions', { model, state, questions });
  const answers: [string, JsonText][] = reply.member('answers')!.members();
  const adviceOn = (name: string): unknown => reply.member('notes')?.member(name)?.member('advice')?.value;
  report(options, reply, () =>
    answers
      .map(([name, answer]) => `${options.questions ? `${name}: ` : ''}${drawAnswer(answer, adviceOn(name))}`)
      .join('\n\n'),
  );
  return answers.every(([, answer]) => objectOrEmpty(answer.value).type !== 'refusal');
}

async function askDecision(name: string, text: string | undefined, options: AskCommandOptions): Promise<boolean> {
  const { question, choice, level, questions, model, namespace } = options;
  if ((question ?? choice ?? level ?? questions ?? model) !== undefined) {
    throw usageError('A saved decision has its own question and model, so --decision takes no others');
  }
  const path: string = `${namespacePath(namespace)}/decisions/${encodeURIComponent(name)}/evaluate`;
  const reply: JsonText = await new ApiClient().send('POST', path, { state: await stateOf(text, options) });
  const { status, reason, message, note } = reply.value as DecisionRunDto;
  report(options, reply, () =>
    status === 'answered' ? drawAnswer(reply.member('answer')!, note?.advice) : `unavailable (${reason}): ${message}`,
  );
  return status === 'answered';
}

async function questionsOf({ question, choice, level, questions }: AskCommandOptions): Promise<unknown> {
  if (questions !== undefined) {
    if ((question ?? choice ?? level) !== undefined) throw usageError('--questions takes the place of -q, -c and -l');
    const [only, ...others] = await readDocuments(questions);
    if (only === undefined || others.length > 0) throw usageError(`${questions} must hold one map of named questions`);
    return only.json;
  }
  if (choice && level) throw usageError('A question has choices (-c) or levels (-l), not both');
  if (choice) {
    const instructions: string = question ?? 'Which option fits best?';
    return { [ONLY_QUESTION]: { type: 'choice', instructions, criteria: optionsOf(choice) } };
  }
  if (level) {
    return { [ONLY_QUESTION]: { type: 'score', instructions: question ?? 'Which level fits best?', criteria: level } };
  }
  if (question) return { [ONLY_QUESTION]: { type: 'noul', instructions: question } };
  throw usageError(
    'Say what to ask: options with -c, levels with -l, a yes/no question with -q, or --decision. See verdict ask --help',
  );
}

function optionsOf(choices: readonly string[]): Map<string, string | null> {
  const options: Map<string, string | null> = new Map();
  for (const choice of choices) {
    const [name = '', ...description] = choice.split('=');
    if (options.has(name.trim())) throw usageError(`The option ${name} is given twice`);
    options.set(name.trim(), description.join('=').trim() || null);
  }
  return options;
}

async function stateOf(text: string | undefined, { file, structured }: AskCommandOptions): Promise<string | JsonText> {
  if (text !== undefined && file !== undefined) throw usageError('Give the text as an argument or with -f, not both');
  if (text === undefined && file === undefined && process.stdin.isTTY) {
    throw usageError('Give the text to ask about: as an argument, with -f, or on stdin');
  }
  const given: string = text !== undefined && text !== STDIN ? text : await readText(file ?? STDIN);
  try {
    return structured ? JsonText.parse(given) : given;
  } catch (error: unknown) {
    throw error instanceof JsonSyntaxError ? usageError(`With --structured, the text ${error.message}`) : error;
  }
}
