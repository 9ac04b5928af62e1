import fc from 'fast-check';
import { Tallier } from '../../src/alerts/totals/tallier.js';
import { addTo, emptyTally, percentileMs, tallyOf } from '../../src/alerts/totals/tally.js';
import { Database } from '../../src/platform/database/database.js';
import { EvaluationEntity } from '../../src/workbench/evaluations/history/evaluation.entity.js';
import { Retention } from '../../src/workbench/evaluations/history/retention.js';
import { answerByText, times } from '../lab/fixtures.js';
import { gateOn } from '../lab/gate.js';
import { succeeded } from '../support/client.js';
import { runCli } from '../support/processes.js';
import { eventually, trafficTeam, useReceiver } from '../support/traffic.js';
import { CHOICE, useVerdict } from '../support/verdict.js';
import { edit, gatedTeam, readTheMessage } from '../traffic/fixtures.js';

const verdict = useVerdict();
const receiver = useReceiver();
beforeEach(() => verdict.provider.handle(readTheMessage));

const HOUR = 3_600_000;
const DAY = 24 * HOUR;
const ALL_WELL = {
  held: [],
  deadLetters: [],
  failingAgents: [],
  daemons: [],
  bindings: [],
  lowBalance: null,
  drift: [],
};

const attentionOf = (team, client = team.owner) => succeeded(client.get(`${team.base}/overview/attention`));
const totalsOf = (team, query = '') => succeeded(team.owner.get(`${team.base}/overview/totals?${query}`));
const tally = (at = Date.now() + HOUR) => verdict.app.get(Tallier).run(new Date(at));
const write = (work) => verdict.app.get(Database).write(work);
const dismissAll = (team) => succeeded(team.owner.post(`${team.base}/holds/dismiss`, { all: true }));

describe('what needs attention', () => {
  it('is nothing while all is well, a pause and an unused daemon included', async () => {
    const team = await gatedTeam(verdict, receiver);
    await team.say('Help');
    await team.create('Daemon', 'spare', {});
    await edit(team.owner, team.gate, { paused: true });
    expect(await attentionOf(team)).toEqual(ALL_WELL);
  });

  it('lists dead letters, stopped bindings and daemons, and held messages, until each is dealt with', async () => {
    const team = await gatedTeam(verdict, receiver);
    const cli = (...args) => runCli(['overview', '-n', team.namespace, ...args], { as: team.owner });
    team.desk.answer(410);
    for (const text of ['One', 'Two']) await team.say(text);
    await team.create('Daemon', 'laptop', {});
    const coder = await team.create('Agent', 'coder', { daemon: 'laptop' });
    await edit(team.owner, team.needsReply, { question: CHOICE });
    await team.say('Three');

    expect(await attentionOf(team)).toEqual({
      ...ALL_WELL,
      held: [{ binding: 'gate', count: 1, forPerson: 0 }],
      deadLetters: [{ agent: 'desk', count: 2, lastError: expect.stringContaining('410') }],
      daemons: [{ daemon: 'laptop', reason: 'daemon_offline', message: expect.stringContaining('verdict daemon') }],
      bindings: [{ binding: 'gate', reason: 'needs_review', message: expect.stringContaining('has changed its type') }],
    });
    expect(await cli('--check')).toMatchObject({
      code: 1,
      stdout: expect.stringMatching(/Binding gate holds 1 message.*\nIn all +2 +2 +0 +0 /s),
      stderr: '4 things need attention\n',
    });

    await dismissAll(team);
    await succeeded(team.owner.post(`${team.base}/deliveries/dismiss`, { all: true }));
    for (const { path } of [coder, team.gate]) await succeeded(team.owner.delete(path));
    const { code, stdout } = await cli('--check', '--json');
    expect([code, JSON.parse(stdout).attention]).toEqual([0, ALL_WELL]);
  });

  it('names an agent that keeps failing, with all that waits for it', async () => {
    const team = await gatedTeam(verdict, receiver);
    team.desk.answer(503);
    for (const id of ['a', 'b']) await succeeded(team.send('Help', { id, threadId: 'thread' }));
    await eventually(async () =>
      expect((await attentionOf(team)).failingAgents).toEqual([
        { agent: 'desk', count: 2, lastError: expect.stringContaining('503') },
      ]),
    );
    team.desk.answer(410);
  });

  it('warns of a balance that is empty, or less than three days have cost', async () => {
    const team = await gatedTeam(verdict, receiver);
    const topUp = (amount) =>
      succeeded(verdict.admin.post('/api/admin/balances/top-ups', { team: team.namespace, amount }));
    const priced = await verdict.publishModel({ spec: { price: { input: 100 } } });
    await edit(team.owner, team.needsReply, { model: priced.id });
    expect(await attentionOf(team)).toMatchObject({
      bindings: [{ binding: 'gate', reason: 'insufficient_credits' }],
      lowBalance: { available: 0, recentlySpent: 0 },
    });

    await topUp(10);
    verdict.provider.handle((call) => ({ ...readTheMessage(call), usage: { input_tokens: 100, output_tokens: 0 } }));
    await team.say('Help');
    await eventually(async () => expect(await team.list('usage')).toHaveLength(1));
    expect(await attentionOf(team)).toEqual(ALL_WELL);
    expect((await totalsOf(team)).whole.cost).toBe(0.01);

    await edit(team.owner, team.needsReply, { model: team.model.id });
    await topUp(-9.985);
    expect(await attentionOf(team)).toEqual({ ...ALL_WELL, lowBalance: { available: 0.005, recentlySpent: 0.01 } });
  });

  it('lists drift, but only for those who may see the decision', async () => {
    verdict.provider.handle(answerByText);
    const reporter = await verdict.user();
    const team = await gateOn(verdict, receiver)({ members: [[reporter, 'Reporter']] });
    await team.sayAll([...times(55, () => '0.1'), ...times(45, () => '0.3')]);
    expect((await attentionOf(team, reporter)).drift).toMatchObject([
      { binding: 'gate', flags: [{ kind: 'answers_shifted' }] },
    ]);

    await team.editDecision({ visibility: { members: [team.owner.name] } });
    expect((await attentionOf(team, reporter)).drift).toEqual([]);
    expect((await (await verdict.user()).get(`${team.base}/overview/attention`)).status).toBe(404);
  }, 90_000);
});

