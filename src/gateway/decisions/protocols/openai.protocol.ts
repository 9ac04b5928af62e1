import { Injectable } from '@nestjs/common';
import { type JsonObject, JsonText, objectOrEmpty } from '../../../platform/json/json-text.js';
import { readableText } from '../../../platform/json/readable-text.js';
import type { ProtocolName } from '../../catalog/model-document.js';
import type { DecisionRequest, NoulQuestion, Question } from '../question.js';
import { type DecisionProtocol, type NamedCandidate, repeatsKey } from './decision-protocol.js';

/** OpenAI Decisions, which takes only text, and lists where the unified format has maps. */
@Injectable()
export class OpenAiProtocol implements DecisionProtocol {
  readonly name: ProtocolName = 'openai';
  readonly resource: string = 'decisions';
  readonly acceptsOneOption: boolean = false;

  encode(modelId: string, { state, questions }: DecisionRequest): object {
    return {
      model: modelId,
      input: readableText(state),
      questions: [...questions].map(([name, question]) => ({ name, ...toOpenAiQuestion(question) })),
    };
  }

  decode(answers: JsonText): NamedCandidate[] {
    return answers.items().map((item) => {
      const answer: JsonObject = objectOrEmpty(item.value);
      return [answer.name, repeatsKey(item) ? undefined : toCandidate(answer)];
    });
  }
}

function toOpenAiQuestion(question: Question): object {
  switch (question.type) {
    case 'noul':
      return { type: 'predicate', instructions: predicateInstructions(question) };
    case 'choice':
      return {
        type: 'choice',
        instructions: readableText(question.instructions),
        choices: [...question.criteria].map(([value, description]) => ({
          value,
          description: description.kind === 'null' ? undefined : readableText(description),
        })),
      };
    case 'score':
      return {
        type: 'score',
        instructions: readableText(question.instructions),
        levels: question.criteria.map((level, index) => ({ label: String(index), description: readableText(level) })),
      };
  }
}

/** A predicate has no field for criteria, so they travel inside its instructions. */
function predicateInstructions({ instructions, criteria = new Map() }: NoulQuestion): string {
  const described: Map<string, JsonText> = new Map([...criteria].filter(([, side]) => side.kind !== 'null'));
  return readableText(described.size === 0 ? instructions : JsonText.of({ instructions, criteria: described }));
}

function toCandidate(answer: JsonObject): object | undefined {
  switch (answer.type) {
    case 'refusal':
      return answer;
    case 'predicate':
      return { type: 'noul', noul: answer.probability };
    case 'choice':
      return { ...answer, probabilities: byValue(answer.probabilities, 'string') };
    case 'score':
      return { ...answer, probabilities: byValue(answer.probabilities, 'number') };
    default:
      return undefined;
  }
}

/** Undefined if a value is repeated, or is not of the type that was sent: `true` is not the option `"true"`. */
function byValue(entries: unknown, valueType: 'string' | 'number'): JsonObject | undefined {
  if (!Array.isArray(entries)) return undefined;
  const probabilities: Map<string, unknown> = new Map();
  for (const { value, probability } of entries.map(objectOrEmpty)) {
    if (typeof value !== valueType || probabilities.has(String(value))) return undefined;
    probabilities.set(String(value), probability);
  }
  return Object.fromEntries(probabilities);
}
