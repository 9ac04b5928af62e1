import fc from 'fast-check';
import { addToSpending, budgetRefusal, endOf, nothingSpent, spendingAt } from '../../../src/gateway/billing/budget.js';

const HOUR = 3_600_000;
const periods = fc.constantFrom('day', 'week', 'month');
const times = fc.integer({ min: Date.UTC(2020, 0), max: Date.UTC(2040, 0) });

it('ends a period at the next UTC midnight, Monday or first of a month', () => {
  fc.assert(
    fc.property(periods, times, (period, time) => {
      const isStart = (date) => ({ day: true, week: date.getUTCDay() === 1, month: date.getUTCDate() === 1 })[period];
      const end = new Date(time);
      do end.setUTCHours(24, 0, 0, 0);
      while (!isStart(end));
      expect(endOf(period, time)).toBe(end.getTime());
    }),
    { seed: 1 },
  );
});

it('never lets a period spend past its budget, however calls overlap and cross its end', () => {
  const step = fc.record({ hours: fc.nat(30), most: fc.nat(600), share: fc.nat(100), settles: fc.nat(3) });
  fc.assert(
    fc.property(periods, times, fc.array(step, { maxLength: 80, size: 'max' }), (period, start, steps) => {
      const budget = { period, dollars: 1000e-9, calls: 12 };
      const [underWay, calls, nanos] = [[], new Map(), new Map()];
      const count = (totals, time, more) =>
        totals.set(endOf(period, time), (totals.get(endOf(period, time)) ?? 0) + more);
      let [spending, now] = [nothingSpent(1), start];
      for (const { hours, most, share, settles } of steps) {
        spending = spendingAt(spending, (now += hours * HOUR));
        for (const { held, cost } of underWay.splice(0, settles)) {
          addToSpending(spending, 0, cost, -held);
          count(nanos, now, cost);
        }
        if (budgetRefusal(budget, spending, most)) continue;
        addToSpending(spending, 1, 0, most);
        count(calls, now, 1);
        underWay.push({ held: most, cost: Math.floor((most * share) / 100) });
      }
      expect(Math.max(0, ...calls.values())).toBeLessThanOrEqual(12);
      expect(Math.max(0, ...nanos.values())).toBeLessThanOrEqual(1000);
    }),
    { seed: 1 },
  );
});

it('does not open a new day again for a replica whose clock is still in the old one', () => {
  const midnight = Date.UTC(2027, 0, 7);
  const spending = spendingAt(nothingSpent(1), midnight);
  addToSpending(spending, 1, 0, 0);
  const afterBoth = spendingAt(spendingAt(spending, midnight - 1000), midnight + 1000);
  expect(budgetRefusal({ period: 'day', calls: 1 }, afterBoth, 0)?.code).toBe('budget_exceeded');
});
