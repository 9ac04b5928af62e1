import { ApiProperty, getSchemaPath, PickType } from '@nestjs/swagger';
import { type JsonMember, type JsonObject, JsonText, objectOrEmpty } from '../../platform/json/json-text.js';
import { CheckedLater } from '../../platform/validation/fields.js';
import { parseDto } from '../../platform/validation/parse-dto.js';
import { envText } from '../catalog/model-document.js';
import { answerViews } from '../decisions/answer-view.js';
import { MetadataField } from '../decisions/calls/metadata.js';
import type { ExecutionOrder } from '../decisions/execution-order.js';
import { CONTENT, ExecutionDto, QuestionDto } from '../decisions/execution.dto.js';
import type { Execution } from '../decisions/execution.service.js';
import { MAX_QUESTIONS, parseDecisionRequest } from '../decisions/request-validator.js';
import { ModelReference, type SdkCall } from './sdk-call.js';

/** System One lets a question go without instructions. The unified format and OpenAI do not. */
const NEUTRAL_INSTRUCTIONS: ReadonlyMap<unknown, string> = new Map([
  ['noul', 'Is this true?'],
  ['choice', 'Which option fits best?'],
  ['score', 'Which level fits best?'],
]);

export class SystemOneRequestDto {
  @ModelReference() model!: string;
  @CheckedLater(CONTENT, { description: 'What the questions are about' }) state!: unknown;
  @CheckedLater(
    { type: Object, additionalProperties: { $ref: getSchemaPath(QuestionDto) } },
    { description: '1 to 20, by name' },
  )
  questions!: unknown;
  @MetadataField() metadata?: object;
}

class SystemOneUsageDto {
  @ApiProperty({ type: Number, nullable: true }) input_tokens!: number | null;
  @ApiProperty({ type: Number, nullable: true }) output_tokens!: number | null;
}

export class SystemOneReplyDto extends PickType(ExecutionDto, ['answers', 'notes']) {
  @ApiProperty({ description: "The version that answered, by the provider's name for it" }) model!: string;
  @ApiProperty() usage!: SystemOneUsageDto;
}

export function systemOneCall(body: JsonText): SdkCall {
  const { model } = parseDto(SystemOneRequestDto, body.value);
  const fields: Map<string, JsonText> = new Map(body.members());
  const questions: JsonText = withNeutralInstructions(fields.get('questions')!);
  return { model, request: parseDecisionRequest(fields.get('state'), questions), reply: toSystemOneReply };
}

function withNeutralInstructions(questions: JsonText): JsonText {
  const named: JsonMember[] = questions.members();
  if (named.length > MAX_QUESTIONS || !named.some(([, question]) => lacksInstructions(question))) return questions;
  return objectOf(
    named.map(([name, question]) => [name, lacksInstructions(question) ? instructed(question) : question]),
  );
}

function lacksInstructions(question: JsonText): boolean {
  const { type, instructions, criteria }: JsonObject = objectOrEmpty(question.value);
  // A yes/no question with no described side would ask nothing at all.
  const asksSomething: boolean =
    type !== 'noul' || Object.values(objectOrEmpty(criteria)).some((side) => side !== null);
  return (instructions ?? null) === null && NEUTRAL_INSTRUCTIONS.has(type) && asksSomething;
}

function instructed(question: JsonText): JsonText {
  const neutral: JsonText = JsonText.of(NEUTRAL_INSTRUCTIONS.get(question.member('type')?.value));
  return objectOf([...question.members().filter(([name]) => name !== 'instructions'), ['instructions', neutral]]);
}

/** Unlike a `Map`, it keeps a repeated name for the validator to refuse. */
function objectOf(members: readonly JsonMember[]): JsonText {
  return JsonText.parse(`{${members.map(([name, { text }]) => `${JSON.stringify(name)}:${text}`).join(',')}}`);
}

function toSystemOneReply({ model, request }: ExecutionOrder, execution: Execution): SystemOneReplyDto {
  const { answeredBy, answers, usage, notes } = execution;
  return {
    model: answeredBy ?? envText(model.document, 'model_id')!,
    answers: answerViews(request.questions, answers),
    usage: { input_tokens: usage?.input_tokens ?? null, output_tokens: usage?.output_tokens ?? null },
    notes,
  };
}
