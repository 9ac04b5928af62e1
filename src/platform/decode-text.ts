// Node 20's own decoder reads windows-1252 as Latin-1, which loses the euro sign and curly quotes.
import { TextDecoder } from '@exodus/bytes/encoding.js';

/** A file's text, without a byte order mark. Throws a RangeError for an unknown encoding, and a TypeError for bad bytes. */
export function decodeText(bytes: Uint8Array, encoding: string = 'utf-8'): string {
  return new TextDecoder(encoding, { fatal: true }).decode(bytes);
}
