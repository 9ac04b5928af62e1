import { decide } from '../../../src/workbench/bindings/uses/verdicts.js';
import { type StepResult, unavailable } from '../../../src/workbench/rules/result.js';
import type { Situation } from '../../../src/workbench/rules/situation.js';
import { parseChain } from '../../../src/workbench/bindings/uses/uses.js';
import { explain } from '../../../src/workbench/rules/verdict.js';
import { awaitedSteps } from '../../../src/workbench/bindings/uses/verdicts.js';
import { atLeast, choice, onNo, onYes, results, rule, score, spec, step, yes } from './fixtures.js';

const ready: Situation = { status: 'ready', agent: 'gated', defaultAgent: 'desk' };
const topic = (outage: number, sales: number, noise: number, other: number) => choice({ outage, sales, noise, other });
const routing = (use: string, otherwise?: string) =>
  parseChain(
    spec(
      use,
      {
        list: [
          rule(atLeast({ outage: 0.4 }), { step: 'impact' }),
          rule(atLeast({ sales: 0.4 }), { agent: 'seller' }),
          rule(atLeast({ noise: 0.4 }), 'skip'),
        ],
        otherwise,
      },
      { impact: step({ list: [rule({ min: 1, max: 2 }, { agent: 'pager' })] }) },
    ),
  );
const bot = routing('shared_bot', 'default');
const both = { root: topic(0.5, 0.5, 0, 0), impact: score(2) };
const nothing = { root: topic(0, 0, 0, 1) };

it.each([
  [{ ...onYes, threshold: 0.9 }, 0.9, 'matched'],
  [{ ...onYes, threshold: 0.9 }, 0.89, 'skipped'],
  [{ ...onNo, threshold: 0.9 }, 0.89, 'matched'],
  [{ ...onNo, threshold: 0.9 }, 0.9, 'skipped'],
  [{ ...onYes, threshold: 0 }, 0, 'matched'],
])('a gate on %j and a probability of %d: %s', (when, probability, outcome) => {
  expect(decide(parseChain(spec('channel', { when })), ready, results({ root: yes(probability) })).outcome).toBe(
    outcome,
  );
});

it('records the path and the rules, and puts the owner first', () => {
  expect(decide(bot, ready, results(both))).toEqual({
    outcome: 'matched',
    reason: 'rule_matched',
    agents: ['pager', 'seller'],
    down: [],
    path: ['root', 'impact'],
    matched: [
      { step: 'root', rule: 0, options: ['outage'] },
      { step: 'impact', rule: 0, options: [] },
      { step: 'root', rule: 1, options: ['sales'] },
    ],
  });
});

it.each([
  ['otherwise', 'matched', ['desk'], bot, {}, nothing],
  ['no_default_agent', 'skipped', [], bot, { defaultAgent: undefined }, nothing],
  ['already_addressed', 'matched', ['seller'], bot, { defaultAgent: undefined, mentions: ['seller'] }, nothing],
  ['already_addressed', 'matched', ['b', 'a'], bot, { mentions: ['a', 'b'], thread: { agents: ['b'] } }, both],
  ['no_match', 'skipped', [], routing('shared_bot'), {}, nothing],
  ['do_not_trigger', 'skipped', [], bot, {}, { root: topic(0, 0, 1, 0) }],
  ['rule_matched', 'matched', [], bot, { down: ['seller', 'pager'] }, both],
  ['not_a_candidate', 'skipped', [], routing('repository', 'all'), { candidates: ['a'] }, both],
  ['no_match', 'skipped', [], routing('repository'), { candidates: ['a'] }, nothing],
  [
    'rule_matched',
    'matched',
    ['seller', 'a'],
    routing('repository', 'all'),
    { candidates: ['a', 'seller'] },
    { ...both, impact: score(0) },
  ],
])('gives the reason %s for %s %j', (reason, outcome, agents, chain, event, given) => {
  expect(decide(chain, { ...ready, ...event }, results(given))).toMatchObject({ reason, outcome, agents });
});

it('reports who is down', () => {
  expect(decide(bot, { ...ready, down: ['pager', 'desk'] }, results(both))).toMatchObject({
    agents: ['seller'],
    down: ['pager'],
  });
});

it.each<[string, Record<string, StepResult>, string]>([
  ['a refusal', { impact: { type: 'refusal' } }, 'refused'],
  ['a full provider', { impact: unavailable('capacity') }, 'capacity'],
  ['no result', {}, 'timeout'],
  ['an answer to another question', { impact: yes(0) }, 'invalid_response'],
])('falls back on %s', (_name, impact, reason) => {
  const verdict = decide(bot, ready, results({ root: both.root, ...impact }));
  expect(verdict).toMatchObject({ outcome: 'fallback', agents: ['desk'], path: ['root', 'impact'], matched: [] });
  expect(explain(verdict)).toBe(`There was no usable answer at step impact (${reason}).`);
});

it.each<[Record<string, StepResult>, string[]]>([
  [{}, ['root']],
  [{ impact: unavailable('provider') }, ['root']],
  [{ root: both.root }, ['impact']],
  [nothing, []],
  [{ root: unavailable('credentials') }, []],
  [both, []],
])('waits only for reached steps %#', (given, awaited) => {
  expect(awaitedSteps(bot, results(given))).toEqual(awaited);
});

describe('runtime', () => {
  const careful = { model: 'large', runtime: 'cli', effort: 'high', approval: 'ask', fast: false };
  const chain = parseChain(
    spec('runtime', {
      list: [rule(atLeast({ outage: 0.9, noise: 0.1 }), { model: 'tiny' }), rule(atLeast({ sales: 0.1 }), careful)],
      fallback: { model: 'small', effort: '' },
    }),
  );

  it.each([
    ['counts only passing options', topic(0.6, 0.25, 0.15, 0), [], 'rule_matched', careful],
    ['breaks a tie by order', topic(0, 0.5, 0.5, 0), [], 'rule_matched', { model: 'tiny' }],
    ['never tries the runner-up', topic(0, 0.6, 0.4, 0), ['large'], 'model_down', { model: 'small', effort: '' }],
    ['falls back on no match', nothing.root, [], 'no_match', { model: 'small', effort: '' }],
  ])('%s', (_name, root, down, reason, runtime) => {
    const verdict = decide(chain, { status: 'ready', down }, results({ root }));
    expect([verdict.reason, verdict.runtime]).toEqual([reason, runtime]);
  });
});

it.each(['__proto__', 'constructor', 'toString', 'skip', '0'])('treats %s as any other name', (name) => {
  const given = spec(
    'shared_bot',
    { list: [rule(atLeast({ [name]: 0.5 }), { step: name })] },
    { [name]: step({ list: [rule(atLeast({ plain: 0.5 }), { agent: name })] }) },
  );
  const chain = parseChain(JSON.parse(JSON.stringify(given)));
  const answer = choice({ [name]: 0.5, plain: 0.5 });
  expect(decide(chain, ready, results({ root: answer, [name]: answer }))).toMatchObject({
    agents: [name],
    matched: [
      { step: 'root', options: [name] },
      { step: name, options: ['plain'] },
    ],
  });
});
