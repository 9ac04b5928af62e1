import fc from 'fast-check';
import { matches } from '../../../src/workbench/rules/condition.js';
import { decide } from '../../../src/workbench/bindings/uses/verdicts.js';
import { type StepResult, unavailable } from '../../../src/workbench/rules/result.js';
import { withoutDecision } from '../../../src/workbench/bindings/uses/verdicts.js';
import { parseChain } from '../../../src/workbench/bindings/uses/uses.js';
import { awaitedSteps } from '../../../src/workbench/bindings/uses/verdicts.js';
import { atLeast, choice, refusal, results, rule, spec, step } from './fixtures.js';

const SEEDED = { seed: 20, numRuns: 400 };
const OPTIONS = ['a', 'b', '__proto__', 'constructor'];
const AGENTS = ['first', 'second', 'third', '__proto__'];
const IDS = ['root', 'x', 'constructor', '__proto__'];

const tenths = fc.integer({ min: 0, max: 10 }).map((count) => count / 10);
const agent = fc.constantFrom(...AGENTS);
const agents = fc.array(agent, { maxLength: 3 });

/** A step's rules in two orders. One leads to the next step and others may jump ahead, so every chain is valid. */
function orderings(later: string[]) {
  const target = fc.oneof(
    agent.map((name) => ({ agent: name })),
    fc.constantFrom<unknown>('skip', ...later.map((id) => ({ step: id }))),
  );
  return fc.array(fc.tuple(tenths, target), { minLength: 1, maxLength: OPTIONS.length }).chain((rows) => {
    const list = rows.map(([minimum, then], index) =>
      rule(atLeast({ [OPTIONS[index]!]: minimum }), index === 0 && later.length > 0 ? { step: later[0] } : then),
    );
    return fc.tuple(fc.constant(list), fc.shuffledSubarray(list, { minLength: list.length }));
  });
}

const chains = fc
  .tuple(
    fc.constantFrom(['shared_bot', 'default'], ['shared_bot', 'skip'], ['repository', 'all'], ['repository', 'none']),
    fc.tuple(...IDS.map((_, index) => orderings(IDS.slice(index + 1)))),
  )
  .map(([[use, otherwise], lists]) => {
    const build = (order: 0 | 1) => {
      const steps = IDS.map((id, index) => [id, step({ list: lists[index]![order] })]).slice(1);
      return parseChain(spec(use, { list: lists[0]![order], otherwise }, Object.fromEntries(steps)));
    };
    return { chain: build(0), shuffled: build(1) };
  });

const situations = fc.record({
  status: fc.constant('ready' as const),
  mentions: fc.oneof(fc.constant([]), agents),
  thread: fc.option(fc.record({ agents }), { nil: undefined, freq: 2 }),
  defaultAgent: fc.option(agent, { nil: undefined }),
  candidates: fc.array(agent, { minLength: 1, maxLength: 4 }),
});

const answer = fc.array(fc.integer({ min: 1, max: 5 }), { minLength: 4, maxLength: 4 }).map((weights) => {
  const total = weights.reduce((sum, weight) => sum + weight);
  return choice(Object.fromEntries(OPTIONS.map((option, index) => [option, weights[index]! / total])));
});
const noAnswer = fc.constantFrom<StepResult>(unavailable('provider'), { type: 'refusal' });
const result = fc.oneof({ arbitrary: answer, weight: 9 }, { arbitrary: noAnswer, weight: 1 });
const everyResult = fc.tuple(...IDS.map(() => result)).map((all) => new Map(all.map((each, at) => [IDS[at]!, each])));

const events = fc.record({ rules: chains, situation: situations, given: everyResult });

it('never lets rule order change who is chosen', () => {
  fc.assert(
    fc.property(events, ({ rules, situation, given }) => {
      const [one, other] = [rules.chain, rules.shuffled].map((chain) => {
        const verdict = decide(chain, situation, given);
        return [verdict.outcome, verdict.reason, verdict.agents.toSorted(), verdict.path.toSorted()];
      });
      expect(one).toEqual(other);
    }),
    SEEDED,
  );
});

it('chooses nobody twice, and counts no step twice', () => {
  fc.assert(
    fc.property(events, ({ rules: { chain }, situation, given }) => {
      const verdict = decide(chain, situation, given);
      expect(verdict.agents).toEqual([...new Set(verdict.agents)]);
      expect(verdict.path).toEqual([...new Set(verdict.path)]);
    }),
    SEEDED,
  );
});

it('never skips when a reached step is unavailable, and ignores the other steps', () => {
  fc.assert(
    fc.property(events, fc.constantFrom(...IDS), noAnswer, ({ rules: { chain }, situation, given }, id, failed) => {
      const before = decide(chain, situation, given);
      const after = decide(chain, situation, new Map(given).set(id, failed));
      const fallback = { outcome: 'fallback', agents: withoutDecision(chain, situation).agents };
      expect(after).toMatchObject(before.path.includes(id) ? fallback : before);
    }),
    SEEDED,
  );
});

it('chooses the same agents when it stops waiting as when every result is in', () => {
  fc.assert(
    fc.property(
      events,
      fc.shuffledSubarray(IDS, { minLength: IDS.length }),
      ({ rules, situation, given }, arrivals) => {
        const soFar = results({});
        for (const id of arrivals) {
          if (awaitedSteps(rules.chain, soFar).length > 0) soFar.set(id, given.get(id)!);
        }
        const { outcome, agents: chosen } = decide(rules.chain, situation, given);
        expect(decide(rules.chain, situation, soFar)).toMatchObject({ outcome, agents: chosen });
      },
    ),
    SEEDED,
  );
});

it('accepts a yes/no list exactly when each rule can match and no answer matches two', () => {
  const condition = fc.record({ values: fc.subarray([true, false]), threshold: tenths });
  const answers = Array.from({ length: 21 }, (_, index) => ({ type: 'noul' as const, noul: index / 20 }));
  fc.assert(
    fc.property(fc.array(condition, { maxLength: 3 }), (conditions) => {
      const sound =
        conditions.every((when) => answers.some((each) => matches(when, each))) &&
        answers.every((each) => conditions.filter((when) => matches(when, each)).length <= 1);
      const list = conditions.map((when) => rule(when, 'skip'));
      expect(refusal(() => parseChain(spec('shared_bot', { list }))) === undefined).toBe(sound);
    }),
    { ...SEEDED, numRuns: 1000 },
  );
});
