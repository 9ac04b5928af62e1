import { readFile } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { decodeText } from '../../platform/decode-text.js';
import { usageError } from './exit.js';

export const STDIN: string = '-';

export async function readBytes(path: string): Promise<Buffer> {
  try {
    return await (path === STDIN ? buffer(process.stdin) : readFile(path));
  } catch (error: unknown) {
    throw usageError(`${path} cannot be read: ${(error as Error).message}`);
  }
}

export async function readText(path: string): Promise<string> {
  const bytes: Buffer = await readBytes(path);
  try {
    return decodeText(bytes);
  } catch {
    throw usageError(`${path === STDIN ? 'The input' : path} is not UTF-8 text. Save it as UTF-8`);
  }
}
