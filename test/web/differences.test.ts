import fc from 'fast-check';
import { differences, isSame, merged } from '../../web/src/ui/differences.js';

it('names each field that differs, and a list as a whole once its length has', () => {
  expect(differences({ a: { b: 1 }, same: [1], list: [1] }, { a: { b: 2 }, same: [1], list: [1, 2] })).toEqual([
    { path: ['a', 'b'], before: 1, after: 2 },
    { path: ['list'], before: [1], after: [1, 2] },
  ]);
});

it.each([
  ['takes both changes', { a: 1, b: 1 }, { a: 2, b: 1 }, { a: 1, b: 3 }, { a: 2, b: 3 }],
  ['lets mine win in one field', { a: 1 }, { a: 2 }, { a: 3 }, { a: 2 }],
  ['drops what they removed', { a: 1, b: 1 }, { a: 2, b: 1 }, { a: 1 }, { a: 2 }],
  ['joins edits of different items', [1, 1], [2, 1], [1, 3], [2, 3]],
  ['never mixes lists whose items have moved', [1, 2], [1, 5], [2], [1, 5]],
  ['takes any name as a field', {}, { constructor: 1 }, { b: 2 }, { constructor: 1, b: 2 }],
])('a merge %s', (_name, base, mine, theirs, expected) => {
  expect(merged(base, mine, theirs)).toEqual(expected);
});

it('keeps the only edit that there is', () => {
  fc.assert(
    fc.property(
      fc.jsonValue(),
      fc.jsonValue(),
      (base, edit) => isSame(merged(base, edit, base), edit) && isSame(merged(base, base, edit), edit),
    ),
    { seed: 1 },
  );
});
