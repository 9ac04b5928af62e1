import { gzipSync } from 'node:zlib';
import { MockProvider } from '../support/mock-provider.js';
import { PROVIDER_KEY, useVerdict, YES_NO } from '../support/verdict.js';
import {
  EXECUTE,
  failure,
  MEBIBYTE,
  PROTOCOLS,
  replyOn,
  statusAndBody,
  TIMED_OUT,
  UNUSABLE,
  useModels,
} from './fixtures.js';

const rejected = (message) => failure(502, 'upstream_rejected', false, message);
const REJECTED = rejected('Decision upstream rejected the request');
const WRONG_KEY = rejected('Decision upstream rejected the API key');
const TOO_LONG = rejected('Decision input is too long for the model');
const OUTAGE = failure(502, 'upstream_rejected', true, 'Decision upstream is unavailable');
const NO_CREDIT = rejected('Decision upstream has no credit left for this key');
const WRONG_ADDRESS = rejected('Decision upstream is not at this address. Check base_url');

describe('a provider', () => {
  const verdict = useVerdict();
  const models = useModels(verdict);

  describe.each(PROTOCOLS)('on %s', (protocol) => {
    const execute = async (state?) =>
      statusAndBody(await verdict.admin.execute(models[protocol], { q: YES_NO }, state));
    const valid = replyOn(protocol, [['q', { type: 'noul', noul: 0.9 }]]);

    it.each([
      [302, WRONG_ADDRESS],
      [307, WRONG_ADDRESS],
      [400, REJECTED],
      [401, WRONG_KEY],
      [402, NO_CREDIT],
      [403, WRONG_KEY],
      [404, WRONG_ADDRESS],
      [408, TIMED_OUT],
      [413, TOO_LONG],
      [422, REJECTED],
      [429, failure(429, 'upstream_rate_limited', true, 'Decision upstream is rate limited')],
      [500, OUTAGE],
      [503, OUTAGE],
      [529, OUTAGE],
    ])('that answers %i is asked once, and is not quoted', async (status, expected) => {
      const headers = { location: `${verdict.provider.url}/elsewhere`, 'retry-after': '0' };
      verdict.provider.reply({ error: { message: `Incorrect key ${PROVIDER_KEY}` } }, status, headers);
      expect(await execute()).toEqual(expected);
      expect(verdict.provider.calls).toHaveLength(1);
      expect(verdict.logs.join('')).not.toContain(PROVIDER_KEY);
    });

    it.each([
      [{ detail: { error_type: 'max_tokens_exceeded' } }],
      [{ error: { message: 'Your input exceeds the token limit', code: null } }],
    ])('that says %j has been sent too long an input', async (body) => {
      verdict.provider.reply(body, 400);
      expect(await execute('x'.repeat(200_000))).toEqual(TOO_LONG);
    });

    it.each([
      ['chunks', (text) => [text.slice(0, 9), text.slice(9)], () => ({})],
      ['one piece of a declared length', (text) => [text], (text) => ({ 'content-length': text.length })],
      ['gzip', (text) => [gzipSync(text)], () => ({ 'content-encoding': 'gzip' })],
    ])('may send 1 MiB in %s, and not a byte more', async (_name, partsOf, headersOf) => {
      const sending = (text) => {
        verdict.provider.handle((_call, response) => {
          response.writeHead(200, headersOf(text));
          for (const part of partsOf(text)) response.write(part);
          response.end();
        });
        return execute();
      };
      expect((await sending(valid)).status).toBe(200);
      expect((await sending(valid.padEnd(MEBIBYTE))).status).toBe(200);
      expect(await sending(valid.padEnd(MEBIBYTE + 1))).toEqual(UNUSABLE);
    });

    it.each([
      ['nested past the limit', valid.replace('{', `{"debug":${'['.repeat(64)}${']'.repeat(64)},`), {}],
      ['that is not UTF-8', Buffer.from(valid.replace('{', '{"debug":"é",'), 'latin1'), {}],
      ['that is not the gzip it claims to be', valid, { 'content-encoding': 'gzip' }],
    ])('whose reply is %s is unusable', async (_name, body, headers) => {
      verdict.provider.reply(body, 200, headers);
      expect(await execute()).toEqual(UNUSABLE);
    });

    it('whose error page is huge is still an outage', async () => {
      verdict.provider.reply('x'.repeat(2 * MEBIBYTE), 503);
      expect(await execute()).toEqual(OUTAGE);
    });

    it.each([
      ['before', (response) => response.destroy()],
      ['during', (response) => response.writeHead(200).write(valid.slice(0, 9), () => response.destroy())],
    ])('that drops the connection %s its reply is an outage', async (_name, drop) => {
      verdict.provider.handle((_call, response) => void drop(response));
      expect(await execute()).toEqual(OUTAGE);
      expect(verdict.provider.calls).toHaveLength(1);
    });

    it('is left as soon as the caller hangs up', async () => {
      const caller = new AbortController();
      verdict.provider.handle(() => caller.abort());
      const body = { model: models[protocol], state: '', questions: { q: YES_NO } };
      await expect(verdict.admin.post(EXECUTE, body, { signal: caller.signal })).rejects.toThrow('aborted');

      let closed = false;
      void verdict.provider.lastCall.closed.then(() => (closed = true));
      await expect.poll(() => closed, { timeout: 10_000 }).toBe(true);
      expect(verdict.logs.join('')).not.toContain('"level":"error"');
    });
  });

  it('that is not listening is an outage', async () => {
    const stopped = await MockProvider.start();
    const { id } = await verdict.addModel(verdict.admin, { env: { base_url: stopped.url } });
    await stopped.stop();
    expect(statusAndBody(await verdict.admin.execute(id, { q: YES_NO }))).toEqual(OUTAGE);
  });
});

describe('the deadline', () => {
  const verdict = useVerdict({ env: { VERDICT_DECISION_TIMEOUT_MS: '300' } });
  const models = useModels(verdict);

  function drip(_call, response) {
    response.writeHead(200);
    const timer = setInterval(() => response.write(' '), 10);
    response.on('close', () => clearInterval(timer));
  }

  it.each([
    ['stays silent', 'systemone', () => {}],
    ['drips its body', 'openai', drip],
  ])('ends the call to a provider that %s', async (_name, protocol, handler) => {
    verdict.provider.handle(handler);
    expect(statusAndBody(await verdict.admin.execute(models[protocol], { q: YES_NO }))).toEqual(TIMED_OUT);
    expect(verdict.provider.calls).toHaveLength(1);
    await verdict.provider.lastCall.closed;
  });

  it('ends a connection test too', async () => {
    verdict.provider.handle(drip);
    const { body } = await verdict.admin.post('/api/models/test-connection', {
      ...verdict.modelDocument().spec.modelConfig.env,
      provider_type: 'systemone',
      model_category_type: 'decision',
    });
    expect(body).toEqual({ success: false, message: 'Decision connection failed: Decision upstream timed out' });
  });
});
