import fc from 'fast-check';
import { buildContext } from '../../src/workbench/evaluations/context/context-builder.js';
import { head, headAndTail, shareEvenly } from '../../src/workbench/evaluations/context/cut.js';

const SEEDED = { seed: 7, numRuns: 200 };
const text = (maxLength) =>
  fc.string({ unit: fc.constantFrom('a', '"', '\n', 'é', '电', '😀'), maxLength, size: 'max' });
const entry = (words) => ({ sender: { id: 'user' }, text: words });

it('cuts to a whole character, and no shorter than it must', () => {
  fc.assert(
    fc.property(text(40), fc.nat(100), (whole, limit) => {
      const cut = head(whole, limit);
      expect([whole.startsWith(cut), cut.isWellFormed(), Buffer.byteLength(cut) <= limit]).toEqual([true, true, true]);
      if (cut !== whole) expect(Buffer.byteLength(cut)).toBeGreaterThan(limit - 4);
      const ends = headAndTail(whole, limit);
      expect([ends.includes('\uFFFD'), ends.isWellFormed(), Buffer.byteLength(ends) <= limit]).toEqual([
        false,
        true,
        true,
      ]);
    }),
    SEEDED,
  );
});

it('gives what a short patch leaves to the long ones', () => {
  expect(shareEvenly(['a'.repeat(50), 'bb', 'c'.repeat(50)], 12)).toEqual(['aaaaa', 'bb', 'ccccc']);
});

it('fits the budget with the current message whole and the newest history, and counts what it drops', () => {
  fc.assert(
    fc.property(
      text(50),
      fc.array(text(80), { maxLength: 30 }),
      fc.integer({ min: 500, max: 4000 }),
      (current, earlier, budget) => {
        const context = buildContext({ currentMessage: entry(current), history: earlier.map(entry) }, budget);
        const state = JSON.parse(context.state.text);
        expect(Buffer.byteLength(context.state.text)).toBeLessThanOrEqual(budget);
        expect(state.currentMessage.text).toBe(current);
        expect(state.history).toEqual(earlier.slice(context.omittedMessages).map(entry));
        expect(state.context.partial).toBe(context.omittedMessages > 0);
      },
    ),
    SEEDED,
  );
});

it('cuts an emoji at the trim point away whole', () => {
  const { state, reasons } = buildContext(
    { currentMessage: entry('?'), history: [entry(`${'a'.repeat(16_382)}😀`)] },
    32_000,
  );
  expect(JSON.parse(state.text).history).toEqual([{ ...entry('a'.repeat(16_382)), truncated: true }]);
  expect(reasons).toEqual(['message_truncated']);
});

it('keeps the title and both ends of the description of a pull request with a 500 KB diff', () => {
  const subject = { kind: 'pull_request', number: 1, title: 'Add paging', body: `Start ${'x'.repeat(20_000)} Footer` };
  const pullRequest = {
    commitMessages: [],
    files: [{ path: 'a.ts', patch: '+line\n'.repeat(85_000) }],
    filesTruncated: false,
  };
  const context = buildContext({ currentMessage: entry('opened'), history: [], subject, pullRequest }, 15_000);
  const state = JSON.parse(context.state.text);

  expect(context.fits).toBe(true);
  expect(state.subject).toMatchObject({ title: 'Add paging', body: expect.stringMatching(/^Start .* Footer$/s) });
  expect(state.context.reasons).toEqual(['budget_trimmed', 'body_truncated', 'diff_truncated']);
});
