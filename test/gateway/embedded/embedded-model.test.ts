import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { promisify } from 'node:util';
import { checkAnswer } from '../../../src/gateway/decisions/answer-check.js';
import { EmbeddedModel } from '../../../src/gateway/decisions/embedded/embedded-model.js';
import { ADVICE } from '../../../src/gateway/decisions/embedded/approach.js';
import { shapeOf } from '../../../src/gateway/decisions/question.js';
import { choice, numbered, requestOf, score, SPAM, SPAM_EXAMPLES, TEAM, yesNo } from './fixtures.js';

const model = new EmbeddedModel();
afterAll(() => model.onApplicationShutdown());

async function ask(state, question, signal = new AbortController().signal, on = model) {
  const request = requestOf(state, { question });
  const { answers, notes } = await on.answer(request, signal);
  const answer = answers.get('question');
  expect(checkAnswer(shapeOf(request.questions.get('question')!), answer)).toEqual(answer);
  return { ...answer, ...notes.get('question') };
}

const CHINESE = choice({
  退款: { examples: ['我想申请退款', '请把钱退给我', '这个订单可以退款吗'] },
  物流: { examples: ['快递什么时候到', '我的包裹还没有到', '怎么查物流'] },
});
const MOOD = score(['Angry and miserable', 'Neutral', 'Happy and delighted']);

describe('answers', () => {
  it.each([
    ['by description', 'I was charged twice', TEAM, { choice: 'billing', method: 'similarity only', examples: 0 }],
    ['by name', 'Will it rain?', choice({ card_payment: null, weatherForecast: null }), { choice: 'weatherForecast' }],
    ['with one option', 'Hello', choice({ only: null }), { probabilities: { only: 1 }, confidence: 1 }],
    [
      'with any option name',
      'It crashes',
      choice(new Map(Object.entries({ constructor: 'Refunds' })).set('__proto__', 'Crashes')),
      { choice: '__proto__' },
    ],
    [
      'an option without examples, beside one with them',
      'Is it sunny or cold outside',
      choice({ spam: { examples: SPAM_EXAMPLES }, weather: null }),
      { choice: 'weather', method: 'trained', examples: 3, advice: ADVICE.fewExamples },
    ],
    [
      'Chinese from Chinese examples',
      '我的快递到哪里了',
      CHINESE,
      { choice: '物流', engine: 'character n-grams', advice: ADVICE.spellingOnly },
    ],
    ['a short text whole', 'The app crashes', TEAM, { choice: 'bug', truncated: false }],
    ['past 128 tokens', 'app error '.repeat(80), TEAM, { choice: 'bug', truncated: true }],
    ['a state of 1 MiB', 'The app crashes. '.repeat(61_000), TEAM, { choice: 'bug', truncated: true }],
  ])('%s', async (_name, state, question, expected) => {
    expect(await ask(state, question)).toMatchObject(expected);
  });

  it('learns yes and no from three examples each', async () => {
    expect((await ask('Visit my channel and win money', SPAM)).noul).toBeGreaterThan(0.7);
    expect((await ask('What a beautiful song', SPAM)).noul).toBeLessThan(0.3);
  });

  it.each([
    ['descriptions', MOOD],
    ['examples', score([{ examples: ['I hate it'] }, { examples: ['It is a table'] }, { examples: ['I love it'] }])],
  ])('orders a score from %s', async (_name, question) => {
    expect((await ask('I hate this, it makes me furious', question)).score).toBeLessThan(0.8);
    expect((await ask('I love this, it makes me so happy', question)).score).toBeGreaterThan(1.2);
  });
});

it.each([
  ['yes/no with no criteria', 'Buy now', yesNo(), ADVICE.yesNo],
  ['yes/no with descriptions only', 'Buy now', yesNo({ true: 'Spam', false: 'Not spam' }), ADVICE.yesNo],
  ['yes/no with one side', 'Buy now', yesNo({ true: { examples: SPAM_EXAMPLES } }), ADVICE.undescribed],
  ['blank text', ' \n', TEAM, ADVICE.emptyText],
  ['a state of numbers', { amount: 5000 }, SPAM, ADVICE.emptyText],
  ['Chinese with no examples', '我想申请退款', TEAM, ADVICE.unreadableText],
  ['Chinese with English examples', '请订阅我的 channel', SPAM, ADVICE.unreadableText],
  ['English with Chinese examples', 'I want a refund', CHINESE, ADVICE.nothingShared],
  ['an emoji that no example has', '👍', SPAM, ADVICE.nothingShared],
  ['Chinese descriptions', 'I want a refund', choice({ a: '退款', b: '物流' }), ADVICE.unreadableCriteria],
  ['levels that are only numbers', 'Great', score(['1', '2']), ADVICE.unreadableCriteria],
])('refuses %s', async (_name, state, question, advice) => {
  expect(await ask(state, question)).toMatchObject({ type: 'refusal', method: 'refused', advice });
});

describe('the worker', () => {
  const unavailable = { status: 502, code: 'upstream_rejected', retryable: true };

  it('answers a short call during a long one, which rejects with the reason for its abort', async () => {
    const caller = new AbortController();
    const huge = choice({ a: { examples: numbered(1000, 'apple') }, b: { examples: numbered(1000, 'boat') } });
    const long = ask('apple', huge, caller.signal);
    expect(await ask('I was charged twice', TEAM)).toMatchObject({ choice: 'billing' });

    const reason = new Error('hung up');
    caller.abort(reason);
    await expect(long).rejects.toBe(reason);
    await expect(ask('apple', TEAM, caller.signal)).rejects.toBe(reason);
  });

  it('fails waiting jobs when it dies, starts again, and stays down after shutdown', async () => {
    const own = new EmbeddedModel();
    const started = once(process, 'worker');
    const waiting = ask('The app crashes', TEAM, undefined, own);
    const [thread] = await started;
    void thread.terminate();
    await expect(waiting).rejects.toMatchObject(unavailable);

    expect(await ask('The app crashes', TEAM, undefined, own)).toMatchObject({ choice: 'bug' });
    await own.onApplicationShutdown();
    await expect(ask('The app crashes', TEAM, undefined, own)).rejects.toMatchObject(unavailable);
  });

  it('keeps a process alive for an answer, and no longer', async () => {
    const script = `
      import { EmbeddedModel } from './dist/gateway/decisions/embedded/embedded-model.js';
      new EmbeddedModel().warmUp();
      const request = { state: { value: 'Hello' }, questions: new Map([['q', { type: 'noul' }]]) };
      console.log((await new EmbeddedModel().answer(request, new AbortController().signal)).model);`;
    const { stdout } = await promisify(execFile)(process.execPath, ['--input-type=module', '-e', script], {
      timeout: 25_000,
    });
    expect(stdout).toBe('verdict-embedded-1\n');
  });
});
