import { Database } from '../../src/platform/database/database.js';
import { withAttempt } from '../../src/traffic/deliver/attempt-log.js';
import { succeeded } from '../support/client.js';
import { runCli } from '../support/processes.js';
import { trafficTeam, useReceiver } from '../support/traffic.js';
import { CHOICE, useVerdict } from '../support/verdict.js';
import { hostEvent, issue, SECRET, sendGithub } from '../workbench/connectors/fixtures.js';
import { CATEGORY, edit, gatedTeam, gateSpec, readTheMessage, rule } from './fixtures.js';

const verdict = useVerdict();
const receiver = useReceiver();
beforeEach(() => verdict.provider.handle(readTheMessage));

const storyOf = (team, id, client = team.owner) => succeeded(client.get(`${team.base}/events/${id}/story`));
const search = (team, query) =>
  succeeded(team.owner.get(`${team.base}/events/search?${new URLSearchParams(query).toString()}`));
const found = async (team, query) => (await search(team, query)).items.map(({ message }) => message.text);

async function withRuntime(team) {
  await team.decision('category', { question: CATEGORY });
  const rules = { list: [rule({ billing: 0.4 }, { model: 'large', effort: 'high' })], fallback: 'usual' };
  await team.create('Binding', 'runtime', { use: 'runtime', agent: 'desk', decision: 'category', rules });
}

describe("a message's story", () => {
  it('tells its whole text, the answers and conditions, the runtime, each attempt and the reply', async () => {
    const team = await gatedTeam(verdict, receiver, { rules: { when: { values: [true], threshold: 0.7 } } });
    await withRuntime(team);
    team.desk.answer(410);
    const text = `About billing\n${'很长'.repeat(4000)}`;
    const { eventId } = await team.say(text);
    const [{ id: deliveryId }] = await team.list('deliveries');
    const redeliver = () =>
      succeeded(team.owner.post(`${team.base}/deliveries/${deliveryId}/redeliver`)).then(() => team.settled());
    await redeliver();
    team.desk.answer(200);
    await redeliver();
    const reply = await succeeded(team.desk.client.post(`/api/v1/deliveries/${deliveryId}/replies`, { text: 'Paid' }));
    await team.settled();
    await edit(team.owner, team.gate, { rules: { when: { values: [true], threshold: 0.2 } } });

    const story = await storyOf(team, eventId);
    expect(story).toMatchObject({
      id: eventId,
      status: 'settled',
      connector: 'chat',
      conversation: { id: 'help' },
      coveredBy: ['gate'],
      holds: [],
      omittedEvaluations: 0,
      evaluations: [
        { binding: 'gate', steps: [{ answer: { noul: 0.9 }, conditions: [{ values: [true], threshold: 0.7 }] }] },
        { binding: 'runtime', steps: [{ conditions: [{ thresholds: { billing: 0.4 } }] }] },
      ],
      deliveries: [
        {
          agent: 'desk',
          status: 'delivered',
          runtime: { model: 'large', effort: 'high' },
          canBeResent: true,
          attemptLog: [{ count: 2, error: expect.stringContaining('410') }, { count: 1 }],
          replies: [{ id: reply.id, status: 'posted', message: { sender: 'desk', text: 'Paid' } }],
        },
      ],
    });
    expect(story.message).toEqual({ sender: 'customer', text });
    expect(story.deliveries[0].attemptLog[1].error).toBeUndefined();
    expect(await storyOf(team, reply.id)).toEqual(story);
    expect(await team.list('deliveries')).toMatchObject([{ title: 'About billing', runtime: { model: 'large' } }]);
  });

  it('says why it is held', async () => {
    const team = await gatedTeam(verdict, receiver);
    await edit(team.owner, team.needsReply, { question: CHOICE });
    const { eventId } = await succeeded(team.send('Help'));
    await team.settled();
    expect(await storyOf(team, eventId)).toMatchObject({
      status: 'held',
      holds: [{ binding: 'gate', reason: 'needs_review', waitsFor: 'repair' }],
      evaluations: [],
    });
    await succeeded(team.owner.post(`${team.base}/holds/dismiss`, { all: true }));
  });

  it('follows a message from an unlisted channel through its binding and its release', async () => {
    const team = await gatedTeam(verdict, receiver);
    const { id, eventId } = await team.say('Anyone?', { channel: 'C42' });
    expect(await storyOf(team, eventId)).toMatchObject({ conversation: { id: 'C42' }, coveredBy: [] });

    await edit(team.owner, team.gate, { channels: ['help', 'C42'] });
    await succeeded(team.owner.post(`${team.base}/evaluations/${id}/release`, {}));
    expect(await storyOf(team, eventId)).toMatchObject({
      coveredBy: ['gate'],
      evaluations: [
        { reason: 'no_binding', releasedTo: ['desk'] },
        { reason: 'released', agents: ['desk'] },
      ],
    });
  });

  it("marks only the released gate's record as released", async () => {
    const team = await gatedTeam(verdict, receiver);
    await team.agent('other');
    await team.create('Binding', 'second', gateSpec('other'));
    const [{ id }] = await team.outcomesOf(team.send('chatter'));
    await succeeded(team.owner.post(`${team.base}/evaluations/${id}/release`, {}));
    expect((await team.list('evaluations')).map(({ binding, releasedTo }) => [binding, releasedTo])).toEqual([
      ['gate', undefined],
      ['second', undefined],
      ['gate', ['desk']],
    ]);
  });

  it('hides the answers and the runtime of a members-only decision, and is closed to other teams', async () => {
    const reporter = await verdict.user();
    const team = await gatedTeam(verdict, receiver, {}, { members: [[reporter, 'Reporter']] });
    await withRuntime(team);
    await edit(team.owner, team.needsReply, { visibility: { members: [team.owner.name] } });
    const { eventId } = await team.say('About billing');

    const story = await storyOf(team, eventId, reporter);
    expect(story).toMatchObject({ omittedEvaluations: 1, evaluations: [{ binding: 'runtime' }] });
    expect(story.deliveries[0].runtime).toBeUndefined();
    expect(JSON.stringify(story)).not.toContain('needs-reply');

    const elsewhere = await trafficTeam(verdict, receiver);
    expect((await elsewhere.owner.get(`${elsewhere.base}/events/${eventId}/story`)).status).toBe(404);
    expect(await found(elsewhere, { text: 'billing' })).toEqual([]);
  });

  it('holds no text where the namespace keeps none', async () => {
    const team = await gatedTeam(verdict, receiver);
    await succeeded(team.owner.put(`${team.base}/history-settings`, { keepText: false }));
    const { eventId } = await team.say('A secret');

    const story = await storyOf(team, eventId);
    expect(story).toMatchObject({ message: { missing: 'not_kept' }, deliveries: [{ canBeResent: false }] });
    expect(JSON.stringify([story, await team.list('deliveries')])).not.toContain('secret');
    expect(await found(team, { text: 'secret' })).toEqual([]);
  });
});

