// Bodies that must be refused, for bench/refusals.mjs and the test that the server outlives them.
import { createHmac } from 'node:crypto';
import { once } from 'node:events';
import { Agent, request } from 'node:http';
import { Readable } from 'node:stream';
import { buffer, text } from 'node:stream/consumers';
import { constants, createBrotliCompress, createDeflate, createGzip } from 'node:zlib';
import { Zip, ZipDeflate } from 'fflate';

const MEBIBYTE = 1024 * 1024;
/** Twice the heap that the server is given. */
const BOMB_MEBIBYTES = 512;
const SPACES = Buffer.alloc(MEBIBYTE, ' ');
const HOOK_SECRET = 'a secret for the hook';

export const SMALL_HEAP = ['--max-old-space-size=256'];

const spaces = () => Readable.from(Array.from({ length: BOMB_MEBIBYTES }, () => SPACES));

/** One frame that declares no size, of blocks that each repeat a space 128 Ki times (RFC 8878, section 3.1.1). */
function zstdBomb() {
  const blocks = Array.from({ length: BOMB_MEBIBYTES * 8 }, () => Buffer.from([0x02, 0x00, 0x10, 0x20]));
  blocks.at(-1)[0] |= 1;
  return Buffer.concat([Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0x00, 0x38]), ...blocks]);
}

/** Written as a stream, so that no size is declared ahead of the data. */
function workbookBomb() {
  const chunks = [];
  const [archive, sheet] = [new Zip((_error, chunk) => chunks.push(chunk)), new ZipDeflate('xl/worksheets/sheet1.xml')];
  archive.add(sheet);
  for (let left = BOMB_MEBIBYTES / 2; left > 0; left--) sheet.push(SPACES, left === 1);
  archive.end();
  return Buffer.concat(chunks);
}

async function bombs() {
  const brotli = createBrotliCompress({ params: { [constants.BROTLI_PARAM_QUALITY]: 4 } });
  const [gzip, deflate, br] = await Promise.all(
    [createGzip(), createDeflate(), brotli].map((compressor) => buffer(spaces().pipe(compressor))),
  );
  return { gzip, deflate, br, zstd: zstdBomb() };
}

/** Each is `{ route, name, status, path, headers, body }`, where `status` is the refusal that it must get. */
export async function oversizedRequests(verdict) {
  const connector = await verdict.create('connectors', 'Connector', 'hook', {
    platform: 'github',
    secret: HOOK_SECRET,
  });
  const routes = [
    { route: 'execution', path: '/api/models/decisions', limit: 1, malformed: 400 },
    { route: 'login', path: '/api/auth/login', limit: 1, malformed: 422 },
    { route: 'hook', path: new URL(connector.status.webhookUrl).pathname, limit: 5, malformed: 422 },
    { route: 'chat', path: '/v1/chat/completions', limit: 16, malformed: 400 },
    { route: 'dataset', path: '/api/v1/namespaces/bench/dataset-previews', limit: 64, malformed: 422 },
  ];
  const compressed = Object.entries(await bombs());
  const deep = Buffer.alloc(MEBIBYTE, '[{"a":');
  const signature = `sha256=${createHmac('sha256', HOOK_SECRET).update(deep).digest('hex')}`;
  const headers = {
    ...verdict.headers,
    'content-type': 'application/json',
    'x-github-event': 'issues',
    'x-hub-signature-256': signature,
  };

  const requests = routes.flatMap(({ route, path, limit, malformed }) => {
    const large = Buffer.alloc(limit * MEBIBYTE + 1, ' ');
    const to = (name, status, body, more) => ({ route, name, status, path, body, headers: { ...headers, ...more } });
    return [
      to('too large', 413, large),
      to('too large, chunked', 413, large, { 'transfer-encoding': 'chunked' }),
      to('too deep', malformed, deep),
      ...compressed.map(([encoding, body]) => to(`${encoding} bomb`, 413, body, { 'content-encoding': encoding })),
    ];
  });
  return [...requests, { ...routes.at(-1), name: 'XLSX bomb', status: 422, headers, body: workbookBomb() }];
}

/** The reply, and the milliseconds from the start of the request to the start of the reply. */
export async function send(url, { path, headers, body }) {
  const startedAt = performance.now();
  const sending = request(url + path, { method: 'POST', headers, agent: new Agent({ keepAlive: true }) });
  const [response] = await once(sending.end(body), 'response');
  const ms = performance.now() - startedAt;
  const reply = await text(response);
  sending.on('error', () => {}).destroy();
  return { status: response.statusCode, text: reply, ms };
}
