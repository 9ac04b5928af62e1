import { succeeded } from '../support/client.js';
import { useVerdict, YES_NO } from '../support/verdict.js';
import { EXECUTE, numbered, PROTOCOLS, replyOn, statusAndBody, UNUSABLE, useModels } from './fixtures.js';

const verdict = useVerdict();
const models = useModels(verdict);

const choiceOf = (criteria) => ({ type: 'choice', instructions: 'Which?', criteria });
const AB = choiceOf({ a: null, b: null });
const ABC = choiceOf({ a: null, b: null, c: null });
const FORTY = choiceOf(numbered(40, () => null));
const TWO_LEVELS = { type: 'score', instructions: 'How much?', criteria: ['low', { label: 'high' }] };
const THREE_LEVELS = { ...TWO_LEVELS, criteria: ['low', 'middle', 'high'] };

const noul = (value) => ({ type: 'noul', noul: value });
const choice = (chosen, probabilities, confidence = 0.5) => ({
  type: 'choice',
  choice: chosen,
  confidence,
  probabilities,
});
const score = (value, levels) => ({ type: 'score', score: value, confidence: 0.5, probabilities: { ...levels } });
/** Forty probabilities of two decimals: `threes` of them 0.03, and the rest 0.02. */
const forty = (threes) =>
  choice(
    'n0',
    numbered(40, (index) => (index < threes ? 0.03 : 0.02)),
  );

function ask(protocol, questions, reply, user = verdict.admin) {
  verdict.provider.reply(reply);
  return user.execute(models[protocol], questions);
}

