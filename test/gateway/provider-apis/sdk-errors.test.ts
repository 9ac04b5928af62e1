import * as typesafe from '@typesafe-ai/sdk';
import * as openai from 'openai';
import { CREDENTIAL_RESOLVER } from '../../../src/gateway/credentials/credential-resolver.js';
import { ExecutionService } from '../../../src/gateway/decisions/execution.service.js';
import { ApiError } from '../../../src/platform/errors/api-error.js';
import { PROVIDER_KEY, useVerdict, YES_NO } from '../../support/verdict.js';
import { openAiOf, rejectionOf, typeSafeOf } from './sdks.js';

const resolver = async (template) => (template === '${vault.key}' ? '' : null);
const verdict = useVerdict({
  env: { VERDICT_DECISION_TIMEOUT_MS: '400' },
  providers: [{ provide: CREDENTIAL_RESOLVER, useValue: resolver }],
});

beforeAll(async () => {
  await verdict.addModel(verdict.admin, { name: 'jev' });
  await verdict.addModel(verdict.admin, { name: 'luna', protocol: 'openai' });
  await verdict.publishModel({ name: 'vaulted', env: { api_key: '${vault.key}' } });
});
afterEach(() => vi.restoreAllMocks());

const SDKS = [
  {
    name: '@typesafe-ai/sdk',
    classes: typesafe,
    ask: ({ token, model = 'luna', text }) =>
      typeSafeOf({ url: verdict.url, token }).systemOne({ model, state: text, questions: { a: YES_NO } }),
    read: (error) => ({ ...error.body.error, id: error.requestId }),
  },
  {
    name: 'openai',
    classes: openai,
    ask: ({ token, model = 'jev', text }) =>
      openAiOf({ url: verdict.url, token }).decisions.create({
        model,
        input: text,
        questions: [{ type: 'predicate', instructions: '?' }],
      }),
    read: (error) => ({ ...error.error, id: error.requestID }),
  },
];

const answering = (status, detail = `Wrong key ${PROVIDER_KEY}`) => ({
  arrange: () => verdict.provider.reply({ detail }, status),
});
const throwing = (error) => ({
  arrange: () => vi.spyOn(verdict.app.get(ExecutionService), 'execute').mockRejectedValue(error),
});
const silent = { arrange: () => verdict.provider.handle(() => undefined) };
const broke = new ApiError(402, 'insufficient_balance', 'The balance is used up');

describe.each(SDKS)('$name', ({ classes, ask, read }) => {
  it.each([
    ['a wrong key', { token: 'wrong' }, 'AuthenticationError', 401, 'unauthenticated', 0],
    ['an unknown model', { model: 'nothing' }, 'NotFoundError', 404, 'model_not_found', 0],
    ['an ambiguous model', { model: 'jev-latest' }, 'BadRequestError', 400, 'ambiguous_model', 0],
    ['bad input', { text: 7 }, 'BadRequestError', 400, 'invalid_request', 0],
    ['a body over 1 MiB', { text: 'x'.repeat(2 ** 20) }, 'APIError', 413, 'request_too_large', 0],
    ['an empty balance', throwing(broke), 'APIError', 402, 'insufficient_balance', 0],
    ['a crash', throwing(new Error(PROVIDER_KEY)), 'InternalServerError', 500, 'internal_error', 0],
    ['a failed resolver', { model: 'vaulted' }, 'InternalServerError', 503, 'credential_unavailable', 0],
    ['too long an input', answering(400, 'max_tokens_exceeded'), 'BadRequestError', 400, 'upstream_rejected', 1],
    ['input that the provider rejects', answering(422), 'BadRequestError', 400, 'upstream_rejected', 1],
    ["a rejected provider's key", answering(401), 'APIError', 424, 'upstream_rejected', 1],
    ['a model that the provider lacks', answering(404), 'APIError', 424, 'upstream_rejected', 1],
    ['an unusable answer', answering(200), 'APIError', 424, 'upstream_invalid_response', 1],
    ['a rate limit', answering(429), 'RateLimitError', 429, 'upstream_rate_limited', 3],
    ['an outage', answering(529), 'InternalServerError', 502, 'upstream_rejected', 3],
    ['a silent provider', silent, 'InternalServerError', 504, 'upstream_timeout', 3],
  ])(
    'raises the right class for %s, and retries only what may pass',
    async (_name, scene, className, status, code, calls) => {
      scene.arrange?.();
      const error = await rejectionOf(ask({ token: verdict.admin.token, text: 'Stuck', ...scene }));
      const body = read(error);

      expect(error.constructor).toBe(classes[className]);
      expect([error.status, body.code, verdict.provider.calls.length]).toEqual([status, code, calls]);
      expect(error.message).toContain(body.message);
      expect(body.id).toMatch(/^[0-9a-f]{32}$/);
      expect(JSON.stringify(body)).not.toContain(PROVIDER_KEY);
    },
  );
});

it("stops the provider's call when the SDK gives up", async () => {
  const caller = new AbortController();
  verdict.provider.handle(() => caller.abort());
  const request = { model: 'jev', state: 'Stuck', questions: { a: YES_NO } };

  await expect(typeSafeOf(verdict.admin).systemOne(request, { signal: caller.signal })).rejects.toThrow(
    typesafe.APIUserAbortError,
  );
  await verdict.provider.lastCall.closed;
});
