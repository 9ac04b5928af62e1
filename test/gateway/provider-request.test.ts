import { succeeded } from '../support/client.js';
import { CHOICE, PROVIDER_KEY, SCORE, useVerdict, YES_NO } from '../support/verdict.js';
import { EXECUTE, OWN_MODELS, PROTOCOLS, useModels, withEnv } from './fixtures.js';

const verdict = useVerdict();
const models = useModels(verdict);

async function sent(protocol, questions, state?) {
  await succeeded(verdict.admin.execute(models[protocol], questions, state));
  return verdict.provider.lastCall.body;
}

const sendText = (protocol, state, questions) =>
  verdict.admin.post(EXECUTE, `{"model":"${models[protocol]}","state":${state},"questions":${questions}}`);

it('uses the model as it is now, not as it was when the catalog was read', async () => {
  const { id, path, document } = await verdict.addModel(verdict.admin);
  await succeeded(verdict.admin.execute(id, { q: YES_NO }));
  const env = { model_id: 'gpt-6-luna', api_key: 'sk-second' };
  await succeeded(verdict.admin.put(path, withEnv(document, env, { protocol: 'openai' })));
  await succeeded(verdict.admin.execute(id, { q: YES_NO }));

  expect(verdict.provider.calls).toMatchObject([
    { path: '/v1/systemone', headers: { authorization: `Bearer ${PROVIDER_KEY}` }, body: { model: 'jev-latest' } },
    { path: '/v1/decisions', headers: { authorization: 'Bearer sk-second' }, body: { model: 'gpt-6-luna' } },
  ]);
});

describe('System One', () => {
  it('gets structured parts unchanged, less null criteria', async () => {
    const state = { note: ['stuck', { floor: 3 }] };
    const questions = {
      crew: { type: 'choice', instructions: { ask: 'Who?' }, criteria: { repair: { for: ['lifts'] }, other: null } },
      haste: { type: 'score', instructions: ['How soon?'], criteria: ['Later', { when: 'Now' }] },
    };
    expect(await sent('systemone', { ...questions, danger: { ...YES_NO, criteria: null } }, state)).toEqual({
      model: 'jev-latest',
      state,
      questions: { ...questions, danger: YES_NO },
    });
  });

  it('gets a choice of one', async () => {
    const question = { ...CHOICE, criteria: { repair: null } };
    expect((await sent('systemone', { q: question })).questions).toEqual({ q: question });
  });
});

describe('OpenAI', () => {
  it.each([
    ['The lift is "stuck"', 'The lift is "stuck"'],
    [{ comment: 'urgent' }, '{"comment": "urgent"}'],
    [{ 评论: ['紧急', 'a,b:c'] }, '{"评论": ["紧急", "a,b:c"]}'],
  ])('gets the state %j as text', async (state, input) => {
    expect(await sent('openai', { q: YES_NO }, state)).toMatchObject({ model: 'jev-latest', input });
  });

  it.each([
    ['plain yes/no', YES_NO, { type: 'predicate', instructions: 'Is anyone at risk?' }],
    [
      'the sides of yes/no inside its instructions',
      { ...YES_NO, criteria: { true: 'Someone is inside', false: null } },
      {
        type: 'predicate',
        instructions: '{"instructions": "Is anyone at risk?", "criteria": {"true": "Someone is inside"}}',
      },
    ],
    [
      'plain instructions when no side is described',
      { ...YES_NO, criteria: { true: null } },
      { type: 'predicate', instructions: 'Is anyone at risk?' },
    ],
    ['object instructions', { type: 'noul', instructions: { a: 1 } }, { type: 'predicate', instructions: '{"a": 1}' }],
    ['array instructions', { type: 'noul', instructions: ['a', 2] }, { type: 'predicate', instructions: '["a", 2]' }],
    [
      'options in order, with no description for null',
      { ...CHOICE, criteria: { repair: { for: 'lifts' }, other: null, true: 'Yes' } },
      {
        type: 'choice',
        instructions: 'Who goes?',
        choices: [
          { value: 'repair', description: '{"for": "lifts"}' },
          { value: 'other' },
          { value: 'true', description: 'Yes' },
        ],
      },
    ],
    [
      'levels labelled by index',
      { ...SCORE, criteria: ['Later', { when: 'Now' }] },
      {
        type: 'score',
        instructions: 'How soon?',
        levels: [
          { label: '0', description: 'Later' },
          { label: '1', description: '{"when": "Now"}' },
        ],
      },
    ],
  ])('gets %s', async (_name, question, expected) => {
    expect((await sent('openai', { q: question })).questions).toEqual([{ name: 'q', ...expected }]);
  });

  it('is not asked a choice of one, which it would refuse', async () => {
    const only = { ...CHOICE, criteria: { repair: null } };
    const certain = { type: 'choice', choice: 'repair', confidence: 1, probabilities: { repair: 1 } };
    expect((await verdict.admin.execute(models.openai, { only })).body.answers).toEqual({ only: certain });
    expect(verdict.provider.calls).toEqual([]);

    const { body } = await verdict.admin.execute(models.openai, { danger: YES_NO, only });
    expect(body.answers).toEqual({ danger: { type: 'noul', noul: 0.9 }, only: certain });
    expect(verdict.provider.lastCall.body.questions).toMatchObject([{ name: 'danger' }]);
  });
});

