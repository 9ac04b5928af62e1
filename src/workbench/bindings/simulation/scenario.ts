import type { QuestionShape } from '../../../gateway/decisions/question.js';
import { type Use, USES } from '../../rules/chain.js';
import { type MadeUpAnswer, madeUpAnswer } from '../../rules/made-up-answer.js';
import * as read from '../../rules/readers.js';
import type { JsonReader } from '../../rules/readers.js';
import { BINDING_STATUSES, type BindingStatus, type Situation, TRIGGERS } from '../../rules/situation.js';
import { questionShape } from './question-shape.js';

export interface ScenarioEvent extends Omit<Situation, 'status' | 'session'> {
  readonly sessionModel?: string;
  /** Tool: whether the decision is attached to the agent that asks. */
  readonly attached?: boolean;
}

/** A question's shape stands in for a decision. The rules stay unread, since a save check is there to judge them. */
export interface ScenarioStep {
  readonly question: QuestionShape;
  readonly rules: unknown;
}

export interface Scenario extends ScenarioStep {
  readonly check?: 'save' | 'edit';
  readonly use: Use | 'tool';
  readonly steps?: Record<string, ScenarioStep>;
  readonly status?: BindingStatus;
  readonly event?: ScenarioEvent;
  readonly answers?: Record<string, MadeUpAnswer>;
  readonly edit?: { readonly step: string; readonly question: QuestionShape };
}

/** Left alone, so that a file of test cases can be sent as it is. */
const ANNOTATIONS: readonly string[] = ['name', 'note', 'disputed', 'expected'];

const names: JsonReader<string[]> = read.listOf(read.name);

const event: JsonReader<ScenarioEvent> = read.fields<ScenarioEvent>({
  agent: read.optional(read.name),
  trigger: read.optional(read.oneOf(TRIGGERS)),
  direct: read.optional(read.flag),
  mentions: read.optional(names),
  thread: read.nullable(read.fields({ agents: names })),
  defaultAgent: read.nullable(read.name),
  candidates: read.optional(names),
  down: read.optional(names),
  sessionModel: read.nullable(read.name),
  attached: read.optional(read.flag),
});

const scenario: JsonReader<Scenario> = read.fields<Scenario>({
  check: read.optional(read.oneOf(['save', 'edit'])),
  use: read.oneOf([...USES, 'tool']),
  question: questionShape,
  rules: read.anything,
  steps: read.nullable(read.recordOf(read.fields<ScenarioStep>({ question: questionShape, rules: read.anything }))),
  status: read.optional(read.oneOf(BINDING_STATUSES)),
  event: read.optional(event),
  answers: read.optional(read.recordOf(madeUpAnswer)),
  edit: read.optional(read.fields({ step: read.name, question: questionShape })),
});

export function readScenario(body: unknown): Scenario {
  return scenario(Object.fromEntries(Object.entries(read.object(body)).filter(([key]) => !ANNOTATIONS.includes(key))));
}
