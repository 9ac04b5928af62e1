import { Unzip, UnzipInflate } from 'fflate';
import { FileError } from '../table.js';

export const MAX_UNPACKED_BYTES: number = 128 * 1024 * 1024;
const MAX_PARTS: number = 1000;
/** Real sheets shrink some twentyfold. Past its first megabyte, one that expands far more is a bomb. */
const MAX_EXPANSION: number = 200;
const FREELY_UNPACKED_BYTES: number = 1024 * 1024;
/** Deflate expands about a thousandfold at most, so a limit is overshot by no more than 2 MB. */
const CHUNK_BYTES: number = 2 * 1024;

/** A workbook's XML parts, by their paths. It counts what really comes out, since the sizes that are declared can lie. */
export function unpack(bytes: Uint8Array): Map<string, Buffer> {
  const parts: Map<string, Buffer> = new Map();
  let [begun, unpacked] = [0, 0];
  let failure: Error | null = null;
  const archive: Unzip = new Unzip((part) => {
    if (!/\.(xml|rels)$/.test(part.name)) return;
    begun++;
    const chunks: Uint8Array[] = [];
    part.ondata = (error, chunk, isLast): void => {
      failure ??= error;
      if (error !== null) return;
      chunks.push(chunk);
      unpacked += chunk.length;
      if (isLast) parts.set(`/${part.name.replaceAll('\\', '/')}`, Buffer.concat(chunks.splice(0)));
    };
    part.start();
  });
  archive.register(UnzipInflate);

  for (let start: number = 0; start < bytes.length; start += CHUNK_BYTES) {
    archive.push(bytes.subarray(start, start + CHUNK_BYTES), start + CHUNK_BYTES >= bytes.length);
    if (failure !== null) throw failure;
    if (begun > MAX_PARTS) throw new FileError(`is a workbook of more than ${MAX_PARTS} parts`);
    if (unpacked > MAX_UNPACKED_BYTES) throw new FileError(`unpacks to more than ${MAX_UNPACKED_BYTES} bytes`);
    if (unpacked > FREELY_UNPACKED_BYTES + MAX_EXPANSION * start) {
      throw new FileError(`unpacks to more than ${MAX_EXPANSION} times its size. Save it as CSV`);
    }
  }
  return parts;
}
