// What crosses between the server's thread and the worker: plain data only.
import type { Requester } from '../admission/turns.js';
import type { Answer, AnswerNote } from '../answer.js';
import type { QuestionType } from '../question.js';

/** One possible answer: an option, a side of a yes/no question, or a level. */
export interface Category {
  readonly name: string;
  /** Empty when nothing describes it. */
  readonly description: string;
  readonly examples: readonly string[];
}

/** A question as the classifier sees it. It has no instructions, which the classifier could not follow. */
export interface EmbeddedQuestion {
  readonly type: QuestionType;
  /** For yes/no, `true` comes first. */
  readonly categories: readonly Category[];
}

export interface EmbeddedRequest {
  readonly text: string;
  readonly truncated: boolean;
  readonly questions: ReadonlyMap<string, EmbeddedQuestion>;
}

export interface NotedAnswer {
  readonly answer: Answer;
  readonly note: AnswerNote;
}

export type NotedAnswers = ReadonlyMap<string, NotedAnswer>;

export interface RequestMessage {
  readonly id: number;
  readonly request: EmbeddedRequest;
  readonly requester: Requester;
}

export interface CancelMessage {
  readonly cancel: number;
}

export interface ResultMessage {
  readonly id: number;
  readonly answers: NotedAnswers;
}
