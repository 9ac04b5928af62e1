import { isJsonObject } from '../../platform/json/json-text.js';

/** The tokens that a provider says it used. A count that it left out is unknown, not zero. */
export interface Usage {
  readonly input_tokens?: number;
  readonly output_tokens?: number;
  readonly total_tokens?: number;
}

/** Far above any model's context. Sums of larger counts would overflow their columns. */
const MAX_TOKENS: number = 1e9;

export function parseUsage(reported: unknown): Usage | undefined {
  if (!isJsonObject(reported)) return undefined;
  return {
    input_tokens: count(reported.input_tokens) ?? count(reported.prompt_tokens),
    output_tokens: count(reported.output_tokens) ?? count(reported.completion_tokens),
    total_tokens: count(reported.total_tokens),
  };
}

function count(value: unknown): number | undefined {
  return typeof value === 'number' && Number.isInteger(value) && value >= 0 && value <= MAX_TOKENS ? value : undefined;
}