describe.each(PROTOCOLS)('over %s', (protocol) => {
  const answered = (question, answer, rest?) =>
    ask(protocol, { q: question }, replyOn(protocol, [['q', answer]], rest));

  it('a success holds the catalog id, a request id and a latency, and nothing more of the provider', async () => {
    const rest = { model: 'jev-1.14.0', id: 'gen-1', debug: 'extra' };
    const { status, headers, body } = await answered(YES_NO, { ...noul(0.9), debug: 'extra' }, rest);
    expect([status, headers.get('cache-control')]).toEqual([200, 'no-store']);
    expect(body).toEqual({
      model: models[protocol],
      request_id: `decision_${headers.get('x-request-id')}`,
      latency_ms: expect.toSatisfy((ms) => Number.isInteger(ms) && ms >= 0),
      answers: { q: { type: 'noul', noul: 0.9 } },
    });
  });

  it.each([
    ['a certain no', YES_NO, noul(0)],
    ['a certain yes', YES_NO, noul(1)],
    ['an unrounded probability', YES_NO, noul(0.07768066663542304)],
    ['three times 0.33', ABC, choice('c', { a: 0.33, b: 0.33, c: 0.33 })],
    ['a sum that is 0.02 short', AB, choice('a', { a: 0.49, b: 0.49 })],
    ['forty options that add up to 0.96', FORTY, forty(16)],
    ['a tie within rounding', ABC, choice('b', { a: 0.45, b: 0.44, c: 0.11 })],
    ['a choice with no confidence', AB, { type: 'choice', choice: 'a', probabilities: { a: 1, b: 0 } }],
  ])('%s comes back unchanged', async (_name, question, answer) => {
    expect((await answered(question, answer)).body.answers).toEqual({ q: answer });
  });

  it.each([
    ['is not held to its mean', TWO_LEVELS, score(0.5, [0.3, 0.7]), { 0: 'low', 1: { label: 'high' } }],
    ['stays unrounded', THREE_LEVELS, score(1.5, [0, 0.5, 0.5]), { 0: 'low', 1: 'middle', 2: 'high' }],
    ['may be the top level', THREE_LEVELS, score(2, [0, 0, 1]), { 0: 'low', 1: 'middle', 2: 'high' }],
  ])("a score %s, and its legend is the request's", async (_name, question, answer, legend) => {
    expect((await answered(question, answer)).body.answers).toEqual({ q: { ...answer, legend } });
    const misled = await answered(question, { ...answer, legend: { 0: 'other' } });
    expect(misled.body.answers.q.legend).toEqual(legend);
  });

  it('a legend keeps the digits of a large integer', async () => {
    const questions = '{"q":{"type":"score","instructions":"?","criteria":[[9007199254740993],"b"]}}';
    const { text } = await verdict.admin.post(
      EXECUTE,
      `{"model":"${models[protocol]}","state":"","questions":${questions}}`,
    );
    expect(text).toContain('"legend":{"0":[9007199254740993],"1":"b"}');
  });

  it.each([
    ...[-0.1, -1, 1.1, 1.5, '0.9', true, null, undefined].map((value) => [
      `the probability ${JSON.stringify(value)}`,
      YES_NO,
      noul(value),
    ]),
    ['a choice for yes/no', YES_NO, choice('a', { a: 1, b: 0 })],
    ['yes/no for a choice', AB, noul(0.9)],
    ['a choice for a score', TWO_LEVELS, choice('0', { 0: 1, 1: 0 })],
    ['an unknown type', YES_NO, { type: 'vibe', noul: 0.9 }],
    ['a choice that is no option', AB, choice('c', { a: 1, b: 0 })],
    ['a choice that every object has', AB, choice('constructor', { a: 1, b: 0 })],
    ['a choice that is not the most probable', AB, choice('b', { a: 0.9, b: 0.1 })],
    ['a choice two steps behind', AB, choice('b', { a: 0.51, b: 0.49 })],
    ['a sum of 1.8', AB, choice('a', { a: 0.9, b: 0.9 })],
    ['a sum of 0.97', AB, choice('a', { a: 0.49, b: 0.48 })],
    ['forty options that add up to 0.89', FORTY, forty(9)],
    ['1.1 and -0.1', AB, choice('a', { a: 1.1, b: -0.1 })],
    ['a missing option', AB, choice('a', { a: 1 })],
    ['an extra option', AB, choice('a', { a: 1, b: 0, c: 0 })],
    ['an unknown option for a known one', AB, choice('a', { a: 1, c: 0 })],
    ['no probabilities', AB, choice('a', undefined)],
    ['a confidence above 1', AB, choice('a', { a: 1, b: 0 }, 1.2)],
    ['a score above the scale', THREE_LEVELS, score(2.4, [0, 0, 1])],
    ['a score below the scale', THREE_LEVELS, score(-0.1, [1, 0, 0])],
    ['a score in quotes', THREE_LEVELS, score('1', [0, 1, 0])],
    ['a missing level', THREE_LEVELS, score(1, [0, 1])],
  ])('%s is unusable', async (_name, question, answer) => {
    expect(statusAndBody(await answered(question, answer))).toEqual(UNUSABLE);
  });

  it.each([
    ['one is missing', ['urgent']],
    ['one is repeated', ['spam', 'urgent', 'urgent']],
    ['one is repeated in the place of another', ['urgent', 'urgent']],
    ['one is given three times', ['spam', 'urgent', 'urgent', 'urgent']],
    ['one was not asked for', ['spam', 'urgent', 'rude']],
  ])('answers are unusable when %s', async (_name, names) => {
    const reply = replyOn(
      protocol,
      names.map((name) => [name, noul(0.9)]),
    );
    expect(statusAndBody(await ask(protocol, { spam: YES_NO, urgent: YES_NO }, reply))).toEqual(UNUSABLE);
  });

  const valid = replyOn(protocol, [['q', noul(0.9)]]);

  it.each([
    ...['{}', '[]', 'null', '"yes"', '[null]', '{"q":null}'].map((answers) => `{"answers":${answers}}`),
    ...['', 'Bad Gateway', '[]', 'null', '{"model":"jev-1.14.0"}'],
    valid.replace('0.9', 'NaN'),
    valid.replace('0.9', '1e999'),
    valid.replace(/"\w+":0.9/, '$&,$&'),
    `{${valid.slice(1, -1)},${valid.slice(1, -1)}}`,
    replyOn(
      PROTOCOLS.find((other) => other !== protocol),
      [['q', noul(0.9)]],
    ),
  ])('the reply %s is unusable', async (reply) => {
    expect(statusAndBody(await ask(protocol, { q: YES_NO }, reply))).toEqual(UNUSABLE);
  });

  it('answers and probabilities are matched by name, in whatever order they come', async () => {
    const answers = [
      ['second', choice('b', { b: 0.8, a: 0.2 })],
      ['first', noul(0.1)],
    ];
    const { text } = await ask(protocol, { first: YES_NO, second: AB }, replyOn(protocol, answers));
    expect(text).toContain(
      '"answers":{"first":{"type":"noul","noul":0.1},' +
        '"second":{"type":"choice","choice":"b","confidence":0.5,"probabilities":{"a":0.2,"b":0.8}}}',
    );
  });

  it('a refusal loses its reason, and the other answers stand', async () => {
    const answers = [
      ['trait', { type: 'refusal', reason: 'protected' }],
      ['urgent', noul(0.5)],
    ];
    const { body } = await ask(protocol, { trait: AB, urgent: YES_NO }, replyOn(protocol, answers));
    expect(body.answers).toEqual({ trait: { type: 'refusal' }, urgent: noul(0.5) });
  });

  it.each([
    [{ input_tokens: 3, output_tokens: true, total_tokens: -1, cost: 7 }, { input_tokens: 3 }],
    [{ input_tokens: null, output_tokens: 1.5, total_tokens: 0 }, { total_tokens: 0 }],
    ['many', undefined],
  ])('the usage %j keeps only whole counts', async (usage, expected) => {
    const { status, body } = await answered(YES_NO, noul(0.9), { usage });
    expect([status, body.usage]).toEqual([200, expected]);
  });

  it('a bad answer still counts its tokens', async () => {
    const user = await verdict.user();
    const reply = replyOn(protocol, [['q', noul(7)]], { usage: { input_tokens: 41, output_tokens: 2 } });
    expect(statusAndBody(await ask(protocol, { q: YES_NO }, reply, user))).toEqual(UNUSABLE);
    expect((await succeeded(user.get('/api/v1/namespaces/default/usage'))).items).toMatchObject([
      { executions: 1, failures: 1, inputTokens: 41, outputTokens: 2 },
    ]);
  });

  it('a result is itself a valid System One reply, and reads back unchanged', async () => {
    const questions = { a: YES_NO, b: ABC, c: TWO_LEVELS };
    const first = await succeeded(verdict.admin.execute(models[protocol], questions));
    const { answers, usage } = await succeeded(ask('systemone', questions, first));
    expect({ answers, usage }).toEqual({ answers: first.answers, usage: first.usage });
  });
});