describe('totals', () => {
  it('count each outcome of one namespace, leave try-runs out, and are the same once tallied', async () => {
    const [team, other] = [await gatedTeam(verdict, receiver), await gatedTeam(verdict, receiver)];
    for (const text of ['Help', 'chatter', 'An outage']) await team.say(text);
    await other.say('Help');
    await succeeded(team.owner.post(`${team.gate.path}/try`, { sample: { text: 'Help' } }));

    const { whole, spans } = await totalsOf(team);
    expect([whole.evaluations, whole.outcomes, spans.length]).toEqual([
      3,
      { matched: 1, skipped: 1, unavailable: 1 },
      7,
    ]);
    await Promise.all([tally(), tally()]);
    expect((await totalsOf(team)).whole).toEqual(whole);

    await team.say('More');
    expect((await totalsOf(team)).whole.outcomes.matched).toBe(2);
    await tally();
    await write((transaction) => transaction.query('DELETE FROM evaluations'));
    expect((await totalsOf(team)).whole.outcomes.matched).toBe(2);
    await verdict.app.get(Retention).run(new Date(Date.now() + 365 * DAY));
    expect((await totalsOf(team)).whole.evaluations).toBe(0);
  });

  it('begin each day at the given offset, and take percentiles over all of a period', async () => {
    const team = await trafficTeam(verdict, receiver);
    const { id } = await team.say('From nowhere');
    const { namespaceId } = await verdict.app.get(Database).read.findOneBy(EvaluationEntity, { id });
    const midnight = (Math.floor(Date.now() / DAY) - 10) * DAY;
    const row = (at, latencyMs, costNanos) => ({
      ...{ namespaceId, source: 'api', outcome: 'answered', detail: {} },
      ...{ createdAt: new Date(at), latencyMs, costNanos },
    });
    await write(async (transaction) => {
      await transaction.insert(
        EvaluationEntity,
        times(540, () => row(midnight + HOUR, 128, 1000)),
      );
      await transaction.insert(
        EvaluationEntity,
        times(60, () => row(midnight + 16 * HOUR, 2048, null)),
      );
    });

    const busy = async (utcOffset) => {
      const { spans, whole } = await totalsOf(team, `period=month&utcOffset=${utcOffset}`);
      expect(whole).toMatchObject({ evaluations: 601, medianMs: 128, p95Ms: 2048, cost: 0.00054, unpriced: 60 });
      return spans
        .filter(({ evaluations }) => evaluations > 1)
        .map(({ start, evaluations }) => [Date.parse(start), evaluations]);
    };
    for (const step of [() => {}, tally]) {
      await step();
      expect(await busy(0)).toEqual([[midnight, 600]]);
      expect(await busy(8)).toEqual([
        [midnight - 8 * HOUR, 540],
        [midnight + 16 * HOUR, 60],
      ]);
    }
    expect((await totalsOf(team, 'period=day')).whole.evaluations).toBe(1);
  });

  it('give a percentile that is never too low, and at most 9% too high', () => {
    const property = fc.property(fc.array(fc.integer({ min: 1, max: 60_000 }), { minLength: 1 }), (latencies) => {
      const sum = emptyTally();
      for (const latencyMs of latencies) addTo(sum, tallyOf({ source: 'api', outcome: 'answered', latencyMs }));
      for (const share of [0.5, 0.95]) {
        const exact = latencies.toSorted((a, b) => a - b)[Math.ceil(share * latencies.length) - 1];
        expect(percentileMs(sum, share)).toBeGreaterThanOrEqual(exact);
        expect(percentileMs(sum, share)).toBeLessThanOrEqual(exact * 1.091);
      }
    });
    fc.assert(property, { seed: 14 });
  });
});
