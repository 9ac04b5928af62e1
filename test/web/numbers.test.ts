import fc from 'fast-check';
import { amountOf, dollarsIn, percentsIn } from '../../web/src/language/numbers.js';

describe.each(['en', 'zh-CN'])('in %s', (locale) => {
  const [dollars, percents] = [dollarsIn(locale), percentsIn(locale)];

  it.each([
    [4.9955, '$4.9955'],
    [0.125, '$0.125'],
    [1000, '$1,000.00'],
    [0.1 + 0.2, '$0.30'],
    [1e-9, '$0.000000001'],
    [-0, '$0.00'],
  ])('shows %d as %s', (amount, text) => {
    expect(dollars(amount)).toBe(text);
  });

  it('reads back any amount that it shows', () => {
    const nanos = fc.integer({ min: -1e15 + 1, max: 1e15 - 1 });
    fc.assert(
      fc.property(nanos, (each) => Math.round(amountOf(dollars(each / 1e9)) * 1e9) === each),
      { seed: 1 },
    );
  });

  it.each([
    [[0.9], ['90.0%']],
    [[1], ['100.0%']],
    [[0.9996], ['99.96%']],
    [[0.0004], ['0.04%']],
    [[1 - 1e-9], ['>99.9999%']],
    [[1e-30], ['<0.0001%']],
    [[1 - 0.9], ['10.0%']],
    [
      [0.79996, 0.8],
      ['79.996%', '80.0%'],
    ],
  ])('shows %j as %j', (shares, texts) => {
    expect(percents(...shares)).toEqual(texts);
  });

  it('shows two shares alike only if they are equal', () => {
    const near = fc.tuple(fc.integer({ min: 0, max: 1e9 - 5000 }), fc.integer({ min: 0, max: 5000 }));
    fc.assert(
      fc.property(near, ([low, gap]) => (new Set(percents(low / 1e9, (low + gap) / 1e9)).size === 1) === (gap === 0)),
      { seed: 1 },
    );
  });
});

it.each([
  ['1,000', 1000],
  [' $1,234,567.5 ', 1_234_567.5],
  ['-.5', -0.5],
  ['１，０００。５', 1000.5],
  ...['1,5', '0,125', '1.000,5', '1 000', '1e3', '0.0000000001', '-', '.', ''].map((text) => [text, undefined]),
])('reads %j as %s', (text, amount) => {
  expect(amountOf(text)).toBe(amount);
});
