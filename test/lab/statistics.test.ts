import fc from 'fast-check';
import { intervalOf } from '../../src/lab/statistics/binomial.js';
import { compare, pairsOf } from '../../src/lab/statistics/comparison.js';
import { metricsOf, mistakesOf } from '../../src/lab/statistics/metrics.js';
import { shiftBetween } from '../../src/lab/statistics/shift.js';
import { curveOf, fitThreshold } from '../../src/lab/statistics/threshold.js';
import { withCondition } from '../../src/lab/thresholds/rule-edit.js';
import { conditionAt, observationOf, targetOf } from '../../src/lab/thresholds/target.js';
import { matches } from '../../src/workbench/rules/condition.js';
import { madeUpResult } from '../../src/workbench/rules/made-up-answer.js';

const near = (value) => expect.closeTo(value, 5);
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const yesNo = (rows) =>
  rows.map(([noul, label], id) => ({ id, label: String(label), prediction: { type: 'noul', noul } }));

describe('metrics', () => {
  it('measures yes/no at 0.5, which itself is yes', () => {
    const rows = yesNo([
      [0.9, true],
      [0.5, true],
      [0.3, true],
      [0.9, false],
      [0, false],
    ]);
    expect(metricsOf(rows, ['true', 'false'])).toMatchObject({
      accuracy: 0.6,
      confusion: {
        counts: [
          [2, 1],
          [1, 1],
        ],
      },
      perAnswer: [
        { labelled: 3, given: 3, precision: 2 / 3, recall: 2 / 3 },
        { labelled: 2, given: 2, precision: 0.5, recall: 0.5 },
      ],
      brier: near((0.01 + 0.25 + 0.49 + 0.81) / 5),
      calibrationError: near((0.7 + 0.5 + 2 * 0.4) / 5),
      reliability: [
        { to: 0.1, rows: 1 },
        { to: 0.3, rows: 1 },
        { to: 0.5, rows: 1 },
        { to: 0.9, rows: 2, stated: 0.9, observed: 0.5 },
      ],
      meanError: null,
    });
    expect(mistakesOf(rows, 5).map(({ id }) => id)).toEqual([3, 2]);
  });

  it.each([
    ['every option', { a: 0.7, b: 0.2, c: 0.1 }, 0.49 + 0.64 + 0.01],
    ['only the chosen option', { a: 0.7 }, 0.49],
  ])('scores a choice with the probability of %s', (_name, probabilities, brier) => {
    expect(
      metricsOf([{ id: 1, label: 'b', prediction: { type: 'choice', choice: 'a', probabilities } }], ['a', 'b', 'c']),
    ).toMatchObject({
      brier: near(brier),
      perAnswer: [
        { precision: 0, recall: null },
        { precision: null, recall: 0 },
        { precision: null, recall: null },
      ],
    });
  });

  it('rounds a score for accuracy, and not for its error', () => {
    const rows = [
      [1.4, '1'],
      [0.2, '2'],
    ].map(([score, label], id) => ({ id, label, prediction: { type: 'score', score, probabilities: {} } }));
    expect(metricsOf(rows, ['0', '1', '2'])).toMatchObject({
      accuracy: 0.5,
      meanError: near(1.1),
      bias: near(-0.7),
      brier: null,
    });
  });

  it('has no figures for no rows', () => {
    expect(metricsOf([], ['true', 'false'])).toMatchObject({
      accuracy: null,
      accuracyInterval: null,
      brier: null,
      calibrationError: null,
    });
  });

  // The expected values here and below are SciPy's.
  it.each([
    [0, 10, 0, 0.308497],
    [5, 10, 0.187086, 0.812914],
    [59, 59, 0.939391, 1],
    [50_200, 100_000, 0.498896, 0.505104],
  ])('gives %d of %d its exact interval', (successes, trials, low, high) =>
    expect(intervalOf(successes, trials)).toEqual({ low: near(low), high: near(high) }),
  );

  it.each([
    [9, 1, 0.021484, 'first'],
    [2, 8, 0.109375, null],
    [0, 6, 0.03125, 'second'],
    [0, 0, 1, null],
  ])('tests %d rows won against %d', (won, lost, pValue, better) => {
    const side = (isFirst) =>
      yesNo([[1, true], ...times(won, () => [Number(isFirst), true]), ...times(lost, () => [Number(!isFirst), true])]);
    expect(compare(pairsOf(side(true), side(false)))).toMatchObject({
      bothRight: 1,
      onlyFirstRight: won,
      onlySecondRight: lost,
      pValue: near(pValue),
      better,
    });
  });

  it.each([
    ['a large, sure shift', [100, 100], [160, 40], { hasShifted: true, distance: near(0.3) }],
    ['one that could be chance', [30, 30], [40, 20], { hasShifted: false, pValue: near(0.064078) }],
    [
      'a sure one that is too small to matter',
      [50_000, 50_000],
      [53_000, 47_000],
      { hasShifted: false, pValue: near(0) },
    ],
    ['too few answers', [100, 100], [49, 0], null],
  ])('judges %s', (_name, before, now, shift) => {
    const histogram = ([a, b]) => [
      ['a', a],
      ['b', b],
    ];
    expect(shiftBetween(histogram(before), histogram(now))).toEqual(shift && expect.objectContaining(shift));
  });
});

