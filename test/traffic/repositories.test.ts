import { Retention } from '../../src/workbench/evaluations/history/retention.js';
import { comment, hostEvent, issue, SECRET, sendGithub } from '../workbench/connectors/fixtures.js';
import { succeeded } from '../support/client.js';
import { eventually, trafficTeam, useReceiver } from '../support/traffic.js';
import { useVerdict, YES_NO } from '../support/verdict.js';
import { CATEGORY, edit, holdAnswer, readTheMessage, rule, statusOf } from './fixtures.js';

const verdict = useVerdict();
const receiver = useReceiver();
beforeEach(() => verdict.provider.handle(readTheMessage));

const LIST = [
  rule({ billing: 0.3 }, { agent: 'money' }),
  rule({ technical: 0.3 }, { agent: 'repair' }),
  rule({ spam: 0.3 }, 'skip'),
];
const USUAL = { decision: 'category', rules: { list: LIST }, paused: false, mode: 'enforce' };

async function watchedTeam() {
  const team = await trafficTeam(verdict, receiver);
  const host = await team.create('Connector', 'host', {
    platform: 'github',
    secret: SECRET,
    baseUrl: receiver.endpoint().url,
  });
  const [money, repair] = [await team.agent('money'), await team.agent('repair')];
  const category = await team.decision('category', { question: CATEGORY });
  const place = {
    use: 'repository',
    connector: 'host',
    repository: 'Acme/Shop',
    events: 'issues',
    agents: ['money', 'repair'],
  };
  const triage = await team.create('Binding', 'triage', { ...place, ...USUAL });

  let numbers = 0;
  const open = (title, origin?) =>
    sendGithub(host, 'issues', hostEvent('opened', { issue: issue(++numbers, { title, body: null }) }, origin));
  /** Who really got the event, and the reason on record. */
  const route = async (receipt) => {
    const [{ id, reason }] = await team.outcomesOf(receipt);
    return [
      [money, repair]
        .filter(({ received }) => received.some(({ evaluation }) => evaluation.id === id))
        .map(({ name }) => name),
      reason,
    ];
  };
  const ask = (question) => edit(team.owner, category, { question });
  const released = () =>
    eventually(async () => expect(await team.list('events?status=held')).toEqual([])).then(() => team.settled());
  return { ...team, host, money, repair, triage, open, route, ask, released };
}

describe('a repository binding routes', () => {
  let team;
  beforeAll(async () => {
    team = await watchedTeam();
  });
  const TO_ALL = { rules: { list: LIST, otherwise: 'all' } };
  const BOTH = ['money', 'repair'];

  it.each([
    ['billing', {}, ['money'], 'rule_matched'],
    ['billing and technical', {}, BOTH, 'rule_matched'],
    ['@repair billing', {}, ['money'], 'rule_matched'],
    ['spam', TO_ALL, [], 'do_not_trigger'],
    ['Hello', {}, [], 'no_match'],
    ['Hello', TO_ALL, BOTH, 'otherwise'],
    ['outage', {}, BOTH, 'unavailable'],
    ['spam', { paused: true }, BOTH, 'paused'],
    ['spam', { mode: 'observe' }, BOTH, 'do_not_trigger'],
    ['spam', { decision: null, rules: null }, BOTH, 'no_decision'],
  ])('%s under %j to %j', async (title, changes, agents, reason) => {
    await edit(team.owner, team.triage, { ...USUAL, ...changes });
    expect(await team.route(team.open(title))).toEqual([agents, reason]);
  });
});

it('judges each event of an issue alone', async () => {
  const team = await watchedTeam();
  await team.route(team.open('billing'));
  const commented = sendGithub(
    team.host,
    'issue_comment',
    hostEvent('created', { issue: issue(1), comment: comment(1, 'technical') }),
  );
  expect(await team.route(commented)).toEqual([['repair'], 'rule_matched']);
  expect(team.repair.received[0]).toMatchObject({
    history: [{ text: 'billing' }],
    repository: { name: 'acme/shop', subject: { number: 1 } },
  });
});

it('follows a repository through a rename, and takes no other', async () => {
  const team = await watchedTeam();
  await team.route(team.open('billing'));
  await edit(team.owner, team.triage, { history: 5 });
  expect(await team.route(team.open('billing', { name: 'acme/store' }))).toEqual([['money'], 'rule_matched']);
  expect(await team.route(team.open('billing', { name: 'acme/other', id: 8 }))).toEqual([[], 'no_binding']);
});

it("takes all of an owner's repositories with a *, but for those that a binding names", async () => {
  const team = await watchedTeam();
  const place = { use: 'repository', connector: 'host', events: 'issues', agents: ['repair'] };
  await team.create('Binding', 'rest', { ...place, repository: 'ACME/*' });
  expect([
    await team.route(team.open('billing', { name: 'acme/other', id: 8 })),
    await team.route(team.open('billing')),
    await team.route(team.open('billing', { name: 'else/shop', id: 9 })),
  ]).toEqual([
    [['repair'], 'no_decision'],
    [['money'], 'rule_matched'],
    [[], 'no_binding'],
  ]);

  const { status } = await team.create('Binding', 'partial', { ...place, repository: 'acme/shop-*' });
  expect(status.warnings).toEqual([expect.stringContaining('No repository matches acme/shop-*')]);
});

describe('while it cannot run', () => {
  it('holds events, which retention spares, and releases them in order, ahead of newer ones', async () => {
    const team = await watchedTeam();
    await team.ask(YES_NO);
    const titles = Array.from({ length: 8 }, (_, index) => `billing ${index}`);
    for (const title of titles) await team.open(title);
    await team.settled();
    await verdict.app.get(Retention).run(new Date('2999-01-01'));
    expect(await statusOf(team, team.triage)).toMatchObject({ state: 'needs_review', heldEvents: 8 });
    expect((await team.list('events'))[0]).toMatchObject({
      status: 'held',
      hold: { binding: 'triage', reason: 'needs_review' },
    });
    expect([verdict.provider.calls, team.money.calls]).toEqual([[], []]);

    const { asked, release } = holdAnswer(verdict, titles[0]);
    await team.ask(CATEGORY);
    await asked;
    await team.open('billing, after the repair');
    await team.settled();
    release();
    await team.released();
    // Each issue is a thread of its own, so it is the order of judging that is promised.
    const judged = (await team.list('evaluations')).toReversed().map(({ title }) => title);
    expect(judged).toEqual([...titles, 'billing, after the repair']);
    expect(team.money.texts.toSorted()).toEqual(judged.toSorted());
  });

  it('gives what it held to its former watchers once it is removed', async () => {
    const team = await watchedTeam();
    await succeeded(team.owner.delete(team.model.path));
    await team.outcomesOf(team.open('spam'));
    expect(await statusOf(team, team.triage)).toMatchObject({ state: 'access_revoked', heldEvents: 1 });

    await succeeded(team.owner.delete(team.triage.path));
    await team.released();
    expect([team.money.texts, team.repair.texts]).toEqual([['spam'], ['spam']]);
    expect(await team.list('evaluations')).toMatchObject([{ binding: 'triage', reason: 'binding_removed' }]);
  });
});
