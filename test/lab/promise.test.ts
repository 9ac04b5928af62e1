import { fitThreshold } from '../../src/lab/statistics/threshold.js';
import { seeded } from './random.js';

const TRIALS = 500;
const FRESH_ROWS = 100_000;
const twoDecimals = (value) => Math.round(value * 100) / 100;
const logistic = (x) => 1 / (1 + Math.exp(-x));

/** Each draws one row: what the model said, and the truth. */
const WORLDS = {
  calibrated: (random) => {
    const value = logistic(14 * (random() - 0.5));
    return { value, isWanted: random() < value };
  },
  'overconfident, with two decimals': (random) => {
    const x = 12 * (random() - 0.55);
    return { value: twoDecimals(logistic(2 * x)), isWanted: random() < logistic(x) };
  },
  'wrong when it is surest': (random) => {
    const value = random();
    return { value, isWanted: random() < (value > 0.98 ? 0.7 : value > 0.5 ? 0.99 : 0.1) };
  },
  // Every threshold breaks the promise here, so each one that is offered counts against the method.
  'just short everywhere': (random) => ({ value: random(), isWanted: random() < 0.895 }),
};

function countBelow(ascending, threshold) {
  let [low, high] = [0, ascending.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (ascending[middle].value < threshold) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Tunes on new labels in each trial, and judges each threshold on the same large set of fresh rows. */
function simulate(world, promise, rows, side = 'from') {
  const random = seeded(20_260_101);
  const draw = () => {
    const row = WORLDS[world](random);
    return side === 'from' ? row : { ...row, isWanted: !row.isWanted };
  };
  const fresh = Array.from({ length: FRESH_ROWS }, draw).sort((one, other) => one.value - other.value);
  const wantedBefore = [0];
  for (const { isWanted } of fresh) wantedBefore.push(wantedBefore.at(-1) + Number(isWanted));
  const wanted = wantedBefore.at(-1);

  let [offered, broken] = [0, 0];
  for (let trial = 0; trial < TRIALS; trial++) {
    const { threshold } = fitThreshold(Array.from({ length: rows }, draw), side, promise);
    if (threshold === null) continue;
    const below = countBelow(fresh, threshold);
    const [matched, hits] =
      side === 'from' ? [FRESH_ROWS - below, wanted - wantedBefore[below]] : [below, wantedBefore[below]];
    offered++;
    if (hits / (promise.metric === 'recall' ? wanted : matched) < promise.target) broken++;
  }
  return { offered: offered / TRIALS, kept: 1 - broken / TRIALS };
}

it.each([
  ['calibrated', 'precision', 0.95, 1000, 'from'],
  ['calibrated', 'precision', 0.95, 1000, 'below'],
  ['calibrated', 'recall', 0.99, 1000, 'from'],
  ['overconfident, with two decimals', 'precision', 0.9, 1000, 'from'],
  ['overconfident, with two decimals', 'recall', 0.95, 1000, 'from'],
  ['overconfident, with two decimals', 'recall', 0.95, 1000, 'below'],
  ['wrong when it is surest', 'precision', 0.9, 1500, 'from'],
])(
  'keeps its promise on fresh rows of a model that is %s: %s of %d from %d labels, %s',
  (world, metric, target, rows, side) => {
    const { offered, kept } = simulate(world, { metric, target, confidence: 0.95 }, rows, side);
    expect(kept).toBeGreaterThanOrEqual(0.95);
    // Refusing every time would keep any promise.
    expect(offered).toBeGreaterThan(0.8);
  },
);

it('is seldom fooled by a model that is just short of the target at every threshold', () => {
  const { offered } = simulate('just short everywhere', { metric: 'precision', target: 0.9, confidence: 0.95 }, 1000);
  expect(offered).toBeLessThanOrEqual(0.05);
});

it('breaks its promise more often when less confidence is asked, so the simulation can tell', () => {
  const { kept } = simulate('calibrated', { metric: 'recall', target: 0.9, confidence: 0.5 }, 500);
  expect(kept).toBeLessThan(0.7);
});