it('finds a message and tells its story on the command line', async () => {
  const team = await gatedTeam(verdict, receiver);
  const cli = async (...args) => (await runCli([...args, '-n', team.namespace], { as: team.owner })).stdout;
  const { id, eventId } = await team.say('Only chatter\nDelivery made up');

  const [listed, told] = await Promise.all([cli('search', 'CHATTER'), cli('story', String(eventId))]);
  expect(listed).toMatch(new RegExp(`\\n${eventId} .* settled +help +Only chatter Delivery made up\\n$`));
  expect(told.split('\n').slice(1)).toEqual([
    '  > Only chatter',
    '  > Delivery made up',
    `Evaluation ${id} by gate: skipped. No rule matched.`,
    '  needs-reply: {"type":"noul","noul":0.1} against [{"values":[true]}]',
    'No agent has been given it',
    '',
  ]);
});

it('keeps the first run of attempts and the latest five', () => {
  const causes = ['a', 'a', 'b', 'c', 'd', 'e', 'f', 'g', 'g'];
  const log = causes.reduce((runs, cause, at) => withAttempt(runs, { result: 'failed', cause }, new Date(at)), []);
  expect(log.map(({ error, count }) => error + count)).toEqual(['a2', 'c1', 'd1', 'e1', 'f1', 'g2']);
  expect(log.at(-1)).toMatchObject({ firstAt: 7, lastAt: 8 });
});

