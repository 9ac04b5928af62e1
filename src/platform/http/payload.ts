import type { IncomingHttpHeaders } from 'node:http';
import type { Readable } from 'node:stream';
import { TextDecoder } from 'node:util';
import { brotliDecompressSync, gunzipSync, inflateSync } from 'node:zlib';
import getRawBody from 'raw-body';
import { ZSTDDecoder } from 'zstddec';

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

/** Whatever a route's own limit is. Decompressing holds up every other request, and this much takes milliseconds. */
const MAX_DECOMPRESSED_BYTES: number = 8 * MEBIBYTE;

const ZSTD_MAGIC: Buffer = Buffer.from([0x28, 0xb5, 0x2f, 0xfd]);

/** Throws as soon as its output would pass the limit, so that a small body cannot claim much memory. */
type Decompressor = (bytes: Buffer, limit: { maxOutputLength: number }) => Buffer | Promise<Buffer>;

const DECOMPRESSORS: ReadonlyMap<string, Decompressor> = new Map<string, Decompressor>([
  ['gzip', gunzipSync],
  ['deflate', inflateSync],
  ['br', brotliDecompressSync],
  ['zstd', unzstd],
]);

/** Reads the body of a request or a reply. The limit holds on the wire and again after decompression. */
export async function readPayload(stream: Readable, headers: IncomingHttpHeaders, limit: number): Promise<Buffer> {
  if (Number(headers['content-length']) > limit) throw tooLarge(limit);
  // A small body has usually come whole with its headers, and needs no listeners.
  if (stream.readableLength > 0 && stream.readableLength === Number(headers['content-length'])) {
    return decodePayload(stream.read() as Buffer, headers, limit);
  }
  const bytes: Buffer = await getRawBody(stream, { limit }).catch((error: getRawBody.RawBodyError) => {
    throw error.type === 'entity.too.large' ? tooLarge(limit) : error;
  });
  return decodePayload(bytes, headers, limit);
}

export function decodePayload(bytes: Buffer, headers: IncomingHttpHeaders, limit: number): Buffer | Promise<Buffer> {
  const encoding: string = String(headers['content-encoding'] ?? '').toLowerCase();
  return encoding === '' || encoding === 'identity' ? bytes : decompress(bytes, encoding, limit);
}

async function decompress(bytes: Buffer, encoding: string, limit: number): Promise<Buffer> {
  const decompressor: Decompressor | undefined = DECOMPRESSORS.get(encoding);
  if (decompressor === undefined) {
    throw new PayloadError('unknown encoding', `must be plain or encoded as ${[...DECOMPRESSORS.keys()].join(', ')}`);
  }
  const maxOutputLength: number = Math.min(limit, MAX_DECOMPRESSED_BYTES);
  try {
    return await decompressor(bytes, { maxOutputLength });
  } catch (error: unknown) {
    if (error instanceof PayloadError) throw error;
    if ((error as NodeJS.ErrnoException).code === 'ERR_BUFFER_TOO_LARGE') {
      throw new PayloadError('too large', `exceeds the limit of ${maxOutputLength} bytes for a compressed one`);
    }
    throw new PayloadError('corrupt', `is not valid ${encoding}`);
  }
}

/** Node 20's zlib has no zstd. The buffer is as large as the limit, whatever size the frame declares. */
async function unzstd(bytes: Buffer, { maxOutputLength }: { maxOutputLength: number }): Promise<Buffer> {
  if (!bytes.subarray(0, ZSTD_MAGIC.length).equals(ZSTD_MAGIC)) throw new PayloadError('corrupt', 'is not valid zstd');
  const decoder: ZSTDDecoder = new ZSTDDecoder();
  await decoder.init();
  const { buffer, byteOffset, length } = decoder.decode(bytes, maxOutputLength);
  if (length > 0) return Buffer.from(buffer, byteOffset, length);
  // The decoder gives no bytes both for bad data and for too much. Only the second happens to a real client.
  throw new PayloadError('too large', `exceeds the limit of ${maxOutputLength} bytes, or its zstd frame is damaged`);
}

export function tooLarge(limit: number): PayloadError {
  return new PayloadError('too large', `exceeds the limit of ${limit} bytes`);
}
