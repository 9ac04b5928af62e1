import { fitProblems } from '../../src/workbench/rules/fit.js';
import { parseChain, structureProblems } from '../../src/workbench/bindings/uses/uses.js';
import { asking, withoutStep } from '../../web/src/features/routing/editor/chain-edits.js';

const SHAPES = [{ type: 'noul' }, { type: 'choice', options: ['a', 'b.c', '__proto__'] }, { type: 'score', levels: 4 }];
const to = (agent, when) => ({ when, then: { agent } });
const YES = { values: [true] };

describe('asking another decision', () => {
  const step = { decision: 'old', rules: { list: [to('x', { min: 0, max: 5 }), to('y', { min: 5, max: 9 })] } };

  it.each(SHAPES)('gives rules that can be saved for a $type, and keeps where they lead', (shape) => {
    const chain = parseChain({ use: 'shared_bot', ...asking(step, 'new', shape) });
    expect(fitProblems(chain, new Map([['root', shape]]))).toEqual([]);
    expect(chain.rules.list.map(({ then }) => then.agent)).toEqual(['x', 'y']);
  });

  it('keeps conditions that still fit', () => {
    expect(asking(step, 'new', { type: 'score', levels: 10 })).toEqual({ ...step, decision: 'new' });
  });
});

it.each([
  ['channel', { when: YES, onMatch: 'gone', onMiss: 'kept' }, { when: YES, onMatch: 'gone' }],
  [
    'shared_bot',
    {
      list: [
        { when: YES, then: { step: 'gone' } },
        { when: { values: [false] }, then: { step: 'kept' } },
      ],
    },
    { list: [{ when: YES, then: { step: 'gone' } }] },
  ],
])('removes a step of a %s with every link to it', (use, rules, linking) => {
  const steps = { kept: { decision: 'd', rules: linking }, gone: { decision: 'd', rules: linking } };
  const chain = withoutStep({ use, decision: 'd', rules, steps }, 'gone', 'skip');
  expect(Object.keys(chain.steps)).toEqual(['kept']);
  expect(structureProblems(chain)).toEqual([]);
});
