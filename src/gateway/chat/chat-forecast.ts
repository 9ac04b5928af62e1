import { type JsonObject, type JsonText, objectOrEmpty } from '../../platform/json/json-text.js';
import { BYTES_IN_TOKEN, type TokenForecast } from '../billing/price.js';

/** An image, a sound or a file inside a message, whose tokens have little to do with its bytes. */
const INLINE_MEDIA: RegExp = /(?:;base64,|"data"\s*:\s*")[^"]*/g;
const LIKELY_MEDIA_TOKENS: number = 1000;
const HIGHEST_MEDIA_TOKENS: number = 10_000;
const LIKELY_OUTPUT_TOKENS: number = 250;
/** For a request that sets no limit of its own. */
const HIGHEST_OUTPUT_TOKENS: number = 4096;

export function chatForecastOf(body: JsonText): TokenForecast {
  let media: number = 0;
  const bytes: number = Buffer.byteLength(body.text.replace(INLINE_MEDIA, () => (media++, '')));
  const { max_completion_tokens: newLimit, max_tokens: oldLimit, n }: JsonObject = objectOrEmpty(body.value);
  const limit: number = countUpTo(1_000_000, newLimit ?? oldLimit) ?? HIGHEST_OUTPUT_TOKENS;
  const choices: number = countUpTo(128, n) ?? 1;
  return {
    likely: {
      input_tokens: Math.ceil(bytes / BYTES_IN_TOKEN) + media * LIKELY_MEDIA_TOKENS,
      output_tokens: Math.min(limit, LIKELY_OUTPUT_TOKENS) * choices,
    },
    highest: { input_tokens: bytes + media * HIGHEST_MEDIA_TOKENS, output_tokens: limit * choices },
  };
}

/** The tokens in what a model has written: the texts in each choice's `message`, or its `delta` in a stream. */
export function writtenTokensIn({ choices }: JsonObject): number {
  if (!Array.isArray(choices)) return 0;
  const bytes: number = bytesOfText(choices.map(objectOrEmpty).map(({ message, delta }) => message ?? delta));
  return bytes / BYTES_IN_TOKEN;
}

function bytesOfText(value: unknown): number {
  if (typeof value === 'string') return Buffer.byteLength(value);
  if (typeof value !== 'object' || value === null) return 0;
  return Object.values(value).reduce((sum: number, each: unknown) => sum + bytesOfText(each), 0);
}

function countUpTo(most: number, given: unknown): number | undefined {
  return Number.isInteger(given) && Number(given) > 0 ? Math.min(Number(given), most) : undefined;
}