describe('what JavaScript would lose', () => {
  const STATE = '{"b":9007199254740993,"10":1.0,"2":1e400,"__proto__":{"a":1},"constructor":"\\u4e2d","toString":[]}';
  const OPTIONS = '{"constructor":null,"10":null,"2":null,"__proto__":[9007199254740993]}';
  const YES = '{"type":"noul","instructions":"?"}';
  const QUESTIONS = `{"__proto__":{"type":"choice","instructions":"?","criteria":${OPTIONS}},"10":${YES},"2":${YES},"constructor":${YES}}`;

  it('reaches System One byte for byte', async () => {
    await succeeded(sendText('systemone', STATE, QUESTIONS));
    expect(verdict.provider.lastCall.text).toBe(`{"model":"jev-latest","state":${STATE},"questions":${QUESTIONS}}`);
  });

  it('reaches OpenAI in the order and with the digits that were sent', async () => {
    await succeeded(sendText('openai', STATE, QUESTIONS));
    const { input, questions } = verdict.provider.lastCall.body;
    expect(input).toBe(
      '{"b": 9007199254740993, "10": 1.0, "2": 1e400, "__proto__": {"a": 1}, "constructor": "中", "toString": []}',
    );
    expect(questions.map(({ name }) => name)).toEqual(['__proto__', '10', '2', 'constructor']);
    expect(questions[0].choices).toEqual([
      { value: 'constructor' },
      { value: '10' },
      { value: '2' },
      { value: '__proto__', description: '[9007199254740993]' },
    ]);
  });

  it.each(PROTOCOLS)('comes back from %s in the order of the request', async (protocol) => {
    const { text } = await sendText(protocol, STATE, QUESTIONS);
    expect(text.replace(/.*"answers"/, '').match(/__proto__|constructor|"\d+":/g)).toEqual([
      '__proto__',
      ...(protocol === 'openai' ? ['constructor'] : []),
      ...['constructor', '"10":', '"2":', '__proto__'],
      ...['"10":', '"2":', 'constructor'],
    ]);
  });
});

describe('headers', () => {
  async function headersOf({ custom, defaults, envDefaults }, caller = verdict.admin) {
    const document = verdict.modelDocument({ env: { custom_headers: custom, DEFAULT_HEADERS: envDefaults } });
    document.spec.modelConfig.DEFAULT_HEADERS = defaults;
    await succeeded(caller.post(OWN_MODELS, document));
    const { id } = (await caller.catalog()).find(({ displayName }) => displayName === document.metadata.name);
    const { request_id } = await succeeded(caller.execute(id, { q: YES_NO }));
    return { ...verdict.provider.lastCall.headers, request_id };
  }

  it("name the caller, never the model's owner", async () => {
    const caller = await verdict.user('研发 caller');
    const namespace = await verdict.team(verdict.admin, [[caller, 'Reporter']]);
    const custom_headers = { 'x-name': '${user.user_name}', 'x-id': '${user.id}/${task_data.user.id}' };
    const { id } = await verdict.addModel(verdict.admin, { namespace, env: { custom_headers } });
    await succeeded(caller.execute(id, { q: YES_NO }));
    expect(verdict.provider.lastCall.headers).toMatchObject({
      'x-name': '%E7%A0%94%E5%8F%91 caller',
      'x-id': `${caller.id}/${caller.id}`,
    });
  });

  it('may quote the model and each other, and never the environment', async () => {
    const custom = { 'x-model': '${model_config.model_id}', 'x-a': 'a', 'x-b': '${env.X-A}', 'x-c': '<${env.PATH}>' };
    expect(await headersOf({ custom })).toMatchObject({ 'x-model': 'jev-latest', 'x-b': 'a', 'x-c': '<>' });
  });

  it('take the first defaults that there are, under the custom ones', async () => {
    const headers = await headersOf({
      defaults: { 'X-Plan': 'default', 'x-zone': 'default', 'x-off': 'default' },
      envDefaults: { 'x-unused': 'second' },
      custom: { 'x-plan': 'custom', 'x-off': '' },
    });
    expect(headers).toMatchObject({ 'x-plan': 'custom', 'x-zone': 'default', 'x-off': '' });
    expect(headers).not.toHaveProperty('x-unused');
    expect(await headersOf({ defaults: {}, envDefaults: { 'x-used': 'second' } })).toHaveProperty('x-used', 'second');
  });

  it("cannot replace the server's own", async () => {
    const names =
      'AUTHORIZATION Cookie x-request-id Host Content-Type content-length Accept Proxy-Authorization Expect';
    const custom = Object.fromEntries([...names.split(' '), 'x-ordinary'].map((name) => [name, 'configured']));
    const { request_id, ...headers } = await headersOf({ custom });
    expect(headers).toEqual({
      authorization: `Bearer ${PROVIDER_KEY}`,
      'x-request-id': request_id,
      'user-agent': expect.stringMatching(/^verdict\//),
      'x-ordinary': 'configured',
      'content-type': 'application/json',
      accept: 'application/json',
      host: verdict.provider.host,
      connection: 'keep-alive',
      'content-length': expect.stringMatching(/^\d+$/),
    });
  });

  it('may have names that an HTTP library uses itself', async () => {
    const names = ['get', 'set', 'has', 'post', 'common', 'delete', 'clear', 'normalize', 'concat', 'link'];
    const custom = Object.fromEntries(names.map((name) => [name, 'configured']));
    expect(await headersOf({ custom })).toMatchObject(custom);
  });

  it("are never taken from the caller's request", async () => {
    const headers = { cookie: 'session=1', 'x-request-id': 'chosen', 'x-api-key': 'own' };
    const body = { model: models.systemone, state: '', questions: { q: YES_NO } };
    await succeeded(verdict.admin.post(EXECUTE, body, { headers }));
    expect(JSON.stringify(verdict.provider.lastCall.headers)).not.toMatch(/session|chosen|own|eyJ/);
  });
});
