import { type FieldProblem, InvalidInput } from '../../platform/errors/invalid-input.js';

export type ProblemCode =
  | 'too_many_steps'
  | 'rule_count'
  | 'unknown_step'
  | 'unreachable_step'
  | 'cycle'
  | 'bad_threshold'
  | 'bad_range'
  | 'empty_condition'
  | 'duplicate_answer'
  | 'overlap'
  | 'unknown_decision'
  | 'type_mismatch'
  | 'unknown_key'
  | 'levels_changed'
  | 'unknown_agent';

export interface RuleProblem extends FieldProblem {
  readonly code: ProblemCode;
}

export function assertNone(problems: readonly FieldProblem[]): void {
  if (problems.length > 0) throw new InvalidInput(problems);
}
