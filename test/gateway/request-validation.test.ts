import { brotliCompressSync, deflateSync, gzipSync } from 'node:zlib';
import { CHOICE, SCORE, useVerdict, YES_NO } from '../support/verdict.js';
import { EXECUTE, failure, MEBIBYTE, numbered, statusAndBody, useModels } from './fixtures.js';

const verdict = useVerdict();
const models = useModels(verdict);

const request = (fields = {}) => ({ model: models.systemone, state: 'Stuck', questions: { q: YES_NO }, ...fields });
const asking = (question) => ({ questions: { q: question } });
const send = (body, headers = {}) => verdict.admin.post(EXECUTE, body, { headers });
const ofSize = (bytes) =>
  JSON.stringify(request({ state: 'x'.repeat(bytes - JSON.stringify(request({ state: '' })).length) }));
const nested = (levels) => JSON.parse('['.repeat(levels) + ']'.repeat(levels));

const TOO_LARGE = failure(413, 'request_too_large', false, 'Decision request exceeds the limit');

async function expectRefusal(reply, expected) {
  expect(statusAndBody(await reply)).toEqual(expected);
  expect(verdict.provider.calls).toEqual([]);
}

const invalid = (cause) => failure(400, 'invalid_request', false, `Invalid decision request: ${cause}`);

describe('the content type', () => {
  const WRONG_TYPE = failure(415, 'invalid_content_type', false, 'Content type must be application/json');

  it.each(['text/plain', 'application/jsonl', 'application/x-www-form-urlencoded', ';;'])('may not be %s', (type) =>
    expectRefusal(send(request(), { 'content-type': type }), WRONG_TYPE),
  );

  it('may not be missing', async () => {
    const reply = await fetch(verdict.url + EXECUTE, {
      method: 'POST',
      headers: { authorization: `Bearer ${verdict.admin.token}` },
      body: Buffer.from(JSON.stringify(request())),
    });
    await expectRefusal({ status: reply.status, body: await reply.json() }, WRONG_TYPE);
  });

  it('may have any letter case, spaces and a charset', async () => {
    expect((await send(request(), { 'content-type': 'Application/JSON ; charset=UTF-8' })).status).toBe(200);
  });

  it('is looked at after the login, and before the size', async () => {
    const options = { headers: { 'content-type': 'text/plain' } };
    expect((await verdict.anonymous.post(EXECUTE, ofSize(MEBIBYTE + 1), options)).status).toBe(401);
    expect((await verdict.admin.post(EXECUTE, ofSize(MEBIBYTE + 1), options)).status).toBe(415);
  });
});

describe('the size', () => {
  it('may be 1 MiB', async () => {
    expect((await send(ofSize(MEBIBYTE))).status).toBe(200);
  });

  it('may not be a byte more', () => expectRefusal(send(ofSize(MEBIBYTE + 1)), TOO_LARGE));

  it('is counted when no length is declared', async () => {
    const reply = await fetch(verdict.url + EXECUTE, {
      method: 'POST',
      headers: { authorization: `Bearer ${verdict.admin.token}`, 'content-type': 'application/json' },
      body: new Blob([ofSize(MEBIBYTE + 1)]).stream(),
      duplex: 'half',
    });
    await expectRefusal({ status: reply.status, body: await reply.json() }, TOO_LARGE);
  });

  it.each([
    ['gzip', gzipSync],
    ['deflate', deflateSync],
    ['br', brotliCompressSync],
  ])('is counted after %s is undone', async (encoding, compress) => {
    const headers = { 'content-encoding': encoding };
    await expectRefusal(send(compress(ofSize(MEBIBYTE + 1)), headers), TOO_LARGE);
    await expectRefusal(
      send(compress(ofSize(1000)).subarray(0, -9), headers),
      invalid(`body is not valid ${encoding}`),
    );
    expect((await send(compress(ofSize(MEBIBYTE)), headers)).status).toBe(200);
  });

  it('cannot be counted in an unknown encoding', () =>
    expectRefusal(
      send(request(), { 'content-encoding': 'compress' }),
      failure(415, 'invalid_content_type', false, expect.stringContaining('must be plain or encoded as')),
    ));
});

it.each([
  ['nothing', '', 'body is not valid JSON'],
  ['text', 'is anyone at risk?', 'body is not valid JSON'],
  ['an array', '[]', 'body must be an object'],
  ['null', 'null', 'body must be an object'],
  ['bytes that are not UTF-8', Buffer.from([0x22, 0xff, 0x22]), 'body is not valid UTF-8'],
  ['half a million brackets', '['.repeat(500_000), 'body is nested more than 64 levels deep'],
])('refuses a body of %s', (_name, body, cause) => expectRefusal(send(body), invalid(cause)));

const NO_CONTENT = 'questions.q.instructions must be text, an object or an array, and not empty';
const NO_TYPE = 'questions.q.type must be noul (yes/no), choice or score';
const NO_SIDES = 'questions.q.criteria must be an object whose only keys are "true" and "false"';
const NO_QUESTION = 'questions.q must be an object with a type and instructions';

