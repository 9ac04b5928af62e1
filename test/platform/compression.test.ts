import { execFileSync } from 'node:child_process';
import { brotliCompressSync, deflateSync, gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { useVerdict, YES_NO } from '../support/verdict.js';

const verdict = useVerdict();
const MEBIBYTE = 2 ** 20;
const BLOCK = 128 * 1024;
const STATE = 'The lift is stuck. 电梯卡住了。'.repeat(100);
const BODY = Buffer.from(JSON.stringify({ model: 'compressed', state: STATE, questions: { danger: YES_NO } }));

/** That request as @typesafe-ai/sdk 0.7.0 sent it on Node 22.24. On Node 20 it never compresses. */
const FROM_THE_SDK = Buffer.from(
  'KLUv/QBYTQQAoggfJaApHa2h6j2LGO2MRm9OQrixpexGtiTE+61JEnAQygJamERVDAIURT3gsIPZLXWftC1ZcCbC5nVff+Lbs2sk9Sd2qIVtzSd23ueaNR6+nkBQFJKKMakciwrkYYk0LglwmNic7LIJ7kk1DM6u3Zq/3iizwgh6zNkfbR70KQIAXyorBJORr6I=',
  'base64',
);

/** A frame (RFC 8878) of BODY and then spaces up to `size`, which may declare any size or none. */
function frame(size, declared?) {
  const block = (type, length, isLast, content) => {
    const header = Buffer.alloc(3);
    header.writeUIntLE((length << 3) | (type << 1) | Number(isLast), 0, 3);
    return Buffer.concat([header, content]);
  };
  const parts = [Buffer.from([0x28, 0xb5, 0x2f, 0xfd, declared === undefined ? 0 : 0xc0, 0x58])];
  if (declared !== undefined) parts.push(Buffer.from(BigUint64Array.of(BigInt(declared)).buffer));
  parts.push(block(0, BODY.length, false, BODY));
  for (let left = size - BODY.length; left > 0; left -= BLOCK) {
    parts.push(block(1, Math.min(left, BLOCK), left <= BLOCK, Buffer.from(' ')));
  }
  return Buffer.concat(parts);
}

const send = (encoding, bytes) =>
  verdict.admin.post('/v1/systemone', bytes, { headers: { 'content-encoding': encoding } });

beforeAll(() => verdict.addModel(verdict.admin, { name: 'compressed' }));

it.each([
  ["zstd from TypeSafe's SDK", 'zstd', FROM_THE_SDK],
  ['zstd that decodes to exactly 1 MiB', 'zstd', frame(MEBIBYTE)],
  ['zstd that declares its size', 'zstd', frame(5000, 5000)],
  ['gzip', 'gzip', gzipSync(BODY)],
  ['deflate', 'deflate', deflateSync(BODY)],
  ['brotli', 'br', brotliCompressSync(BODY)],
])('reads %s', async (_name, encoding, bytes) => {
  expect((await send(encoding, bytes)).status).toBe(200);
  expect(verdict.provider.lastCall.body.state).toBe(STATE);
});

it.each([
  ['one byte too many', 'zstd', frame(MEBIBYTE + 1), 413, 'exceeds the limit of 1048576 bytes'],
  ['8 GiB in 260 KB', 'zstd', frame(8192 * MEBIBYTE), 413, 'exceeds the limit'],
  ['a frame that holds more than it declares', 'zstd', frame(1024 * MEBIBYTE, 5000), 413, 'exceeds the limit'],
  ['a small frame that declares 1 GiB', 'zstd', frame(5000, 1024 * MEBIBYTE), 413, 'frame is damaged'],
  ['frames that only together pass the limit', 'zstd', Buffer.concat([frame(600_000), frame(600_000)]), 413, 'limit'],
  ['a frame cut short', 'zstd', FROM_THE_SDK.subarray(0, 60), 413, 'frame is damaged'],
  ['plain text called zstd', 'zstd', BODY, 400, 'body is not valid zstd'],
  ['gzip past the limit', 'gzip', gzipSync(Buffer.alloc(MEBIBYTE + 1)), 413, 'exceeds the limit'],
  ['an unknown encoding', 'lz4', BODY, 415, 'gzip, deflate, br, zstd'],
])('refuses %s', async (_name, encoding, bytes, status, message) => {
  const reply = await send(encoding, bytes);

  expect(reply).toMatchObject({ status, body: { error: { message: expect.stringContaining(message) } } });
  expect(verdict.provider.calls).toEqual([]);
});

describe('a bomb', () => {
  const GZIP_BOMB = Buffer.concat(Array(256).fill(gzipSync(Buffer.alloc(MEBIBYTE))));

  /** How far decoding raises the peak memory of a process that does nothing else, so that no collection can hide it. */
  function peakGrowth(decode, bytes) {
    const script = `
      import { readFileSync } from 'node:fs';
      import { gunzipSync } from 'node:zlib';
      import { decodePayload } from './dist/platform/http/payload.js';
      const bytes = readFileSync(0);
      const as = (encoding) => decodePayload(bytes, { 'content-encoding': encoding }, ${MEBIBYTE});
      const before = process.resourceUsage().maxRSS;
      const end = await (async () => ${decode})().then(() => 'decoded', (error) => error.kind);
      console.log(JSON.stringify({ end, grew: (process.resourceUsage().maxRSS - before) * 1024 }));`;
    // Through a shell, since a process that is forked straight from this one starts with this one's peak.
    const command = ['-c', '"$0" --input-type=module -e "$1"; exit', process.execPath, script];
    return JSON.parse(execFileSync('sh', command, { input: bytes, encoding: 'utf8' }));
  }

  it.each([
    ['of 8 GiB in zstd', "as('zstd')", frame(8192 * MEBIBYTE), 'too large', false],
    ['that declares less than it holds', "as('zstd')", frame(1024 * MEBIBYTE, 5000), 'too large', false],
    ['that declares 1 GiB', "as('zstd')", frame(5000, 1024 * MEBIBYTE), 'too large', false],
    ['of 256 MiB in gzip', "as('gzip')", GZIP_BOMB, 'too large', false],
    ['with no limit, to show that the measure would see it', 'gunzipSync(bytes)', GZIP_BOMB, 'decoded', true],
  ])('%s', (_name, decode, bytes, expectedEnd, takesMemory) => {
    const { end, grew } = peakGrowth(decode, bytes);
    expect([end, grew > 64 * MEBIBYTE]).toEqual([expectedEnd, takesMemory]);
  });
});

it('survives any damage to a frame', async () => {
  const damage = fc.tuple(fc.nat(FROM_THE_SDK.length - 1), fc.nat(255));
  await fc.assert(
    fc.asyncProperty(damage, async ([index, byte]) => {
      const { status } = await send('zstd', Buffer.from(FROM_THE_SDK).fill(byte, index, index + 1));
      expect([200, 400, 404, 413]).toContain(status);
    }),
    { seed: 1, numRuns: 60 },
  );
  expect((await send('zstd', FROM_THE_SDK)).status).toBe(200);
});
