const ELISION: string = '\n…\n';

export function bytesOf(text: string): number {
  return Buffer.byteLength(text);
}

/** The longest start of the text that fits, ending on a whole character. */
export function head(text: string, maxBytes: number): string {
  if (bytesOf(text) <= maxBytes) return text;
  return text.slice(0, new TextEncoder().encodeInto(text, new Uint8Array(maxBytes)).read);
}

/** The start and the end of a text that does not fit. A description's end often says who or what wrote it. */
export function headAndTail(text: string, maxBytes: number): string {
  if (bytesOf(text) <= maxBytes) return text;
  const half: number = Math.floor((maxBytes - bytesOf(ELISION)) / 2);
  if (half <= 0) return '';

  const bytes: Buffer = Buffer.from(text);
  let tailStart: number = bytes.length - half;
  // A byte of the form 10xxxxxx continues a character.
  while (tailStart < bytes.length && bytes[tailStart]! >> 6 === 0b10) tailStart++;
  return head(text, half) + ELISION + bytes.subarray(tailStart).toString();
}

/** Cuts texts to even shares of a total. What a short one leaves unused goes to the longer ones. */
export function shareEvenly(texts: readonly string[], totalBytes: number): string[] {
  const shortestFirst: [size: number, index: number][] = texts.map((text, index) => [bytesOf(text), index]);
  shortestFirst.sort(([a], [b]) => a - b);

  const shared: string[] = [...texts];
  let left: number = totalBytes;
  for (const [served, [, index]] of shortestFirst.entries()) {
    shared[index] = head(texts[index]!, Math.floor(left / (texts.length - served)));
    left -= bytesOf(shared[index]);
  }
  return shared;
}
