import { readFileSync } from 'node:fs';
import { PROVIDER_KEY, useVerdict, YES_NO } from '../support/verdict.js';
import { askStored, resultOf, stepOn } from './stored-fixtures.js';

const verdict = useVerdict();
let decision, chat, root;
beforeAll(async () => {
  decision = await verdict.addModel(verdict.admin);
  chat = await verdict.addModel(verdict.admin, { protocol: 'openai', spec: { modelType: 'llm' } });
  root = await stepOn(verdict.app, verdict.admin, decision);
});

/** The words, the status on `/v1`, and what an evaluation is told. */
const CAUSES = {
  tooLong: ['input is too long for the model', 400, 'unsupported_input', 'input', false],
  rejected: ['upstream rejected the request', 400, 'unsupported_input', 'input', false],
  blocked: ["input was refused by the provider's firewall or content filter", 400, 'unsupported_input', 'input', false],
  key: ['upstream rejected the API key', 424, 'credentials', 'model', false],
  credit: ['upstream has no credit left for this key', 424, 'insufficient_balance', 'model', false],
  address: ['upstream is not at this address. Check base_url', 424, 'provider', 'model', false],
  model: ['upstream has no such model. Check model_id', 424, 'provider', 'model', false],
  rate: ['upstream is rate limited', 429, 'capacity', 'model', true],
  outage: ['upstream is unavailable', 502, 'provider', 'model', true],
  timeout: ['upstream timed out', 504, 'timeout', 'model', true],
};
const error = (fields) => ({ error: { message: `Wrong key ${PROVIDER_KEY}`, ...fields } });
const PAGE = '<!DOCTYPE html><title>Attention required</title>';

it.each([
  ['a bare 402', 402, '', 'credit'],
  ["TypeSafe's empty account", 402, { detail: { error_type: 'billing_error' } }, 'credit'],
  ["OpenAI's spent quota", 429, error({ type: 'insufficient_quota', code: 'insufficient_quota' }), 'credit'],
  [
    "OpenRouter's budget for calls at once",
    402,
    error({ metadata: { limit_source: 'openrouter_in_flight_budget' } }),
    'rate',
  ],
  ["a firewall's page", 403, PAGE, 'blocked'],
  ['a moderator', 403, error({ code: 403, message: 'Your input was flagged' }), 'blocked'],
  ['a missing key', 403, { detail: { error_type: 'authentication_error' } }, 'key'],
  ["llama.cpp's context", 400, error({ code: 400, type: 'exceed_context_size_error' }), 'tooLong'],
  ["llama.cpp's batch", 500, error({ code: 500, message: 'input (900 tokens) is too large to process' }), 'tooLong'],
  ["Ollama's plain error", 400, { error: 'criteria must be text' }, 'rejected'],
  ['an echo of the state', 422, { detail: [{ msg: 'No', input: 'It exceeds the token limit' }] }, 'rejected'],
  ['an unknown model', 400, { detail: { error_type: 'api_usage_error', message: 'Unknown model: x' } }, 'model'],
  ["OpenAI's unknown model", 404, error({ type: 'invalid_request_error', code: 'model_not_found' }), 'model'],
  ['an unknown path', 404, { detail: 'Not Found' }, 'address'],
  ['a redirect', 302, PAGE, 'address'],
  ['a slow request', 408, '', 'timeout'],
  ["a proxy's page", 502, PAGE, 'outage'],
  ['a 200 that holds a 402', 200, error({ code: 402 }), 'credit'],
  ['a 200 that holds a 429', 200, error({ code: 429 }), 'rate'],
  ['a 200 that holds a 502', 200, error({ code: 502 }), 'outage'],
  ['a 200 that holds a wrong key', 200, error({ code: 'invalid_api_key' }), 'key'],
  [
    'a 200 that wraps too long an input',
    200,
    error({ code: 400, metadata: { raw: 'max_tokens_exceeded' } }),
    'tooLong',
  ],
  ['a 200 that lists errors', 200, { success: false, errors: [{ code: 503, message: 'No capacity' }] }, 'outage'],
])('%s has one cause on every route', async (_name, given, body, cause) => {
  const [words, status, reason, scope, mayPass] = CAUSES[cause];
  const { admin } = verdict;
  verdict.provider.reply(body, given);

  const { body: unified } = await admin.execute(decision.id, { q: YES_NO });
  expect(unified.error).toMatchObject({ message: `Decision ${words}`, retryable: mayPass });
  expect(await admin.post('/v1/systemone', { model: decision.id, state: '', questions: { q: YES_NO } })).toMatchObject({
    status,
    body: { error: { message: `Decision ${words}` } },
  });
  for (const stream of [false, true]) {
    expect(await admin.post('/v1/chat/completions', { model: chat.id, messages: [], stream })).toMatchObject({
      status,
      body: { error: { message: `Chat ${words}` } },
    });
  }
  const test = {
    ...decision.document.spec.modelConfig.env,
    provider_type: 'systemone',
    model_category_type: 'decision',
  };
  expect((await admin.post('/api/models/test-connection', test)).body.message).toBe(
    `Decision connection failed: Decision ${words}`,
  );
  expect(await resultOf(askStored(verdict.app, { root }))).toMatchObject({ reason, scope, mayPass });
  expect(verdict.logs.join('')).not.toContain(PROVIDER_KEY);
});

it('takes a reply that has its answers for one, whatever else it holds', async () => {
  verdict.provider.reply({ answers: { q: { type: 'noul', noul: 1 } }, error: null, detail: 'cached' });
  expect((await verdict.admin.execute(decision.id, { q: YES_NO })).status).toBe(200);
});

it('names Verdict and its version to a provider, unless the model says otherwise', async () => {
  const { version } = JSON.parse(readFileSync('package.json', 'utf8'));
  await verdict.admin.execute(decision.id, { q: YES_NO });
  expect(verdict.provider.lastCall.headers['user-agent']).toBe(`verdict/${version}`);

  const custom_headers = { 'User-Agent': 'mine', get: 'a', set: 'b', common: 'c' };
  await verdict.admin.execute((await verdict.addModel(verdict.admin, { env: { custom_headers } })).id, { q: YES_NO });
  expect(verdict.provider.lastCall.headers).toMatchObject({ 'user-agent': 'mine', get: 'a', set: 'b', common: 'c' });
});
