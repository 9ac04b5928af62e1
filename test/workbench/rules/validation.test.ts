import type { QuestionShape } from '../../../src/gateway/decisions/question.js';
import { agentsOf } from '../../../src/workbench/rules/chain.js';
import { agentProblems, fitProblems, reviewProblems } from '../../../src/workbench/rules/fit.js';
import { assertNone } from '../../../src/workbench/rules/problem.js';
import { parseChain } from '../../../src/workbench/bindings/uses/uses.js';
import { atLeast, onNo, onYes, refusal, rule, spec, step } from './fixtures.js';

const gate = (when: unknown) => spec('channel', { when });
const skipping = (conditions: unknown[]) => ({ list: conditions.map((when) => rule(when, 'skip')) });
const list = (...conditions: unknown[]) => spec('shared_bot', skipping(conditions));
const options = (count: number) => Array.from({ length: count }, (_, index) => atLeast({ [`o${index}`]: 0.5 }));
const models = (count: number) => options(count).map((when) => rule(when, { model: 'm' }));
const goTo = (id: string) => ({ when: onYes, onMatch: id });

describe('parseChain', () => {
  it.each([
    ['a minimum of 0', gate(atLeast({ refund: 0 }))],
    ['a gap between no and yes', list({ ...onYes, threshold: 0.8 }, { ...onNo, threshold: 0.2 })],
    ['yes and no that touch', list({ ...onYes, threshold: 0.9 }, { ...onNo, threshold: 0.9 })],
    ['yes only when certain', list({ ...onYes, threshold: 1 })],
    ['32 rules', list(...options(32))],
    [
      '32 runtime rules in each step',
      spec(
        'runtime',
        { list: [...models(31), rule(atLeast({ last: 1 }), { step: 'a' })], fallback: 'm' },
        { a: step({ list: models(32) }) },
      ),
    ],
    ['empty overrides', spec('runtime', { list: models(1), fallback: { model: 'm', effort: '', fast: false } })],
    ['two ways into one step', spec('channel', { ...goTo('a'), onMiss: 'a' }, { a: step({ when: onNo }) })],
  ])('keeps %s as written', (_name, given) => {
    expect(parseChain({ ...given, connector: 'slack' })).toEqual(given);
  });

  it.each([
    [spec('email', {}), 'use must be one of: channel, shared_bot, repository, runtime'],
    [{ use: 'channel' }, 'decision is required, and must be a name of 1 to 255 characters'],
    [spec('channel', { when: onYes, otherwise: 'skip' }), 'rules.otherwise is not a known field'],
    [gate({ ...onYes, min: 0 }), 'rules.when.min is not a known field'],
    [gate({ values: ['yes'] }), 'rules.when.values[0] must be true or false'],
    [gate({ threshold: 0.7 }), 'rules.when.values is required, and must be an array'],
    [gate({ ...onYes, threshold: 70 }), 'rules.when.threshold must be from 0 to 1'],
    [gate({ ...onYes, threshold: null }), 'rules.when.threshold must be a number'],
    [gate({ min: 1 }), 'rules.when.max is required, and must be a number'],
    [gate({ min: -1, max: -2 }), 'rules.when.min must be at least 0; rules.when.max must be more than min'],
    [list(atLeast({ a: 0.5 }), atLeast({ billing: null })), 'rules.list[1].when.thresholds.billing must be a number'],
    [list(atLeast({ a: NaN })), 'rules.list[0].when.thresholds.a must be a number'],
    [list({ ...onNo, threshold: 0 }), 'rules.list[0].when must match at least one answer'],
    [list({ values: [] }), 'rules.list[0].when must match at least one answer'],
    [list(onNo, { ...onYes, threshold: 0.4 }), 'rules.list[1].when overlaps rules.list[0].when'],
    [list(onYes, { ...onYes, threshold: 1 }), 'rules.list[1].when repeats an answer of rules.list[0].when'],
    [list({ min: 0, max: 3 }, { min: 1, max: 2 }), 'rules.list[1].when overlaps rules.list[0].when'],
    [
      list(atLeast({ a: 0.1, b: 0.1 }), atLeast({ b: 0.9 })),
      'rules.list[1].when.thresholds.b repeats an answer of rules.list[0].when',
    ],
    [
      spec('shared_bot', { list: [rule(onYes, { model: 'm' })] }),
      'rules.list[0].then must be "skip", or an object with an agent or a step',
    ],
    [
      spec('runtime', { list: [rule(onYes, 'skip')], fallback: 'm' }),
      'rules.list[0].then must be an object with a model or a step',
    ],
    [spec('repository', { list: [], otherwise: 'default' }), 'rules.otherwise must be one of: all, none'],
    [spec('runtime', { list: models(1) }), "rules.fallback must be a model's name, or an object with a model"],
    [spec('runtime', { list: [], fallback: 'm' }), 'rules.list must hold 1 to 32 rules, not 0'],
    [spec('runtime', { list: models(33), fallback: 'm' }), 'rules.list must hold 1 to 32 rules, not 33'],
    [
      spec('shared_bot', { list: [rule(onYes, { step: 'a' })] }, { a: step(skipping(options(32))) }),
      'steps.a.rules.list brings the chain to 33 rules, and the most is 32',
    ],
    [
      spec('shared_bot', { list: [] }, { a: step({ list: [], otherwise: 'skip' }) }),
      'steps.a.rules.otherwise belongs to the first step only',
    ],
    [spec('channel', goTo('root')), 'rules.onMatch must not lead back to an earlier step'],
    [spec('channel', goTo('a'), { a: step(goTo('a')) }), 'steps.a.rules.onMatch must not lead back to an earlier step'],
    [spec('channel', goTo('constructor'), {}), 'rules.onMatch must name one of the steps'],
    [spec('channel', { when: onYes }, { a: step({ when: onYes }) }), 'steps.a is not reached by any rule'],
    [
      spec('channel', { when: onYes }, { root: step({ when: onYes }) }),
      'steps.root is the id of the first step, so this one needs another',
    ],
    [
      spec('channel', goTo('o0'), Object.fromEntries(options(8).map((when, index) => [`o${index}`, step({ when })]))),
      'steps must hold at most 7 steps after the first, not 8',
    ],
  ])('refuses bad rules %#: $1', (given, message) => {
    expect(refusal(() => parseChain(given))).toBe(message);
  });
});