it('refuses an option that System One gives twice', async () => {
  const reply = '{"answers":{"q":{"type":"choice","choice":"a","probabilities":{"a":0,"b":0,"a":1}}}}';
  expect(statusAndBody(await ask('systemone', { q: AB }, reply))).toEqual(UNUSABLE);
});

describe("OpenAI's lists", () => {
  const listing = (fields, entries) => `{"answers":[{"name":"q",${fields},"probabilities":[${entries.join(',')}]}]}`;
  const entry = (value, probability) => JSON.stringify({ value, probability });
  const CHOSE_A = '"type":"choice","choice":"a"';

  it('are read by value, never by label or position', async () => {
    const entries = ['{"value":1,"label":"0","probability":0.7}', '{"value":0,"label":"1","probability":0.3}'];
    const { body } = await ask('openai', { q: TWO_LEVELS }, listing('"type":"score","score":0.7', entries));
    expect(body.answers.q.probabilities).toEqual({ 0: 0.3, 1: 0.7 });
  });

  it.each([
    ['an option twice', AB, listing(CHOSE_A, [entry('a', 0), entry('b', 0), entry('a', 1)])],
    [
      "an option's probability twice",
      AB,
      listing(CHOSE_A, ['{"value":"a","probability":0,"probability":1}', entry('b', 0)]),
    ],
    [
      'a flag for the option "true"',
      choiceOf({ a: null, true: null }),
      listing(CHOSE_A, [entry('a', 1), entry(true, 0)]),
    ],
    ['text for an index', TWO_LEVELS, listing('"type":"score","score":0', [entry('0', 1), entry('1', 0)])],
    ['an answer with no name', YES_NO, '{"answers":[{"type":"predicate","name":null,"probability":1}]}'],
  ])('may not hold %s', async (_name, question, reply) => {
    expect(statusAndBody(await ask('openai', { q: question }, reply))).toEqual(UNUSABLE);
  });
});
