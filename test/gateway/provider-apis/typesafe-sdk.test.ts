import { BadRequestError, choice, noul, score } from '@typesafe-ai/sdk';
import { succeeded } from '../../support/client.js';
import { CHOICE, PROVIDER_KEY, SCORE, useVerdict, YES_NO } from '../../support/verdict.js';
import { rejectionOf, typeSafeOf } from './sdks.js';

const verdict = useVerdict();
let sdk;

beforeAll(async () => {
  const owner = await verdict.user();
  await verdict.addModel(owner, { name: 'luna', protocol: 'openai', env: { model_id: 'gpt-6-luna' } });
  await verdict.addModel(owner, { name: 'jev' });
  const { key } = await succeeded(owner.post('/api/api-keys', { name: 'sdk' }));
  sdk = typeSafeOf({ url: verdict.url, token: key });
});

it('gets all three answers and a refusal from an OpenAI model', async () => {
  const probabilities = (...pairs) => pairs.map(([value, probability]) => ({ value, probability }));
  verdict.provider.reply({
    model: 'gpt-6-luna',
    usage: { input_tokens: 400, output_tokens: 0, total_tokens: 400 },
    answers: [
      { type: 'predicate', name: 'danger', probability: 0.4 },
      {
        type: 'choice',
        name: 'crew',
        choice: 'repair',
        confidence: 0.8,
        probabilities: probabilities(['repair', 0.9], ['other', 0.1]),
      },
      { type: 'score', name: 'haste', score: 0.7, confidence: 0.4, probabilities: probabilities([0, 0.3], [1, 0.7]) },
      { type: 'refusal', name: 'faith' },
    ],
  });

  const { data, requestId } = await sdk
    .systemOne({
      model: 'luna',
      state: { note: '电梯 is stuck' },
      questions: {
        danger: noul('Is anyone at risk?'),
        crew: choice('Who goes?', { repair: 'Machines', other: null }),
        haste: score('How soon?', ['Later', { when: 'now' }]),
        faith: noul('Is the writer religious?'),
      },
    })
    .withResponse();

  expect(data).toEqual({
    model: 'gpt-6-luna',
    usage: { input_tokens: 400, output_tokens: 0 },
    answers: {
      danger: { type: 'noul', noul: 0.4 },
      crew: { type: 'choice', choice: 'repair', confidence: 0.8, probabilities: { repair: 0.9, other: 0.1 } },
      haste: {
        type: 'score',
        score: 0.7,
        confidence: 0.4,
        probabilities: { 0: 0.3, 1: 0.7 },
        legend: { 0: 'Later', 1: { when: 'now' } },
      },
      faith: { type: 'refusal' },
    },
  });
  expect(verdict.provider.lastCall).toMatchObject({
    path: '/v1/decisions',
    headers: { authorization: `Bearer ${PROVIDER_KEY}`, 'x-request-id': `decision_${requestId}` },
    body: { model: 'gpt-6-luna', input: '{"note": "电梯 is stuck"}' },
  });
});

it('reaches jev-latest when no model is named, and reports the version that answered', async () => {
  const questions = { danger: YES_NO, crew: CHOICE, haste: SCORE };
  const { model } = await sdk.systemOne({ state: 'Stuck', questions });

  expect(model).toBe('jev-1.14.0');
  expect(verdict.provider.lastCall.body).toEqual({ model: 'jev-latest', state: 'Stuck', questions });
});

it('reports usage that the provider left out as null', async () => {
  verdict.provider.reply({ answers: { danger: { type: 'noul', noul: 1 } } });

  expect(await sdk.systemOne({ state: 'Stuck', questions: { danger: YES_NO } })).toMatchObject({
    model: 'jev-latest',
    usage: { input_tokens: null, output_tokens: null },
  });
});

it('gives neutral instructions to questions that have none', async () => {
  const questions = {
    danger: noul(undefined, { true: 'Someone is inside' }),
    crew: choice(null, { repair: null, other: null }),
    haste: score(null, ['Later', 'Now']),
    own: YES_NO,
  };
  await sdk.systemOne({ model: 'luna', state: 'Stuck', questions });

  expect(verdict.provider.lastCall.body.questions.map(({ instructions }) => instructions)).toEqual([
    '{"instructions": "Is this true?", "criteria": {"true": "Someone is inside"}}',
    'Which option fits best?',
    'Which level fits best?',
    'Is anyone at risk?',
  ]);
});

const many = Object.fromEntries(Array.from({ length: 21 }, (_each, index) => [`q${index}`, YES_NO]));

it.each([
  [
    'a box question',
    { questions: { at: { type: 'box' } } },
    'questions.at.type must be noul (yes/no), choice or score',
  ],
  ['a null level', { questions: { haste: score('?', [null, 'Now']) } }, 'questions.haste.criteria[0] must describe'],
  ['21 questions', { questions: many }, 'questions must hold 1 to 20 questions, not 21'],
  ['an unknown field', { temperature: 1 }, 'temperature is not a known field'],
  ['a number as the state', { state: 7 }, 'state must be a string, an object or an array'],
])('refuses %s before any call', async (_name, fields, message) => {
  const error = await rejectionOf(sdk.systemOne({ state: 'Stuck', questions: { danger: YES_NO }, ...fields }));

  expect(error).toBeInstanceOf(BadRequestError);
  expect(error.message).toContain(message);
  expect(verdict.provider.calls).toEqual([]);
});

it.each([
  ['a yes/no question that asks nothing', '{"a":{"type":"noul","criteria":{"true":null}}}', 'questions.a.instructions'],
  ['a repeated name', '{"a":{"type":"choice","criteria":{"x":null}},"a":{"type":"choice"}}', 'questions.a'],
  ['a list of questions', '[]', 'questions'],
])('still refuses %s when instructions are missing', async (_name, questions, param) => {
  const reply = await verdict.admin.post('/v1/systemone', `{"model":"jev","state":"Stuck","questions":${questions}}`);

  expect([reply.status, reply.body.error.param]).toEqual([400, param]);
});
