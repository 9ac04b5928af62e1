import fc from 'fast-check';
import { JsonText } from '../../src/platform/json/json-text.js';
import { indented } from '../../web/src/api/json.js';
import { BLANK_CRITERION, BLANK_QUESTION, draftOf, questionOf } from '../../web/src/question/question-draft.js';
import { atInput } from '../../web/src/ui/input-problem.js';

const reopened = (text) => questionOf(draftOf(JsonText.parse(text)), []);

it('gives any question back as it was, whether or not the form can hold it', () => {
  const text = fc.constantFrom('a', '', ' ', 'two\nlines', '"quoted"', '10');
  const content = fc.oneof(
    text,
    fc.record({ description: text, examples: fc.array(text) }, { requiredKeys: [] }),
    fc.array(fc.nat()),
  );
  const instructions = fc.constantFrom('Why?', ['Why?'], { ask: 'Why?' });
  const sides = fc.option(fc.record({ true: content, false: content }, { requiredKeys: [] }), { nil: undefined });
  const options = fc.dictionary(fc.constantFrom('a', 'b', '2', '__proto__'), fc.option(content), { minKeys: 1 });
  const kinds = { noul: sides, choice: options, score: fc.array(content, { minLength: 2, maxLength: 10 }) };
  const question = fc.oneof(
    ...Object.entries(kinds).map(([type, criteria]) => fc.record({ type: fc.constant(type), instructions, criteria })),
  );

  fc.assert(
    fc.property(question, (given) => {
      expect(indented(reopened(JSON.stringify(given)))).toBe(JSON.stringify(given, null, 2));
    }),
    { seed: 7, numRuns: 500 },
  );
});

it('keeps the order of options that look like numbers, in the form', () => {
  const text = '{"type":"choice","instructions":"Which?","criteria":{"b":null,"10":"Ten","2":{"examples":["two"]}}}';
  expect(draftOf(JsonText.parse(text)).json).toBeUndefined();
  expect(reopened(text).text).toBe(text);
});

it('refuses an option that is named twice, where an object would drop one', () => {
  const criteria = ['a', 'a'].map((name) => ({ ...BLANK_CRITERION, name }));
  expect(() => questionOf({ ...BLANK_QUESTION, type: 'choice', instructions: 'Which?', criteria }, [])).toThrow(
    'criteria.a is given twice',
  );
});

it.each([
  ['the innermost of two inputs', ['json', 'spec', 'env', 'base_url'], ['base_url', 'Is wrong']],
  ['the list that holds an item', ['spec', 'members', 2], ['members', 'Is wrong']],
  ['a box of JSON, naming the field', ['json', 'spec', 'protocol'], ['json', 'spec.protocol is wrong']],
  ['the longer of two paths', ['questions', 0, 'name'], ['questions.0.name', 'Is wrong']],
  ['no input', ['kind'], undefined],
])('shows a field error at %s', (_name, path, expected) => {
  const inputs = new Set(['json', 'base_url', 'members', 'name', 'questions.0.name']);
  expect(atInput({ path, problem: 'is wrong' }, inputs)).toEqual(expected);
});
