import { Injectable } from '@nestjs/common';
import { type JsonObject, type JsonText, objectOrEmpty } from '../../../platform/json/json-text.js';
import type { ProtocolName } from '../../catalog/model-document.js';
import type { DecisionRequest } from '../question.js';
import { type DecisionProtocol, type NamedCandidate, repeatsKey } from './decision-protocol.js';
import { toOpenAiRequest } from './openai-request.js';

/** OpenAI Decisions, which takes only text, and lists where the unified format has maps. */
@Injectable()
export class OpenAiProtocol implements DecisionProtocol {
  readonly name: ProtocolName = 'openai';
  readonly resource: string = 'decisions';
  readonly acceptsOneOption: boolean = false;

  encode(modelId: string, request: DecisionRequest): object {
    return { model: modelId, ...toOpenAiRequest(request) };
  }

  decode(answers: JsonText): NamedCandidate[] {
    return answers.items().map((item) => {
      const answer: JsonObject = objectOrEmpty(item.value);
      return [answer.name, repeatsKey(item) ? undefined : toCandidate(answer)];
    });
  }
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
