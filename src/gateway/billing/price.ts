import { Decimal } from '../../platform/validation/fields.js';
import type { Model } from '../catalog/model.entity.js';
import type { Usage } from './usage.js';

const NANOS_IN_DOLLAR: number = 1e9;
/** On average. */
export const BYTES_IN_TOKEN: number = 4;
const MAX_PRICE: number = 1000;

/** In dollars for a million tokens. */
export class Price {
  @Decimal({ min: 0, max: MAX_PRICE, description: 'Dollars for a million input tokens' }) input!: number;
  @Decimal({ min: 0, max: MAX_PRICE, optional: true, description: 'By default, output is free' }) output?: number;
}

export interface RequestSize {
  /** Of the state and the questions, as JSON. */
  readonly bytes: number;
  readonly questions: number;
}

export const toDollars = (nanos: number): number => nanos / NANOS_IN_DOLLAR;
export const toNanos = (dollars: number): number => Math.round(dollars * NANOS_IN_DOLLAR);

/** With every digit, and never an exponent. */
export function dollarText(nanos: number): string {
  return toDollars(nanos)
    .toFixed(9)
    .replace(/\.?0+$/, '');
}

export function priceOf({ document }: Model): Price | undefined {
  return (document.spec.price as Price | null | undefined) ?? undefined;
}

/** Only a public model spends somebody else's key. On any other, a price only says what its calls cost. */
export function isCharged(model: Model): boolean {
  const price: Price | undefined = priceOf(model);
  return model.type === 'public' && price !== undefined && price.input + (price.output ?? 0) > 0;
}

/** In billionths of a dollar, rounded up. Undefined if a count that has a price was not reported. */
export function costOf({ input, output }: Price, usage: Usage | undefined): number | undefined {
  let femtos: bigint = 0n;
  for (const [perMillion, tokens] of [
    [input, usage?.input_tokens],
    [output, usage?.output_tokens],
  ]) {
    if (!perMillion) continue;
    if (tokens === undefined) return undefined;
    femtos += BigInt(toNanos(perMillion)) * BigInt(tokens);
  }
  return Number((femtos + 999_999n) / 1_000_000n);
}

/** The tokens of a call, before its provider has said. */
export interface TokenForecast {
  readonly likely: Required<Omit<Usage, 'total_tokens'>>;
  readonly highest: TokenForecast['likely'];
}

export function forecastOf({ bytes, questions }: RequestSize): TokenForecast {
  return {
    // Providers add some for the request and each question.
    likely: { input_tokens: Math.ceil(bytes / BYTES_IN_TOKEN) + 250 + 25 * questions, output_tokens: 25 * questions },
    // No token is shorter than a byte, and an answer repeats no more than its question's options.
    highest: { input_tokens: bytes + 400 + 200 * questions, output_tokens: bytes + 100 * questions },
  };
}

export function likelyCost(price: Price, size: RequestSize): number {
  return costOf(price, forecastOf(size).likely)!;
}

export function highestCost(price: Price, size: RequestSize): number {
  return costOf(price, forecastOf(size).highest)!;
}
