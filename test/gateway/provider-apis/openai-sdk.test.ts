import { BadRequestError } from 'openai';
import { CHOICE, useVerdict } from '../../support/verdict.js';
import { openAiOf, rejectionOf } from './sdks.js';

const verdict = useVerdict();
const PREDICATE = { type: 'predicate', instructions: 'Is anyone at risk?' };
const text = (words) => ({ type: 'input_text', text: words });
const json = (data) => ({ type: 'input_json', data });
const user = (content) => ({ role: 'user', content });
const choiceOf = (...values) => ({ type: 'choice', instructions: '?', choices: values.map((value) => ({ value })) });
const scoreOf = (...levels) => ({ type: 'score', instructions: '?', levels });
let sdk;
let jev;

const ask = (fields) => sdk.decisions.create({ model: 'jev', input: 'Stuck', questions: [PREDICATE], ...fields });

beforeAll(async () => {
  jev = await verdict.addModel(verdict.admin, { name: 'jev' });
  sdk = openAiOf(verdict.admin);
});

it('gets all three answers and a refusal from a System One model', async () => {
  verdict.provider.reply({
    model: 'jev-1.14.0',
    usage: { input_tokens: 400, output_tokens: 70 },
    answers: {
      faith: { type: 'refusal' },
      haste: { type: 'score', score: 1.8, confidence: 0.7, probabilities: { 0: 0, 1: 0.2, 2: 0.8 } },
      crew: { type: 'choice', choice: 'repair', confidence: 0.8, probabilities: { other: 0.1, repair: 0.9 } },
      danger: { type: 'noul', noul: 0.4 },
    },
  });

  const decision = await ask({
    safety_identifier: 'reader-1',
    prompt_cache_key: null,
    prompt_cache_options: { mode: 'implicit' },
    questions: [
      { ...PREDICATE, name: 'danger' },
      {
        type: 'choice',
        name: 'crew',
        instructions: 'Who goes?',
        choices: [{ value: 'repair', description: 'Machines' }, { value: 'other' }],
      },
      {
        ...scoreOf({ label: 'Later' }, { label: '1', description: 'Today' }, { label: 'Now', description: 'At once' }),
        name: 'haste',
      },
      { ...PREDICATE, name: 'faith' },
    ],
  });

  expect(verdict.provider.lastCall.body).toEqual({
    model: 'jev-latest',
    state: 'Stuck',
    questions: {
      danger: { type: 'noul', instructions: 'Is anyone at risk?' },
      crew: { type: 'choice', instructions: 'Who goes?', criteria: { repair: 'Machines', other: null } },
      haste: { type: 'score', instructions: '?', criteria: ['Later', 'Today', 'Now: At once'] },
      faith: { type: 'noul', instructions: 'Is anyone at risk?' },
    },
  });
  expect(decision).toEqual({
    model: 'jev',
    answers: [
      { type: 'predicate', name: 'danger', probability: 0.4 },
      {
        type: 'choice',
        name: 'crew',
        choice: 'repair',
        confidence: 0.8,
        probabilities: [
          { value: 'repair', probability: 0.9 },
          { value: 'other', probability: 0.1 },
        ],
      },
      {
        type: 'score',
        name: 'haste',
        score: 1.8,
        confidence: 0.7,
        probabilities: [
          { value: 0, label: 'Later', probability: 0 },
          { value: 1, label: '1', probability: 0.2 },
          { value: 2, label: 'Now', probability: 0.8 },
        ],
      },
      { type: 'refusal', name: 'faith' },
    ],
    usage: {
      input_tokens: 400,
      input_tokens_details: { cached_tokens: 0, cache_write_tokens: 0 },
      output_tokens: 70,
      output_tokens_details: { reasoning_tokens: 0 },
      total_tokens: 470,
    },
  });
  expect(verdict.provider.lastCall.headers['x-request-id']).toBe(`decision_${decision._request_id}`);
});

it('answers in request order, whatever the questions are named or not', async () => {
  const names = [undefined, 'question_0', '10', '2', '__proto__', '', undefined];
  const { answers } = await ask({ questions: names.map((name) => ({ ...PREDICATE, name })) });

  expect(answers.map(({ name }) => name)).toEqual([null, 'question_0', '10', '2', '__proto__', '', null]);
});

it('gives each value back with its type and in its place', async () => {
  const { answers } = await ask({ questions: [choiceOf(true, 'false'), choiceOf('b', '10', '2', '__proto__')] });

  expect(answers[0].choice).toBe(true);
  expect(answers.map(({ probabilities }) => probabilities.map(({ value }) => value))).toEqual([
    [true, 'false'],
    ['b', '10', '2', '__proto__'],
  ]);
});

