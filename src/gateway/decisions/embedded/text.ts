import { objectOrEmpty } from '../../../platform/json/json-text.js';

/** About twice what the encoder reads. Its tokenizer's cost grows with the square of the length. */
export const MAX_CHARACTERS: number = 1000;

export interface Excerpt {
  readonly text: string;
  readonly truncated: boolean;
}

export type Script = 'latin' | 'other' | 'none';

/** What the model reads of a state, an example or a description. */
export function excerptOf(content: unknown): Excerpt {
  const message: unknown = objectOrEmpty(objectOrEmpty(content).currentMessage).text;
  const whole: string = singleSpaced(typeof message === 'string' ? message : textValues(content, []).join(' '));
  // Cut on both sides of normalising, which is slow on long runs of accents and can lengthen a text.
  const normalised: string = singleSpaced(cut(whole).normalize('NFKC'));
  return { text: cut(normalised), truncated: Math.max(whole.length, normalised.length) > MAX_CHARACTERS };
}

/** The script that carries most of a text. The encoder gives unrelated texts in other scripts the same vector. */
export function scriptOf(text: string): Script {
  const letters: string = text.replace(/\P{Letter}+/gu, '');
  if (letters === '') return 'none';
  const others: string = letters.replace(/\p{Script=Latin}+/gu, '');
  // Weighed in bytes, since one Chinese character says about as much as three Latin letters.
  return Buffer.byteLength(others) < letters.length - others.length ? 'latin' : 'other';
}

export function isEncodable(text: string): boolean {
  return scriptOf(text) === 'latin';
}

/** `card_arrival` and `cardArrival` as words. */
export function nameAsWords(name: string): string {
  return excerptOf(name.replace(/[_-]/g, ' ').replace(/([a-z])([A-Z])/g, '$1 $2')).text;
}

function textValues(content: unknown, found: string[]): string[] {
  if (typeof content === 'string') found.push(content);
  else if (typeof content === 'object' && content !== null) {
    for (const part of Object.values(content)) textValues(part, found);
  }
  return found;
}

function singleSpaced(text: string): string {
  return text.replace(/\s+/g, ' ').trim();
}

function cut(text: string): string {
  return text.slice(0, MAX_CHARACTERS).toWellFormed();
}
