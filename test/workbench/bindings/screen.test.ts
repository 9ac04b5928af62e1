import { isHeld, screen, withoutDecision } from '../../../src/workbench/bindings/uses/verdicts.js';
import type { Situation } from '../../../src/workbench/rules/situation.js';
import { parseChain } from '../../../src/workbench/bindings/uses/uses.js';
import type { Verdict } from '../../../src/workbench/rules/verdict.js';
import { onYes, rule, spec } from '../rules/fixtures.js';

type Row = [use: 'channel' | 'shared_bot' | 'repository', event: Partial<Situation>, expected: string | undefined];

const usual: Situation = { status: 'ready', agent: 'gated', defaultAgent: 'desk', candidates: ['triage', 'writer'] };
const summary = (verdict?: Verdict) => verdict && [verdict.outcome, verdict.reason, ...verdict.agents].join(' ');
const withDecision = (use: Row[0]) => ({ use, decision: 'first' });
const runtime = parseChain(spec('runtime', { list: [rule(onYes, { model: 'large' })], fallback: 'small' }));

it.each<Row>([
  ['channel', {}, undefined],
  ['channel', { mentions: ['other', 'gated'] }, undefined],
  ['channel', { thread: { agents: ['other'] } }, undefined],
  ['channel', { mentions: ['other'] }, 'blocked addressed_elsewhere'],
  ['channel', { mentions: ['other'], thread: { agents: ['gated'] } }, 'bypassed joined_thread gated'],
  ['channel', { status: 'access_revoked', thread: { agents: ['gated'] } }, 'blocked access_revoked'],
  ['channel', { direct: true, status: 'needs_review' }, 'bypassed direct_message gated'],
  ['channel', { direct: true, trigger: 'off' }, 'blocked trigger_off'],
  ['channel', { trigger: 'all', status: 'needs_review' }, 'bypassed trigger_all gated'],
  ['channel', { trigger: 'mention' }, 'blocked not_mentioned'],
  ['channel', { trigger: 'mention', mentions: ['gated'] }, 'bypassed mentioned gated'],
  ['channel', { trigger: 'mention', thread: { agents: ['gated'] } }, 'bypassed joined_thread gated'],
  ['shared_bot', { thread: { agents: ['desk'] } }, undefined],
  ['shared_bot', { status: 'daemon_offline', mentions: ['desk'] }, 'blocked daemon_offline'],
  ['shared_bot', { direct: true }, 'bypassed direct_message desk'],
  ['shared_bot', { direct: true, status: 'paused' }, 'blocked paused'],
  ['repository', { candidates: [], status: 'needs_review' }, 'blocked no_candidates'],
  ['repository', { status: 'paused', down: ['triage'] }, 'bypassed paused writer'],
  ['repository', { status: 'pending_sync' }, 'blocked pending_sync'],
])('screens %s %j', (use, event, expected) => {
  expect(summary(screen(withDecision(use), { ...usual, ...event }))).toBe(expected);
});

it.each<Row>([
  ['channel', { status: 'needs_review' }, 'bypassed no_decision gated'],
  ['channel', { mentions: ['other'] }, 'blocked addressed_elsewhere'],
  ['shared_bot', {}, 'bypassed no_decision desk'],
  ['shared_bot', { mentions: ['b', 'a'], thread: { agents: ['a'] } }, 'bypassed no_decision a b'],
  ['shared_bot', { status: 'paused' }, 'blocked paused'],
  ['repository', { status: 'access_revoked' }, 'bypassed no_decision triage writer'],
])('observes %s %j', (use, event, expected) => {
  expect(summary(withoutDecision(withDecision(use), { ...usual, ...event }))).toBe(expected);
});

it('always gives a session a runtime', () => {
  const session = { model: 'pinned', fast: true };
  expect(screen(runtime, { status: 'ready' })).toBeUndefined();
  expect(screen(runtime, { status: 'needs_review', session })).toMatchObject({ outcome: 'bypassed', runtime: session });
  expect(screen(runtime, { status: 'unsupported' })).toMatchObject({
    outcome: 'fallback',
    runtime: { model: 'small' },
  });
  expect(withoutDecision(runtime, { status: 'ready' }).runtime).toEqual({ model: 'small' });
});

it.each<[Row[0], Row[1], boolean]>([
  ['repository', { status: 'needs_review' }, true],
  ['repository', { candidates: [] }, false],
  ['shared_bot', { status: 'daemon_offline' }, true],
  ['shared_bot', { status: 'paused' }, false],
  ['shared_bot', { status: 'needs_review', direct: true }, false],
  ['channel', { status: 'access_revoked' }, true],
  ['channel', { trigger: 'all', down: ['gated'] }, true],
  ['channel', { trigger: 'mention', down: ['gated'] }, false],
])('holds %s %j: %s', (use, event, held) => {
  expect(isHeld(screen(withDecision(use), { ...usual, ...event })!)).toBe(held);
});
