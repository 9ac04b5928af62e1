import { type FieldPath, InvalidInput, within } from '../../../platform/errors/invalid-input.js';
import { JsonText } from '../../../platform/json/json-text.js';
import { parseDto } from '../../../platform/validation/parse-dto.js';
import type { DecisionRequest } from '../../decisions/question.js';
import { parseDecisionRequest } from '../../decisions/request-validator.js';
import type { SdkCall } from '../sdk-call.js';
import { instructionsOf, stateOf } from './openai-content.js';
import { toOpenAiDecision } from './openai-reply.js';
import { type OpenAiChoiceDto, type OpenAiLevelDto, type OpenAiQuestionDto, OpenAiRequestDto } from './openai.dto.js';

const CRITERIA_FIELD = { predicate: undefined, choice: 'choices', score: 'levels' } as const;

/** Translates an OpenAI Decisions body, and leaves the rules of a question to the one validator. */
export function openAiCall(body: JsonText): SdkCall {
  const { model, questions } = parseDto(OpenAiRequestDto, body.value);
  const state: JsonText = within(['input'], () => stateOf(body.member('input')!));
  const asked: Map<string, OpenAiQuestionDto> = byName(questions);
  const written: JsonText[] = body.member('questions')!.items();
  const unified: Map<string, object> = new Map(
    [...asked].map(([name, question], index) => [
      name,
      within(['questions', index], () => toUnified(question, written[index]!)),
    ]),
  );
  return {
    model,
    request: validated(state, unified, asked),
    reply: (_order, execution) => toOpenAiDecision(model, asked, execution),
  };
}

/** In request order. A question with no name gets one that no other has. */
function byName(questions: readonly OpenAiQuestionDto[]): Map<string, OpenAiQuestionDto> {
  const given: Set<string | undefined> = new Set(questions.map(({ name }) => name));
  const named: Map<string, OpenAiQuestionDto> = new Map();
  for (const [index, question] of questions.entries()) {
    let spare: string = `question_${index}`;
    while (given.has(spare)) spare += '_';
    const name: string = question.name?.trim() ? question.name : spare;
    if (named.has(name)) throw InvalidInput.at(['questions', index, 'name'], 'is the name of an earlier question');
    named.set(name, question);
  }
  return named;
}

function toUnified(question: OpenAiQuestionDto, written: JsonText): object {
  const { type, choices = [], levels = [] } = question;
  for (const field of ['choices', 'levels'] as const) {
    if (question[field] === undefined || field === CRITERIA_FIELD[type]) continue;
    throw InvalidInput.at([field], `is not a field of a ${type} question`);
  }
  const instructions: JsonText = within(['instructions'], () => instructionsOf(written.member('instructions')!));
  if (type === 'predicate') return { type: 'noul', instructions };
  return { type, instructions, criteria: type === 'choice' ? optionsOf(choices) : levels.map(levelText) };
}

function optionsOf(choices: readonly OpenAiChoiceDto[]): Map<string, string | null> {
  const options: Map<string, string | null> = new Map();
  for (const [index, { value, description }] of choices.entries()) {
    const path: FieldPath = ['choices', index, 'value'];
    if (typeof value !== 'string' && typeof value !== 'boolean')
      throw InvalidInput.at(path, 'must be text or a boolean');
    if (options.has(String(value))) throw InvalidInput.at(path, 'repeats an earlier value, or its text form');
    options.set(String(value), description || null);
  }
  return options;
}

function levelText({ label, description }: OpenAiLevelDto, index: number): string {
  if (!description) return label;
  return label === String(index) ? description : `${label}: ${description}`;
}

/** The validator's errors are moved to the fields that the caller wrote. */
function validated(
  state: JsonText,
  unified: ReadonlyMap<string, object>,
  asked: ReadonlyMap<string, OpenAiQuestionDto>,
): DecisionRequest {
  const asWritten = (path: FieldPath): FieldPath => {
    const [, name, field] = path;
    if (typeof name !== 'string') return path;
    const own: string | number | undefined = field === 'criteria' ? CRITERIA_FIELD[asked.get(name)!.type] : field;
    return ['questions', [...asked.keys()].indexOf(name), ...(own === undefined ? [] : [own])];
  };
  try {
    return parseDecisionRequest(state, JsonText.of(unified));
  } catch (error: unknown) {
    if (!(error instanceof InvalidInput)) throw error;
    throw new InvalidInput(error.problems.map((problem) => ({ ...problem, path: asWritten(problem.path) })));
  }
}
