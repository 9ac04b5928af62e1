import { Reservations } from '../../src/gateway/billing/reservations.js';
import { eventually } from '../support/traffic.js';
import { PROVIDER_KEY, useVerdict } from '../support/verdict.js';
import { accountOf, OWN, topUpsOn } from './accounts.js';
import { openAiOf } from './provider-apis/sdks.js';

const verdict = useVerdict();
const { funded } = topUpsOn(verdict);
const PATH = '/v1/chat/completions';
const messages = [{ role: 'user', content: 'Hello' }];
const usage = { prompt_tokens: 10, completion_tokens: 3 };
const event = (body) => `data: ${JSON.stringify(body)}\n\n`;
const words = (content) => event({ choices: [{ delta: { content } }] });
const usageOf = async (user) => (await user.get(`${OWN}/usage`)).body.items;
const chargesOf = async (user) => (await accountOf(user)).entries.slice(0, -1);

beforeAll(async () => {
  const publish = (name, price?) =>
    verdict.publishModel({ name, protocol: 'openai', spec: { modelType: 'llm', price } });
  await publish('free');
  // A token costs 1,000 billionths going in, and 2,000 coming out.
  await publish('priced', { input: 1, output: 2 });
});

function streams(text, { ends = true } = {}) {
  verdict.provider.handle((_call, response) => {
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    for (const byte of Buffer.from(text)) response.write(Buffer.of(byte));
    if (ends) response.end();
  });
}

it('counts a chat with no price, which needs no balance', async () => {
  const user = await verdict.user();
  verdict.provider.reply({ choices: [], usage });
  expect((await user.post(PATH, { model: 'free', messages })).status).toBe(200);
  const sent = `: ping\r\n\r\n${words('你好')}${event({ choices: [], usage })}data: [DONE]`;
  streams(sent);
  expect((await user.post(PATH, { model: 'free', messages, stream: true })).text).toBe(sent);

  expect(verdict.provider.lastCall.body.stream_options).toBeUndefined();
  expect(await usageOf(user)).toMatchObject([
    { executions: 2, failures: 0, inputTokens: 20, outputTokens: 6, charged: 0 },
  ]);
});

it.each([false, true])('refuses a priced one on an empty balance, with stream %s', async (stream) => {
  const reply = await (await verdict.user()).post(PATH, { model: 'priced', messages, stream });
  expect([reply.status, reply.body.error.code, verdict.provider.calls]).toEqual([402, 'insufficient_balance', []]);
});

it.each([
  ['its usage', { choices: [], usage }, 200, [['charge', -16_000]]],
  [
    'an estimate with no usage',
    { choices: [{ message: { content: 'x'.repeat(40) } }] },
    200,
    [['estimated_charge', -37_000]],
  ],
  ['nothing for an error', {}, 500, []],
])('charges a completion %s', async (_name, body, status, charges) => {
  const user = await funded(1);
  verdict.provider.reply(body, status);
  await user.post(PATH, { model: 'priced', messages });
  expect([await chargesOf(user), (await usageOf(user))[0].executions]).toEqual([charges, 1]);
});

it('sets aside for an image by its tokens, and not by its bytes', async () => {
  const user = await funded(0.02);
  verdict.provider.reply({ choices: [], usage });
  const content = [{ type: 'image_url', image_url: { url: `data:image/png;base64,${'A'.repeat(4_000_000)}` } }];
  const ask = (fields) => user.post(PATH, { model: 'priced', messages: [{ role: 'user', content }], ...fields });
  expect([(await ask({})).status, (await ask({ max_tokens: 100_000 })).status]).toEqual([200, 402]);
});

describe('a priced stream', () => {
  it.each([
    [undefined, ['Hi']],
    [{ include_usage: true }, ['Hi', usage]],
  ])('with the options %j is charged its usage, and shows %j', async (stream_options, expected) => {
    const user = await funded(1);
    streams(`${words('Hi')}${event({ choices: [], usage })}data: [DONE]\n\n`);
    const seen = [];
    const stream = await openAiOf(user).chat.completions.create({
      model: 'priced',
      messages,
      stream: true,
      stream_options,
    });
    for await (const chunk of stream) seen.push(chunk.usage ?? chunk.choices[0].delta.content);

    expect([seen, verdict.provider.lastCall.body.stream_options]).toEqual([expected, { include_usage: true }]);
    await eventually(async () => expect(await chargesOf(user)).toEqual([['charge', -16_000]]));
  });

  it.each([
    ['at once is free', '', []],
    ['after some words is charged for them', words('x'.repeat(40)), [['estimated_charge', -40_000]]],
  ])("that fails %s, and says so without the provider's words", async (_name, before, charges) => {
    const user = await funded(1);
    streams(before + event({ error: { code: 402, message: `No credit on ${PROVIDER_KEY}` } }) + words('more'));
    const { text } = await user.post(PATH, { model: 'priced', messages, stream: true });

    const error = {
      message: 'Chat upstream has no credit left for this key',
      type: 'server_error',
      code: 'upstream_rejected',
    };
    expect(text).toBe(`${before}\n\n${event({ error })}`);
    expect([await chargesOf(user), (await usageOf(user))[0].failures]).toEqual([charges, 1]);
  });

  it('keeps its reservation for as long as it lasts, and is charged for what was written when its caller leaves', async () => {
    const user = await funded(1);
    streams(words('x'.repeat(40)), { ends: false });
    const stream = await openAiOf(user).chat.completions.create({ model: 'priced', messages, stream: true });
    await stream[Symbol.asyncIterator]().next();

    vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 600_000 });
    onTestFinished(() => void vi.useRealTimers());
    await verdict.app.get(Reservations).tick(true);
    expect(await chargesOf(user)).toEqual([]);

    stream.controller.abort();
    await eventually(async () => expect(await chargesOf(user)).toEqual([['estimated_charge', -40_000]]));
  });
});
