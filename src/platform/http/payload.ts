import type { IncomingHttpHeaders } from 'node:http';
import type { Readable } from 'node:stream';
import { TextDecoder } from 'node:util';
import { brotliDecompressSync, gunzipSync, inflateSync } from 'node:zlib';
import getRawBody from 'raw-body';

export const MEBIBYTE: number = 1024 * 1024;

/** Drops a byte order mark, and throws on bytes that are not UTF-8. */
export const utf8: TextDecoder = new TextDecoder('utf-8', { fatal: true });

/** Its message completes a sentence about the body. */
export class PayloadError extends Error {
  constructor(
    readonly kind: 'too large' | 'unknown encoding' | 'corrupt',
    message: string,
  ) {
    super(message);
  }
}

/** Throws an error with the code `ERR_BUFFER_TOO_LARGE` as soon as its output would pass the limit. */
type Decompressor = (bytes: Buffer, limit: { maxOutputLength: number }) => Buffer;

const DECOMPRESSORS: ReadonlyMap<string, Decompressor> = new Map([
  ['gzip', gunzipSync],
  ['deflate', inflateSync],
  ['br', brotliDecompressSync],
]);

/** Reads the body of a request or a reply. The limit holds on the wire and again after decompression. */
export async function readPayload(stream: Readable, headers: IncomingHttpHeaders, limit: number): Promise<Buffer> {
  if (Number(headers['content-length']) > limit) throw tooLarge(limit);
  const bytes: Buffer = await getRawBody(stream, { limit }).catch((error: getRawBody.RawBodyError) => {
    throw error.type === 'entity.too.large' ? tooLarge(limit) : error;
  });
  const encoding: string = String(headers['content-encoding'] ?? '').toLowerCase();
  return encoding === '' || encoding === 'identity' ? bytes : decompress(bytes, encoding, limit);
}

function decompress(bytes: Buffer, encoding: string, limit: number): Buffer {
  const decompressor: Decompressor | undefined = DECOMPRESSORS.get(encoding);
  if (decompressor === undefined) {
    throw new PayloadError('unknown encoding', `must be plain or encoded as ${[...DECOMPRESSORS.keys()].join(', ')}`);
  }
  try {
    return decompressor(bytes, { maxOutputLength: limit });
  } catch (error: unknown) {
    if ((error as NodeJS.ErrnoException).code === 'ERR_BUFFER_TOO_LARGE') throw tooLarge(limit);
    throw new PayloadError('corrupt', `is not valid ${encoding}`);
  }
}

function tooLarge(limit: number): PayloadError {
  return new PayloadError('too large', `exceeds the limit of ${limit} bytes`);
}