describe('a chain and its decisions', () => {
  const chain = parseChain(
    spec(
      'repository',
      { list: [rule(atLeast({ docs: 0.5 }), { agent: 'writer' }), rule(atLeast({ valueOf: 0.5 }), { step: 'size' })] },
      {
        size: step({
          list: [rule({ min: 0, max: 1 }, { agent: 'writer' }), rule({ min: 1, max: 2 }, { agent: 'lead' })],
        }),
      },
    ),
  );
  const topics = (...names: string[]): QuestionShape => ({ type: 'choice', options: names });
  const levels = (count: number): QuestionShape => ({ type: 'score', levels: count });
  const shapes = (root: QuestionShape, size?: QuestionShape) =>
    new Map(Object.entries({ root, ...(size && { size }) }));
  const root = topics('docs', 'valueOf', 'other');

  it.each([
    [shapes(root, levels(5)), undefined],
    [shapes(topics('docs'), levels(3)), 'rules.list[1].when.thresholds.valueOf is not an option of the question'],
    [shapes(root, levels(2)), 'steps.size.rules.list[1].when.max must be at most 1, the top level'],
    [shapes(root), 'steps.size.decision must name an existing decision'],
    [
      shapes({ type: 'noul' }, levels(3)),
      'rules.list[0].when must hold values, because the question is yes/no; ' +
        'rules.list[1].when must hold values, because the question is yes/no',
    ],
  ])('checks the fit %#: $1', (given, message) => {
    expect(refusal(() => assertNone(fitProblems(chain, given)))).toBe(message);
  });

  it.each([
    [shapes(topics('new', 'valueOf', 'docs'), levels(3)), undefined],
    [
      shapes(topics('Docs', 'valueOf'), levels(3)),
      'rules.list[0].when.thresholds.docs is not an option of the question',
    ],
    [shapes(root, levels(4)), 'steps.size.decision has changed from 3 levels to 4'],
    [shapes(levels(3), levels(3)), 'decision has changed its type from choice to score'],
  ])('says why it needs review %#: $1', (now, message) => {
    expect(refusal(() => assertNone(reviewProblems(chain, shapes(root, levels(3)), now)))).toBe(message);
  });

  it('lists its agents, and finds those that are gone', () => {
    expect(agentsOf(chain)).toEqual(['writer', 'lead']);
    expect(refusal(() => assertNone(agentProblems(chain, ['writer'])))).toBe(
      "steps.size.rules.list[1].then.agent must be one of the binding's agents",
    );
  });
});
