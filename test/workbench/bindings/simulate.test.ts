import fc from 'fast-check';
import { simulate } from '../../../src/workbench/bindings/simulation/simulate.js';
import { atLeast, onYes, refusal, rule } from '../rules/fixtures.js';

const yesNo = { type: 'boolean' };
const topics = { type: 'choice', keys: ['refund', 'other'] };
const scale = { type: 'score', levels: 3 };

const gate = {
  use: 'channel',
  question: yesNo,
  rules: { when: { ...onYes, threshold: 0.8 }, onMiss: 'anger' },
  steps: { anger: { question: scale, rules: { when: { min: 1, max: 2 } } } },
  event: { agent: 'support', mentions: ['support'], thread: { agents: [] } },
  answers: { root: { yes: 0.7 }, anger: { score: 1.25 } },
};
const bot = {
  use: 'shared_bot',
  question: topics,
  rules: { list: [rule(atLeast({ refund: 0.3 }), { agent: 'z' }), rule(atLeast({ other: 0.3 }), { agent: 'a' })] },
  event: { defaultAgent: null, down: [] },
  answers: { root: { probabilities: { refund: 0.5, other: 0.49 } } },
};
const repository = { ...bot, use: 'repository', status: 'ready', event: { candidates: ['a'] } };
const runtime = {
  use: 'runtime',
  question: { type: 'noul' },
  rules: { list: [rule(onYes, { model: 'large', fast: true })], fallback: 'small' },
  answers: { root: { yes: 1 } },
};
const tool = { use: 'tool', question: topics, event: { attached: true }, answers: bot.answers };
const save = { ...bot, check: 'save' };
const edit = { ...gate, check: 'edit', edit: { step: 'anger', question: yesNo } };

it.each([
  ['a chain', gate, { outcome: 'matched', path: ['root', 'anger'], explanation: 'A rule matched.' }],
  ['rounded probabilities, with agents sorted', bot, { outcome: 'matched', agents: ['a', 'z'] }],
  ['an annotated case', { ...repository, name: 'n', note: 'n', disputed: 'n', expected: {} }, { agents: ['a'] }],
  ['a runtime', runtime, { model: 'large', runtime: { model: 'large', fast: true } }],
  ['a refusal', { ...runtime, answers: { root: 'refused' } }, { model: 'small', failure: { reason: 'refused' } }],
  ['an impossible answer', { ...gate, answers: { root: { yes: 2 } } }, { failure: { reason: 'invalid_response' } }],
  ['stale rules under review', { ...bot, question: scale, status: 'needs_review' }, { outcome: 'blocked' }],
  ['a tool', tool, { result: 'answered', value: 'refund' }],
  ['a tool that cannot run', { ...tool, status: 'access_revoked' }, { result: 'error' }],
  ['a good save', save, { valid: true, problems: [] }],
  [
    'a save with no minimum',
    { ...save, rules: { list: [rule(atLeast({ refund: null }), 'skip')] } },
    { valid: false, problem: 'malformed', problems: ['rules.list[0].when.thresholds.refund must be a number'] },
  ],
  ['an edit', edit, { needsReview: true, problems: ['steps.anger.decision has changed its type from score to noul'] }],
])('simulates %s', (_name, body, expected) => {
  expect(simulate(body)).toMatchObject(expected);
});

it.each([
  [null, 'body must be an object'],
  [{ ...gate, evnt: {} }, 'evnt is not a known field'],
  [{ ...gate, event: {} }, 'event.agent is required'],
  [{ ...gate, answers: { root: { yes: 0 } } }, 'answers.anger is required, because the step is reached'],
  [{ ...gate, answers: { constructor: 'refused' } }, 'answers.constructor is not one of the steps'],
  [{ ...gate, answers: { root: { yes: '1' } } }, 'answers.root.yes must be a number'],
  [{ ...gate, question: { ...scale, levels: 1e9 } }, 'question.levels must be a whole number from 2 to 10'],
  [{ ...bot, question: { ...topics, keys: ['a', 'a'] } }, 'question.keys must be an array of 1 to 255 different names'],
  [{ ...gate, question: scale }, 'rules.when must hold min and max, because the question is a score'],
  [{ ...edit, edit: { step: 'gone', question: yesNo } }, 'edit.step must name one of the steps'],
  [{ ...tool, check: 'save' }, 'check must be left out for a tool'],
])('refuses a bad body %#: $1', (body, message) => {
  expect(refusal(() => simulate(body))).toBe(message);
});

type Path = string[];

function pathsIn(json: unknown): Path[] {
  const members = typeof json === 'object' && json !== null ? Object.entries(json) : [];
  return [[], ...members.flatMap(([key, value]) => pathsIn(value).map((path) => [key, ...path]))];
}

function replaced(json, [key, ...rest]: Path, value: unknown): unknown {
  if (key === undefined) return value;
  const member = replaced(json?.[key], rest, value);
  if (!Array.isArray(json)) return { ...json, [key]: member };
  return json.map((item, index) => (String(index) === key ? member : item));
}

it('answers any damaged body with a result or with InvalidInput', () => {
  const bodies = [gate, bot, repository, runtime, tool, save, edit];
  const parts = bodies.flatMap((body) => pathsIn(body).map((path) => path.reduce((json, key) => json[key], body)));
  const keys = ['__proto__', 'constructor', 'root', ...new Set(bodies.flatMap(pathsIn).flat())];
  const value = fc.oneof(
    fc.constantFrom(...parts, ...keys),
    fc.constantFrom(undefined, null, -1, 0, 1e308, '', [], {}),
    fc.jsonValue({ maxDepth: 2 }),
  );
  const damaged = fc.constantFrom(...bodies).chain((body) => {
    const known = fc.constantFrom(...pathsIn(body));
    const added = fc.tuple(known, fc.constantFrom(...keys)).map(([path, key]) => [...path.slice(0, -1), key]);
    return fc
      .array(fc.tuple(fc.oneof(known, added), value), { minLength: 1, maxLength: 2 })
      .map((changes) => changes.reduce<unknown>((json, [path, part]) => replaced(json, path, part), body));
  });

  const refusals = fc.sample(damaged, { seed: 20, numRuns: 5000 }).map((body) => {
    const sent: unknown = JSON.parse(JSON.stringify(body) ?? 'null');
    return refusal(() => simulate(sent));
  });
  // Both sides are reached often, so the damage gets past the first check.
  expect(refusals.filter((message) => message === undefined).length).toBeGreaterThan(300);
  expect(new Set(refusals).size).toBeGreaterThan(300);
});
