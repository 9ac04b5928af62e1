import type { SampleDto } from '../sample.dto.js';

export interface Starter {
  readonly metadata: { readonly name: string; readonly displayName: string };
  readonly spec: { readonly description: string; readonly question: object; readonly sample: SampleDto };
}

/** One answer. Its examples are model-labelled: they guide a hosted model, and are all that the embedded one has. */
export function answer(description: string, ...examples: string[]): object {
  return { description, examples };
}
