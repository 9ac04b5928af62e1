import { fieldName } from '../../../src/platform/errors/invalid-input';
import type { FieldProblem } from '../api/failure';

export type InputProblem = readonly [input: string, message: string];

/**
 * Finds the input that a field of a request came from: the longest run of the field's path that is an input's, and of
 * equally long ones the innermost. So `spec.modelConfig.env.base_url` finds `base_url`.
 */
export function atInput({ path, problem }: FieldProblem, inputs: ReadonlySet<string>): InputProblem | undefined {
  for (let length: number = path.length; length > 0; length--) {
    for (let start: number = path.length - length; start >= 0; start--) {
      const input: string = path.slice(start, start + length).join('.');
      if (inputs.has(input)) return [input, problemSentence(path.slice(start + length), problem)];
    }
  }
  return undefined;
}

/** Where the input holds many fields, as a box of JSON does, the message says which. */
export function problemSentence(inside: FieldProblem['path'], problem: string): string {
  if (inside.some((step) => typeof step === 'string')) return `${fieldName(inside)} ${problem}`;
  return problem.charAt(0).toUpperCase() + problem.slice(1);
}
