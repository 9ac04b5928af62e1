// What crosses between the server's thread and the worker: plain data only.
import type { Waiter } from '../admission/turns.js';
import type { Answer, AnswerNote } from '../answer.js';
import type { QuestionType } from '../question.js';

/** One possible answer: an option, a side of a yes/no question, or a level. */
export interface Outcome {
  readonly name: string;
  /** Empty when nothing describes it. */
  readonly description: string;
  readonly examples: readonly string[];
}

/** A question as the classifier sees it. It has no instructions, which the classifier could not follow. */
export interface Task {
  readonly type: QuestionType;
  /** For yes/no, `true` comes first. */
  readonly outcomes: readonly Outcome[];
}

export interface Job {
  readonly text: string;
  readonly truncated: boolean;
  readonly tasks: ReadonlyMap<string, Task>;
}

export interface Finding {
  readonly answer: Answer;
  readonly note: AnswerNote;
}

export type Findings = ReadonlyMap<string, Finding>;

export interface JobMessage {
  readonly id: number;
  readonly job: Job;
  readonly waiter: Waiter;
}

export interface CancelMessage {
  readonly cancel: number;
}

export interface ResultMessage {
  readonly id: number;
  readonly findings: Findings;
}