describe('searching', () => {
  it('finds text in any case and width, newest first, and takes wildcards literally', async () => {
    const team = await trafficTeam(verdict, receiver);
    for (const text of ['ÉCOLE fermée', '订单ＡＢ１２没有发货', '100% "sure"', 'Une école']) await team.say(text);

    expect(await found(team, { text: 'école' })).toEqual(['Une école', 'ÉCOLE fermée']);
    expect(await found(team, { text: '订单ab12' })).toEqual(['订单ＡＢ１２没有发货']);
    expect(await found(team, { text: '% "' })).toEqual(['100% "sure"']);
    expect(await found(team, { text: 'customer' })).toEqual([]);
    expect(await found(team, { text: 'école', connector: 'other' })).toEqual([]);
    const { nextCursor: cursor } = await search(team, { text: 'école', limit: 1 });
    expect(await search(team, { text: 'école', limit: 1, cursor })).toMatchObject({
      items: [{ message: { text: 'ÉCOLE fermée' } }],
      nextCursor: null,
    });
    expect((await team.owner.get(`${team.base}/events/search?text=%20`)).status).toBe(422);
  });

  it('reads 20,000 events a request, and goes on from its cursor', async () => {
    const team = await trafficTeam(verdict, receiver);
    const { eventId } = await team.say('The needle');
    const digits = `(${[...Array(10).keys()].map((digit) => `SELECT ${digit} AS d`).join(' UNION ALL ')})`;
    await verdict.app.get(Database).write((transaction) =>
      transaction.query(
        `INSERT INTO events (namespace_id, connector_id, connector, identity, conversation_key, thread_key, status, created_at, detail, entry)
         SELECT namespace_id, connector_id, connector, a.d + 10 * b.d + 100 * c.d + 1000 * d.d + 10000 * e.d, '', '', status, created_at, '{}', '{"text":"hay"}'
         FROM events, ${['a', 'b', 'c', 'd', 'e'].map((name) => `${digits} ${name}`).join()} WHERE id = ? AND e.d < 2`,
        [eventId],
      ),
    );

    const { items, nextCursor: cursor } = await search(team, { text: 'needle' });
    expect(items).toEqual([]);
    expect(await search(team, { text: 'needle', cursor })).toMatchObject({
      items: [{ id: eventId }],
      nextCursor: null,
    });
  });
});

describe('the list of evaluations', () => {
  it('tells the comments under one issue apart', async () => {
    const team = await gatedTeam(verdict, receiver);
    const host = await team.create('Connector', 'github', { platform: 'github', secret: SECRET });
    const watched = { connector: 'github', repository: 'acme/shop', events: 'issues', agents: ['desk'] };
    await team.create('Binding', 'issues', { use: 'repository', ...watched });
    const subject = issue(7, { title: 'The lift' });
    await team.outcomesOf(sendGithub(host, 'issues', hostEvent('opened', { issue: subject })));
    const comment = { id: 1, body: 'Still stuck', user: subject.user };
    const [{ eventId }] = await team.outcomesOf(
      sendGithub(host, 'issue_comment', hostEvent('created', { issue: subject, comment })),
    );

    expect((await team.list('evaluations')).map(({ title }) => title)).toEqual(['Still stuck', 'The lift']);
    expect((await storyOf(team, eventId)).repository).toEqual({
      name: 'acme/shop',
      events: 'issues',
      number: 7,
      title: 'The lift',
    });
  });

  it("finds a binding's outage among the unavailable", async () => {
    const team = await gatedTeam(verdict, receiver);
    for (const text of ['Help', 'An outage']) await team.say(text);
    expect(await team.list('evaluations?outcome=unavailable')).toMatchObject([{ title: 'An outage' }]);
  });

  it("gives a new decision none of a deleted namesake's", async () => {
    const team = await trafficTeam(verdict, receiver);
    const ask = async (text) => {
      const { path } = await team.decision('twin');
      await succeeded(team.owner.post(`${path}/evaluate`, { state: { currentMessage: { text } } }));
      return path;
    };
    await succeeded(team.owner.delete(await ask('Old')));
    const [old] = await team.list('evaluations?decision=twin');
    await ask('New');

    expect(await team.list('evaluations?decision=twin')).toMatchObject([{ title: 'New' }]);
    expect((await succeeded(team.owner.get(`${team.base}/evaluations/${old.id}`))).steps[0].isDeleted).toBe(true);
  });
});
