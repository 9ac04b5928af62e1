import { APIError, BadRequestError, InternalServerError, NotFoundError, RateLimitError } from 'openai';
import { CREDENTIAL_RESOLVER } from '../../src/gateway/credentials/credential-resolver.js';
import { succeeded } from '../support/client.js';
import { PROVIDER_KEY, useVerdict } from '../support/verdict.js';
import { openAiOf, rejectionOf } from './provider-apis/sdks.js';

const resolver = vi.fn();
const verdict = useVerdict({
  env: { VERDICT_DECISION_TIMEOUT_MS: '300' },
  providers: [{ provide: CREDENTIAL_RESOLVER, useValue: resolver }],
});
const messages = [{ role: 'user', content: '你好' }];
const COMPLETION = {
  id: 'chatcmpl-1',
  model: 'gpt-6-2026',
  choices: [{ index: 0, message: { role: 'assistant', content: 'Hello' } }],
};
const event = (content) => `data: ${JSON.stringify({ choices: [{ index: 0, delta: { content } }] })}\n\n`;
const chatModel = ({ name, spec = {}, env = {} } = {}) => ({
  name,
  protocol: 'openai',
  spec: { modelType: 'llm', isWeworkAvailable: undefined, ...spec },
  env: { model_id: 'gpt-6', ...env },
});
let owner;

const chat = (fields = {}, caller = owner) =>
  openAiOf(caller).chat.completions.create({ model: 'writer', messages, ...fields });

/** Starts a stream whose first event is sent. The test writes the rest. */
async function openStream() {
  let upstream;
  verdict.provider.handle((_call, response) => {
    upstream = response.writeHead(200, { 'content-type': 'text/event-stream; charset=utf-8' });
    upstream.write(event('Hel'));
  });
  const stream = await chat({ stream: true });
  const chunks = stream[Symbol.asyncIterator]();
  const next = async () => (await chunks.next()).value?.choices[0].delta.content;
  expect(await next()).toBe('Hel');
  return { upstream, stream, next };
}

beforeAll(async () => {
  owner = await verdict.user('owner');
  await verdict.addModel(owner, chatModel({ name: 'writer', env: { custom_headers: { 'x-user': '${user.name}' } } }));
});
beforeEach(() => {
  verdict.provider.reply(COMPLETION, 200, { 'set-cookie': 'provider=1' });
  resolver.mockReset();
});

it("passes a completion through, with the model's key and provider id", async () => {
  const { data, response } = await chat({ temperature: 0.2 }).withResponse();

  expect(data).toEqual(COMPLETION);
  expect(response.headers.has('set-cookie')).toBe(false);
  expect(verdict.provider.lastCall.body).toEqual({ model: 'gpt-6', messages, temperature: 0.2 });
  expect(verdict.provider.lastCall.headers).toMatchObject({
    authorization: `Bearer ${PROVIDER_KEY}`,
    'x-user': 'owner',
  });
  expect(JSON.stringify(verdict.provider.lastCall.headers)).not.toContain(owner.token);
});

it('keeps other fields as written, and lets no second model through', async () => {
  await owner.post(
    '/v1/chat/completions',
    '{"model":"dear","seed":12345678901234567890,"messages":[],"model":"writer"}',
  );

  expect(verdict.provider.lastCall.text).toBe('{"model":"gpt-6","seed":12345678901234567890,"messages":[]}');
});

it('takes messages larger than a decision may be', async () => {
  await chat({ messages: [{ role: 'user', content: 'x'.repeat(2 ** 21) }] });

  expect(verdict.provider.lastCall.body.messages[0].content).toHaveLength(2 ** 21);
});

it.each([
  ['/', '/v1/chat/completions'],
  ['/v1/', '/v1/chat/completions'],
  ['/api/paas/v4', '/api/paas/v4/chat/completions'],
  ['/chat/completions', '/chat/completions'],
  ['/openai?api-version=1', '/openai/chat/completions?api-version=1'],
])('calls the address %s at %s', async (path, endpoint) => {
  const { id } = await verdict.addModel(owner, chatModel({ env: { base_url: verdict.provider.url + path } }));
  await chat({ model: id });

  expect(verdict.provider.lastCall.path).toBe(endpoint);
});

describe('a stream', () => {
  it('relays each event as it comes', async () => {
    const { upstream, next } = await openStream();
    upstream.write(event('lo'));
    expect(await next()).toBe('lo');
    upstream.end('data: [DONE]\n\n');
    expect(await next()).toBeUndefined();
  });

  it('raises an error when the provider breaks off', async () => {
    const { upstream, next } = await openStream();
    upstream.destroy();

    await expect(next()).rejects.toThrow('Chat upstream broke off its answer');
  });

  it("ends the provider's call when the caller leaves", async () => {
    const { stream, upstream } = await openStream();
    stream.controller.abort();
    await verdict.provider.lastCall.closed;

    expect(upstream.writableEnded).toBe(false);
  });
});

