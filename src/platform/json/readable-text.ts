import { endOfString } from './json-scan.js';
import type { JsonText } from './json-text.js';

/**
 * JSON as a model should read it: a string as it is, anything else on one line with a space after each comma and
 * colon. Numbers and key order stay as written, and `\u` escapes become the characters that they stand for.
 */
export function readableText(json: JsonText): string {
  if (json.kind === 'string') return json.value as string;

  const { text } = json;
  let result: string = '';
  let index: number = 0;
  while (index < text.length) {
    const quote: number = text.indexOf('"', index);
    if (quote === -1) return result + respace(text.slice(index));
    const end: number = endOfString(text, quote) + 1;
    result += respace(text.slice(index, quote)) + unescapeUnicode(text.slice(quote, end));
    index = end;
  }
  return result;
}

function respace(punctuation: string): string {
  return punctuation.replace(/\s+/g, '').replace(/[,:]/g, '$& ');
}

function unescapeUnicode(literal: string): string {
  return literal.includes('\\') ? JSON.stringify(JSON.parse(literal)) : literal;
}
