import fc from 'fast-check';
import { readRequest } from '../../../src/gateway/decisions/embedded/read-request.js';
import { excerptOf, scriptOf } from '../../../src/gateway/decisions/embedded/text.js';
import { choice, numbered, requestOf, score, TEAM, yesNo } from './fixtures.js';

it.each([
  ['a string, on one line', ' Hello\n\tthere ', 'Hello there'],
  ['only the current message', { history: [{ text: 'Old' }], currentMessage: { text: 'New' } }, 'New'],
  ['an empty current message as empty', { history: ['Old'], currentMessage: { text: '' } }, ''],
  ['otherwise the text values', { title: 'Crash', count: 3, notes: ['on', { when: 'start' }] }, 'Crash on start'],
  ['full-width letters as plain ones', 'Ｈｉ', 'Hi'],
  ['past a long blank start', `${' '.repeat(5000)}Hi`, 'Hi'],
])('reads %s', (_name, state, text) => {
  expect(readRequest(requestOf(state, { team: TEAM }))).toMatchObject({ text, truncated: false });
});

it.each([
  ['text', 'Money back', 'Money back', []],
  ['null', null, 'refund request', []],
  ['examples alone', { examples: ['Pay me', { text: 'Now' }] }, 'refund request', ['Pay me', 'Now']],
  ['a description and more', { description: 'Money back', not: 'Bugs', examples: null }, 'Money back', []],
  ['any other structure', { covers: ['Money', 'back'], examples: ['Pay me'] }, 'Money back', ['Pay me']],
])('reads an option given as %s', (_name, criterion, description, examples) => {
  const { questions } = readRequest(requestOf('Hi', { q: choice({ refund_request: criterion }) }));
  expect(questions.get('q')?.categories).toEqual([{ name: 'refund_request', description, examples }]);
});

const withExamples = (count) => choice({ a: { examples: numbered(count, 'text') } });

it.each([
  [{ q: yesNo({ true: { examples: 'Buy' } }) }, 'questions.q.criteria.true.examples must be an array'],
  [{ q: score(['Low', { examples: ['Fine', ' '] }]) }, 'questions.q.criteria[1].examples[1] must hold some text'],
  [{ q: withExamples(2001) }, 'questions.q.criteria must hold at most 2000 examples for the embedded model'],
  [
    Object.fromEntries(numbered(6, 'q').map((name) => [name, withExamples(2000)])),
    'questions must hold at most 10000 examples for the embedded model',
  ],
])('names the field at fault (%#)', (questions, message) => {
  expect(() => readRequest(requestOf('Hi', questions))).toThrow(message);
});

it.each([
  ['Where is my card? 谢谢', 'latin'],
  ['我的iPhone坏了', 'other'],
  ['Привет', 'other'],
  ['+1 👍', 'none'],
])('finds the script of %s', (text, script) => {
  expect(scriptOf(text)).toBe(script);
});

it('cuts any text to at most 1,000 well-formed characters, and says so', () => {
  const pieces = fc.string({ unit: fc.constantFrom('a', '😀', 'ﷺ', '\u0301', '\ud83d'), minLength: 1 });
  fc.assert(
    fc.property(pieces, (piece) => {
      const { text, truncated } = excerptOf(piece.repeat(1001));
      expect([text.length <= 1000, text.isWellFormed(), truncated]).toEqual([true, true, true]);
    }),
    { seed: 1 },
  );
});
