import type { JsonText } from '../../platform/json/json-text.js';

export const QUESTION_TYPES: readonly QuestionType[] = ['noul', 'choice', 'score'];
export type QuestionType = Question['type'];

// Free-form parts stay `JsonText`, so that `stringifyJson(question)` is the question as its author wrote it.

/** A yes/no question. Its criteria, if any, describe `true` and `false`. */
export interface NoulQuestion {
  readonly type: 'noul';
  readonly instructions: JsonText;
  readonly criteria?: ReadonlyMap<string, JsonText>;
}

export interface ChoiceQuestion {
  readonly type: 'choice';
  readonly instructions: JsonText;
  readonly criteria: ReadonlyMap<string, JsonText>;
}

/** Its criteria are the levels, lowest first, worth 0 to N-1. */
export interface ScoreQuestion {
  readonly type: 'score';
  readonly instructions: JsonText;
  readonly criteria: readonly JsonText[];
}

export type Question = NoulQuestion | ChoiceQuestion | ScoreQuestion;

export interface DecisionRequest {
  readonly state: JsonText;
  readonly questions: ReadonlyMap<string, Question>;
}

/** All that an answer is checked against, and all that a rule may depend on. */
export type QuestionShape =
  | { readonly type: 'noul' }
  | { readonly type: 'choice'; readonly options: readonly string[] }
  | { readonly type: 'score'; readonly levels: number };

export function shapeOf(question: Question): QuestionShape {
  switch (question.type) {
    case 'noul':
      return { type: 'noul' };
    case 'choice':
      return { type: 'choice', options: [...question.criteria.keys()] };
    case 'score':
      return { type: 'score', levels: question.criteria.length };
  }
}