it.each([
  ['no model', { model: undefined }, 'model is required'],
  ['a space in the model', { model: 'a b' }, 'model must be a valid identifier, of letters, digits and . _ / : ~ @ -'],
  ['a number for the model', { model: 7 }, 'model must be text'],
  ['a null state', { state: null }, 'state is required'],
  ['a number for the state', { state: 7 }, 'state must be a string, an object or an array'],
  ['a flag for the state', { state: true }, 'state must be a string, an object or an array'],
  ['a state past the nesting limit', { state: nested(64) }, 'body is nested more than 64 levels deep'],
  ['an unknown field, without its value', { apiKey: 'sk-hush' }, 'apiKey is not a known field'],
  ['no questions', { questions: {} }, 'questions must hold 1 to 20 questions, not 0'],
  ['21 questions', { questions: numbered(21, () => YES_NO) }, 'questions must hold 1 to 20 questions, not 21'],
  ['a list of questions', { questions: [YES_NO] }, 'questions must be an object of named questions'],
  ['a blank question name', { questions: { ' ': YES_NO } }, 'questions must not hold a blank name'],
  ['an array for a question', asking([YES_NO]), NO_QUESTION],
  ['null for a question', asking(null), NO_QUESTION],
  ["OpenAI's word for yes/no", asking({ ...YES_NO, type: 'predicate' }), NO_TYPE],
  ['an unknown type', asking({ ...YES_NO, type: 'vibe' }), NO_TYPE],
  ['an unknown field in a question', asking({ ...YES_NO, weight: 2 }), 'questions.q.weight is not a known field'],
  ...[undefined, null, '', ' ', [], {}, 7].map((instructions) => [
    `the instructions ${JSON.stringify(instructions)}`,
    asking({ type: 'noul', instructions }),
    NO_CONTENT,
  ]),
  ['a third side to yes/no', asking({ ...YES_NO, criteria: { maybe: 'Unsure' } }), NO_SIDES],
  ['a list of sides', asking({ ...YES_NO, criteria: [] }), NO_SIDES],
  ['no options', asking({ ...CHOICE, criteria: {} }), 'questions.q.criteria must hold 1 to 255 options, not 0'],
  [
    '256 options',
    asking({ ...CHOICE, criteria: numbered(256, () => null) }),
    'questions.q.criteria must hold 1 to 255 options, not 256',
  ],
  ['a blank option', asking({ ...CHOICE, criteria: { ' ': 'a' } }), 'questions.q.criteria must not hold a blank name'],
  [
    'a list of options',
    asking({ ...CHOICE, criteria: ['a', 'b'] }),
    'questions.q.criteria must be an object of options and descriptions',
  ],
  ['one level', asking({ ...SCORE, criteria: ['Low'] }), 'questions.q.criteria must hold 2 to 10 levels, not 1'],
  [
    '11 levels',
    asking({ ...SCORE, criteria: Array(11).fill('Level') }),
    'questions.q.criteria must hold 2 to 10 levels, not 11',
  ],
  [
    'a null level',
    asking({ ...SCORE, criteria: ['Low', null] }),
    'questions.q.criteria[1] must describe the level, not be null',
  ],
  [
    'levels in an object',
    asking({ ...SCORE, criteria: { 0: 'low', 1: 'high' } }),
    'questions.q.criteria must be an array of levels, lowest first',
  ],
])('refuses %s', (_name, fields, cause) => expectRefusal(send(request(fields)), invalid(cause)));

it.each([
  ['question', '"b":{"type":"noul","instructions":"?"},"b":{"type":"noul","instructions":"!"}', 'questions.b'],
  ['option', '"q":{"type":"choice","instructions":"?","criteria":{"a":1,"\\u0061":2}}', 'questions.q.criteria.a'],
])('refuses a repeated %s', (_name, questions, field) =>
  expectRefusal(
    send(`{"model":"${models.systemone}","state":"","questions":{${questions}}}`),
    invalid(`${field} is given twice`),
  ),
);

it('checks the body before it looks for the model', () =>
  expectRefusal(
    send(request({ model: 'unknown', state: 7 })),
    invalid('state must be a string, an object or an array'),
  ));

it.each([
  ...['', {}, []].map((state) => [`the empty state ${JSON.stringify(state)}`, { state }]),
  ['a state at the nesting limit', { state: nested(63) }],
  ['brackets inside a string', { state: '["'.repeat(200) }],
  ['20 questions', { questions: numbered(20, () => YES_NO) }],
  ['yes/no with no criteria', asking(YES_NO)],
  ['yes/no with one side', asking({ ...YES_NO, criteria: { true: 'Someone is inside' } })],
  ['255 options', asking({ ...CHOICE, criteria: numbered(255, () => null) })],
  ['10 levels', asking({ ...SCORE, criteria: Array(10).fill('Level') })],
])('accepts %s', async (_name, fields) => {
  expect((await send(request(fields))).status).toBe(200);
});
