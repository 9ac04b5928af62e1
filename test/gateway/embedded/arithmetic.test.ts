import fc from 'fast-check';
import { checkAnswer } from '../../../src/gateway/decisions/answer-check.js';
import { NgramIndex } from '../../../src/gateway/decisions/embedded/ngram-index.js';
import { fitRegression, predict } from '../../../src/gateway/decisions/embedded/regression.js';
import { toAnswer } from '../../../src/gateway/decisions/embedded/to-answer.js';
import { softmax } from '../../../src/gateway/decisions/embedded/vectors.js';
import { finish } from './fixtures.js';

const questionOf = (type, size) => ({
  type,
  categories: Array.from({ length: size }, (_item, index) => ({ name: String(index), description: '', examples: [] })),
});

it.each([
  ['noul', [0.8, 0.2], { noul: 0.8 }],
  ['choice', [0.1, 0.7, 0.2], { choice: '1', confidence: 0.55 }],
  ['choice', [0.5, 0.5], { choice: '0', confidence: 0 }],
  ['score', [0.1, 0.7, 0.2], { score: 1.1, confidence: 0.55 }],
  ['score', [0, 0, 0.1, 0.3, 0.6], { score: 3.5, confidence: 0.5833 }],
  ['score', [0.5, 0, 0.5], { score: 1, confidence: 0 }],
])('makes a %s answer of %j', (type, distribution, expected) => {
  expect(toAnswer(questionOf(type, distribution.length), distribution)).toMatchObject(expected);
});

it('makes only answers that pass the answer check', () => {
  const logits = fc.array(fc.double({ min: -900, max: 900, noNaN: true }), {
    minLength: 2,
    maxLength: 255,
    size: 'max',
  });
  fc.assert(
    fc.property(logits, (values) => {
      const question = questionOf('choice', values.length);
      const chosen = toAnswer(question, softmax(values));
      expect(checkAnswer({ type: 'choice', options: question.categories.map(({ name }) => name) }, chosen)).toEqual(
        chosen,
      );

      const levels = Math.min(10, values.length);
      const scored = toAnswer(questionOf('score', levels), softmax(values.slice(0, levels)));
      expect(checkAnswer({ type: 'score', levels }, scored)).toEqual(scored);
    }),
    { seed: 1 },
  );
});

describe('regression on points along a line', () => {
  async function fit(points: number[], labels: number[]) {
    const similarities = (point) => Float32Array.from(points, (other) => point * other);
    const model = await finish(fitRegression(points.map(similarities), labels));
    return (point) => softmax(predict(model, similarities(point)))[0];
  }

  // For two points 2 apart, the optimum's log-odds d at either one solve d = 120 / (1 + e^d): 3.5009, or p = 0.9707.
  it.each([[[1, -1]], [[6, 4]]])('reaches the optimum for %j', async (points) => {
    expect((await fit(points, [0, 1]))(points[0])).toBeCloseTo(0.9707, 2);
  });

  it('does not favour the class with more examples', async () => {
    expect((await fit([1, 1, 1, 1, -1], [0, 0, 0, 0, 1]))(0)).toBeCloseTo(0.5, 5);
  });

  it('stays even when the examples contradict each other', async () => {
    expect((await fit([1, 1, -1, -1], [0, 1, 0, 1]))(1)).toBeCloseTo(0.5, 2);
  });
});

it.each([
  ['REFUND', [1, 0]],
  ['退款', [0, 1]],
  ['unknown', [0, 0]],
])('compares the spelling of %s', async (text, cosines) => {
  const index = await finish(NgramIndex.of(['refund', '退款']));
  expect([...index.similarities(text)]).toEqual(cosines.map((cosine) => expect.closeTo(cosine, 5)));
});
