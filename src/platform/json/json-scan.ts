// Finds where things are in JSON text. `JSON.parse` judges whether the text is valid; nothing here does.

const QUOTE: number = 0x22;
const COMMA: number = 0x2c;
const BACKSLASH: number = 0x5c;

const opens = (code: number): boolean => code === 0x7b || code === 0x5b;
const closes = (code: number): boolean => code === 0x7d || code === 0x5d;

/** The index of the quote that closes the string opened at `start`. */
export function endOfString(text: string, start: number): number {
  let index: number = text.indexOf('"', start + 1);
  while (index !== -1 && isEscaped(text, index)) index = text.indexOf('"', index + 1);
  return index === -1 ? text.length : index;
}

function isEscaped(text: string, index: number): boolean {
  let backslashes: number = 0;
  while (text.charCodeAt(index - backslashes - 1) === BACKSLASH) backslashes++;
  return backslashes % 2 === 1;
}

export function nestsDeeperThan(text: string, limit: number): boolean {
  let depth: number = 0;
  for (let index: number = 0; index < text.length; index++) {
    const code: number = text.charCodeAt(index);
    if (code === QUOTE) index = endOfString(text, index);
    else if (closes(code)) depth--;
    else if (opens(code) && ++depth > limit) return true;
  }
  return false;
}

/** The comma-separated parts of a valid object or array, as written. */
export function splitContainer(text: string): string[] {
  const parts: string[] = [];
  let depth: number = 0;
  let start: number = 1;
  for (let index: number = 1; index < text.length - 1; index++) {
    const code: number = text.charCodeAt(index);
    if (code === QUOTE) index = endOfString(text, index);
    else if (opens(code)) depth++;
    else if (closes(code)) depth--;
    else if (code === COMMA && depth === 0) {
      parts.push(text.slice(start, index).trim());
      start = index + 1;
    }
  }
  const last: string = text.slice(start, -1).trim();
  if (last !== '') parts.push(last);
  return parts;
}