describe.each([{ stream: false }, { stream: true }])('with stream $stream', ({ stream }) => {
  it.each([
    [400, BadRequestError, '400 Chat upstream rejected the request', 1],
    [401, APIError, '424 Chat upstream rejected the API key', 1],
    [302, APIError, '424 Chat upstream is not at this address. Check base_url', 1],
    [200, APIError, '424 Chat upstream response is unusable', 1],
    [429, RateLimitError, '429 Chat upstream is rate limited', 3],
    [500, InternalServerError, '502 Chat upstream is unavailable', 3],
  ])("answers a provider's %i in its own words", async (status, errorClass, message, calls) => {
    verdict.provider.reply(`<p>Wrong key ${PROVIDER_KEY}`, status, { 'content-type': 'text/html', location: '/v1' });
    const error = await rejectionOf(chat({ stream }));

    expect([error.constructor, error.message, verdict.provider.calls.length]).toEqual([errorClass, message, calls]);
  });
});

describe('access', () => {
  const own = (options) => () => verdict.addModel(owner, chatModel(options));

  it.each([
    ["another user's model", () => verdict.addModel(verdict.admin, chatModel())],
    ['a hidden model', () => verdict.publishModel(chatModel({ spec: { isVisible: false } }))],
    [
      'a whitelisted model',
      () => verdict.publishModel(chatModel({ spec: { allowedUsersEnabled: true, allowedUsers: ['admin'] } })),
    ],
    ['a decision model', () => verdict.addModel(owner, { protocol: 'openai' })],
    ['a model of another protocol', own({ spec: { protocol: 'claude' } })],
    ['a Responses model', own({ spec: { apiFormat: 'responses' } })],
    ['a model with no address', own({ env: { base_url: undefined } })],
  ])('does not find %s', async (_name, add) => {
    await expect(chat({ model: (await add()).id })).rejects.toThrow(NotFoundError);
    expect(verdict.provider.calls).toEqual([]);
  });

  it('ends with the membership of the team', async () => {
    const reader = await verdict.user();
    const namespace = await verdict.team(owner, [[reader, 'Reporter']]);
    const { name } = await verdict.addModel(owner, { namespace, ...chatModel({ spec: { protocol: undefined } }) });
    expect(await chat({ model: name }, reader)).toEqual(COMPLETION);

    await succeeded(owner.delete(`/api/groups/${namespace}/members/${reader.id}`));
    await expect(chat({ model: name }, reader)).rejects.toThrow(NotFoundError);
  });

  it.each([
    ['no address at all', () => 'not an address'],
    ['plain HTTP to a host that is not trusted', () => verdict.provider.url.replace('127.0.0.1', 'localhost')],
  ])('refuses to call %s', async (_name, address) => {
    const { id } = await own({ env: { base_url: address() } })();

    await expect(chat({ model: id })).rejects.toMatchObject({ status: 424, code: 'invalid_model_config' });
    expect(verdict.provider.calls).toEqual([]);
  });
});

describe('the credential resolver', () => {
  const TEMPLATE = '${vault.chat_key}';
  beforeAll(() => verdict.publishModel(chatModel({ name: 'shared', env: { api_key: TEMPLATE } })));

  it("sends each caller's own key, and shows it to nobody", async () => {
    resolver.mockImplementation(async (_template, user) => `key-of-${user.name}`);
    const replies = [await chat({ model: 'shared' }), await chat({ model: 'shared' }, verdict.admin)];

    expect(verdict.provider.calls.map(({ headers }) => headers.authorization)).toEqual([
      'Bearer key-of-owner',
      'Bearer key-of-admin',
    ]);
    expect(resolver.mock.calls.map(([template]) => template)).toEqual([TEMPLATE, TEMPLATE]);
    expect(JSON.stringify([replies, verdict.logs])).not.toContain('key-of-');
  });

  it.each([
    ['throws', () => Promise.reject(new Error('Sealed')), 503, 'credential_unavailable'],
    ['gives an empty key', async () => '', 503, 'credential_unavailable'],
    ['hangs', () => new Promise(() => {}), 504, 'upstream_timeout'],
  ])('blocks the call when it %s', async (_name, behaviour, status, code) => {
    resolver.mockImplementation(behaviour);
    const reply = await owner.post('/v1/chat/completions', { model: 'shared', messages });

    expect(reply).toMatchObject({ status, body: { error: { code } } });
    expect(verdict.provider.calls).toEqual([]);
  });
});

it.each([
  [{ model: undefined }, 'model'],
  [{ messages: undefined }, 'messages'],
  [{ stream: 'yes' }, 'stream'],
])('refuses %j', async (fields, param) => {
  await expect(chat(fields)).rejects.toMatchObject({ status: 400, param });
});
