/**
 * The input that a field of a request came from: the longest run of the field's path that is an input's, and of equally
 * long ones the innermost. So `spec.modelConfig.env.base_url` finds `base_url`, and `spec.channels.2` finds `channels`.
 */
export function inputPathFor(field: readonly (string | number)[], inputs: ReadonlySet<string>): string | undefined {
  for (let length: number = field.length; length > 0; length--) {
    for (let start: number = field.length - length; start >= 0; start--) {
      const path: string = field.slice(start, start + length).join('.');
      if (inputs.has(path)) return path;
    }
  }
  return undefined;
}