describe('thresholds', () => {
  const PRECISION = { metric: 'precision', target: 0.95, confidence: 0.95 };
  const RECALL = { metric: 'recall', target: 0.99, confidence: 0.95 };
  const rowsOf = (...groups) => groups.flatMap(([count, value, isWanted]) => times(count, () => ({ value, isWanted })));

  it('keeps tied rows together, and reports on rows that it was not fitted on', () => {
    const rows = rowsOf([200, 0.99, true], [100, 0.6, true], [100, 0.6, false], [600, 0.01, false]);
    expect(fitThreshold(rows, 'from', PRECISION)).toMatchObject({
      status: 'fitted',
      threshold: 0.99,
      fitted: { rows: 699 },
      heldOut: { rows: 301, precision: 1, wronglyMatched: 0, skipped: 30 },
    });
  });

  it('goes no lower than it must, even where the promise would allow it', () => {
    expect(fitThreshold(rowsOf([1000, 0.9, true], [5, 0.2, false]), 'from', PRECISION).threshold).toBe(0.9);
  });

  it('is not ended by one wrong row at the very top', () => {
    const rows = [...rowsOf([3, 1, false]), ...times(1000, (index) => ({ value: 0.5 + index / 2500, isWanted: true }))];
    expect(fitThreshold(rows, 'from', PRECISION).threshold).toBeCloseTo(0.5, 2);
  });

  it.each([[PRECISION], [RECALL]])('says how many more labels %o needs, and they suffice', (promise) => {
    const sample = (count) => times(count, (index) => ({ value: index % 2 ? 0.1 : 0.9, isWanted: index % 2 === 0 }));
    const { moreLabels, ...rest } = fitThreshold(sample(60), 'from', promise);
    expect(rest).toMatchObject({
      status: 'too_few_labels',
      threshold: null,
      message: expect.stringContaining(`about ${moreLabels} more`),
    });
    expect(fitThreshold(sample(Math.ceil((60 + moreLabels) * 1.05)), 'from', promise).status).toBe('fitted');
    expect(fitThreshold(sample(Math.floor((60 + moreLabels) * 0.9)), 'from', promise).status).toBe('too_few_labels');
  });

  it.each([
    ['a model that is not good enough', rowsOf([800, 0.9, true], [200, 0.9, false]), 'out_of_reach'],
    ['no wanted row', rowsOf([50, 0.1, false]), 'too_few_labels'],
    ['no rows', [], 'too_few_labels'],
  ])('offers nothing for %s', (_name, rows, status) => {
    expect(fitThreshold(rows, 'from', PRECISION)).toMatchObject({ status, threshold: null });
  });

  it.each([
    [{ type: 'noul' }, ['true'], (value) => ({ yes: value })],
    [{ type: 'noul' }, ['false'], (value) => ({ yes: value })],
    [
      { type: 'choice', options: ['a', 'b', 'c'] },
      ['a', 'b'],
      (value) => ({ probabilities: { a: value / 2, b: (1 - value) / 2, c: 0.5 } }),
    ],
    [{ type: 'score', levels: 3 }, ['2'], (value) => ({ score: value * 2 })],
    [{ type: 'score', levels: 3 }, ['0', '1'], (value) => ({ score: value * 2 })],
  ])('gives conditions that the live matcher cuts in the same place: %j for %j', (shape, answers, answerOf) => {
    const value = fc.oneof(
      fc.integer({ min: 0, max: 100 }).map((n) => n / 100),
      fc.double({ min: 0, max: 0.9999, noNaN: true }),
    );
    const property = fc.property(fc.array(value, { minLength: 1 }), (values) => {
      const target = targetOf(shape, answers);
      const predictions = values.map((each) => madeUpResult(shape, answerOf(each)));
      const rows = predictions.map((prediction) => observationOf({ label: 'true', prediction }, target, false));
      for (const { threshold, matched } of curveOf(rows, target.side)) {
        const condition = conditionAt(target, threshold);
        expect(predictions.filter((each) => condition === null || matches(condition, each))).toHaveLength(matched);
      }
    });
    fc.assert(property, { seed: 1 });
  });

  const list = (...conditions) => ({ list: conditions.map((when) => ({ when, then: 'skip' })) });
  it.each([
    [
      'a gate',
      { when: { values: [true] }, onMiss: 'x' },
      { values: [true], threshold: 0.8 },
      'from',
      { when: { values: [true], threshold: 0.8 }, onMiss: 'x' },
    ],
    [
      'both sides of a shared edge',
      list({ values: [true] }, { values: [false] }),
      { values: [true], threshold: 0.3 },
      'from',
      list({ values: [true], threshold: 0.3 }, { values: [false], threshold: 0.3 }),
    ],
    [
      'one side of a gap',
      list({ values: [true], threshold: 0.9 }, { values: [false], threshold: 0.1 }),
      { values: [false], threshold: 0.2 },
      'below',
      list({ values: [true], threshold: 0.9 }, { values: [false], threshold: 0.2 }),
    ],
    [
      'only the tuned option',
      list({ thresholds: { a: 0.5, b: 0.5 } }),
      { thresholds: { b: 0.7 } },
      'from',
      list({ thresholds: { a: 0.5, b: 0.7 } }),
    ],
    [
      'a range and its neighbour',
      list({ min: 0, max: 1 }, { min: 1, max: 2 }),
      { min: 1.4, max: 2 },
      'from',
      list({ min: 0, max: 1.4 }, { min: 1.4, max: 2 }),
    ],
    [
      'nothing into a gate for the other answer',
      { when: { values: [false] } },
      { values: [true], threshold: 0.8 },
      'from',
      undefined,
    ],
    [
      'nothing for an option that no rule names',
      list({ thresholds: { a: 0.5 } }),
      { thresholds: { b: 0.7 } },
      'from',
      undefined,
    ],
  ])('writes %s', (_name, rules, tuned, side, written) => {
    expect(withCondition({ decision: 'd', rules }, tuned, side)).toEqual(written);
  });
});
