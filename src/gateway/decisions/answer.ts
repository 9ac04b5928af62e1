/** By option, or by level index. Read it with `Object.hasOwn` or `Object.entries`: any text can be an option. */
export type Probabilities = Readonly<Record<string, number>>;

export interface NoulAnswer {
  readonly type: 'noul';
  /** The probability of yes. */
  readonly noul: number;
}

export interface ChoiceAnswer {
  readonly type: 'choice';
  readonly choice: string;
  /** The provider's own measure, which some leave out. It is not the top probability. */
  readonly confidence?: number;
  readonly probabilities: Probabilities;
}

export interface ScoreAnswer {
  readonly type: 'score';
  /** The expected level, from 0 to N-1. */
  readonly score: number;
  readonly confidence?: number;
  readonly probabilities: Probabilities;
}

export interface Refusal {
  readonly type: 'refusal';
}

export type Answer = NoulAnswer | ChoiceAnswer | ScoreAnswer | Refusal;

/** How the embedded model reached one answer, or why it refused. */
export interface AnswerNote {
  readonly engine: string;
  readonly method: 'trained' | 'similarity only' | 'refused';
  /** How many examples it learned from. */
  readonly examples: number;
  /** Whether it read only the start of the text. */
  readonly truncated: boolean;
  /** What would give a better answer, or any answer. */
  readonly advice?: string;
}