it.each([
  ['an empty text', '', ''],
  ['a user message', [{ type: 'message', ...user('Stuck') }], 'Stuck'],
  ['text parts and messages, a line each', [user([text('a'), text('b')]), user('c')], 'a\nb\nc'],
  ['a lone JSON part, as its data', [user([json({ constructor: [1] })])], { constructor: [1] }],
  ['text beside JSON', [user([text('Ticket:'), json({ id: 1 })])], 'Ticket:\n{"id": 1}'],
])('takes as input %s', async (_name, input, state) => {
  await ask({ input });

  expect(verdict.provider.lastCall.body.state).toEqual(state);
});

it('takes instructions in parts', async () => {
  await ask({ questions: [{ type: 'predicate', name: 'a', instructions: [json({ rule: 'No spam' })] }] });

  expect(verdict.provider.lastCall.body.questions.a.instructions).toEqual({ rule: 'No spam' });
});

const image = { type: 'input_image', image_url: 'data:image/png;base64,AA==' };
const named = { ...PREDICATE, name: 'a' };

it.each([
  [{ input: undefined }, 'input', 'is required'],
  [{ input: [] }, 'input', 'must be text, or a list of one or more user messages'],
  [{ input: [user([text('a'), image])] }, 'input[0].content[1]', 'images are not supported'],
  [{ input: [user('a'), { role: 'assistant', content: 'b' }] }, 'input[1]', 'must be a user message'],
  [{ input: [{ type: 'function_call_output', call_id: '1', output: '' }] }, 'input[0]', 'tool items'],
  [{ input: [{ role: 'user' }] }, 'input[0].content', 'must be text'],
  [{ input: [user([text(1)])] }, 'input[0].content[0].text', 'must be text'],
  [{ input: [user([json('a')])] }, 'input[0].content[0].data', 'must be an object or an array'],
  [{ questions: [] }, 'questions', 'must hold 1 to 20 questions, not 0'],
  [{ questions: Array(21).fill(PREDICATE) }, 'questions', 'at most 20'],
  [{ questions: { a: PREDICATE } }, 'questions', 'must be a list'],
  [{ questions: [null] }, 'questions[0]', 'must be an object'],
  [{ questions: [named, named] }, 'questions[1].name', 'is the name of an earlier question'],
  [{ questions: [{ ...PREDICATE, type: 'noul' }] }, 'questions[0].type', 'must be one of predicate, choice, score'],
  [{ questions: [named, { ...PREDICATE, instructions: ' ' }] }, 'questions[1].instructions', 'not empty'],
  [{ questions: [{ ...PREDICATE, instructions: [image] }] }, 'questions[0].instructions[0]', 'images'],
  [{ questions: [{ ...PREDICATE, levels: [] }] }, 'questions[0].levels', 'is not a field of a predicate question'],
  [{ questions: [choiceOf()] }, 'questions[0].choices', 'must hold 1 to 255 options, not 0'],
  [{ questions: [choiceOf('a', ' ')] }, 'questions[0].choices', 'blank'],
  [{ questions: [choiceOf(true, 'true')] }, 'questions[0].choices[1].value', 'repeats an earlier value'],
  [{ questions: [choiceOf(1, 2)] }, 'questions[0].choices[0].value', 'must be text or a boolean'],
  [{ questions: [scoreOf({ label: 'Only' })] }, 'questions[0].levels', 'must hold 2 to 10 levels, not 1'],
  [{ stream: true }, 'stream', 'is not a known field'],
])('refuses bad input and names its field (%#)', async (fields, param, cause) => {
  const error = await rejectionOf(ask(fields));

  expect(error).toBeInstanceOf(BadRequestError);
  expect(error).toMatchObject({ param, code: 'invalid_request', type: 'invalid_request_error' });
  expect(error.message).toContain(cause);
  expect(verdict.provider.calls).toEqual([]);
});

describe('a unified body on the same path', () => {
  it('gets a unified answer', async () => {
    const { body } = await verdict.admin.post('/v1/decisions', {
      model: 'jev',
      state: 'Stuck',
      questions: { crew: CHOICE },
    });

    expect(body).toEqual({
      model: jev.id,
      request_id: expect.stringMatching(/^decision_[0-9a-f]{32}$/),
      latency_ms: expect.any(Number),
      usage: { input_tokens: 100, output_tokens: 10 },
      answers: { crew: { type: 'choice', choice: 'repair', confidence: 1, probabilities: { repair: 1, other: 0 } } },
    });
  });

  it.each([
    [{ model: 'jev', state: 'Stuck', questions: [PREDICATE] }, 'questions must be an object of named questions'],
    ['[]', 'body must be an object'],
    ['null', 'body must be an object'],
    ['{', 'body is not valid JSON'],
  ])('is refused as %j', async (body, message) => {
    expect(await verdict.admin.post('/v1/decisions', body)).toMatchObject({
      status: 400,
      body: { error: { message } },
    });
  });
});
