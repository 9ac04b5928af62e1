import { parseState } from '../../../../src/gateway/decisions/request-validator';
import { JsonText } from '../../../../src/platform/json/json-text';
import { ApiFailure } from '../../api/failure';
import { checkedAt } from '../../api/json';
import { type QuestionDraft, questionOf } from '../../question/question-draft';
import type { Words } from './words';

export interface NamedQuestion extends QuestionDraft {
  readonly name: string;
}

export interface PlaygroundValues {
  models: string[];
  state: string;
  isStateJson: boolean;
  questions: NamedQuestion[];
}

export interface PlaygroundRequest {
  readonly state: JsonText;
  readonly questions: ReadonlyMap<string, JsonText>;
}

export function requestOf({ models, state, isStateJson, questions }: PlaygroundValues, t: Words): PlaygroundRequest {
  if (models.length === 0) throw ApiFailure.at(['models'], t.chooseModel);
  const byName: Map<string, JsonText> = new Map();
  for (const [index, question] of questions.entries()) {
    if (question.name.trim() === '' || byName.has(question.name))
      throw ApiFailure.at(['questions', index, 'name'], t.nameNeeded);
    byName.set(question.name, questionOf(question, ['questions', index]));
  }
  const content: JsonText = isStateJson ? checkedAt(['state'], () => JsonText.parse(state)) : JsonText.of(state);
  return { state: checkedAt([], () => parseState(content)), questions: byName };
}
