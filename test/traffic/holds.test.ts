import { Database } from '../../src/platform/database/database.js';
import { Retention } from '../../src/workbench/evaluations/history/retention.js';
import { succeeded } from '../support/client.js';
import { onMysql } from '../support/database.js';
import { eventually, trafficTeam, useReceiver } from '../support/traffic.js';
import { CHOICE, useVerdict, YES_NO } from '../support/verdict.js';
import { CATEGORY, edit, gatedTeam, gateSpec, readTheMessage, rule, statusOf } from './fixtures.js';

const verdict = useVerdict();
const receiver = useReceiver();
beforeEach(() => verdict.provider.handle(readTheMessage));

const DAY = 24 * 3_600_000;
const prune = (days = 365) => verdict.app.get(Retention).run(new Date(Date.now() + days * DAY));
const sql = (statement) => verdict.app.get(Database).write((transaction) => transaction.query(statement));

function withHolds(team) {
  const held = async () => (await team.list('events?status=held')).toReversed();
  // A binding that is left holding would go on asking the next test's provider.
  onTestFinished(() => succeeded(team.owner.post(`${team.base}/holds/dismiss`, { all: true })));
  return {
    ...team,
    held,
    judged: async () => (await team.list('evaluations')).toReversed().map(({ title }) => title),
    act: (what, body, client = team.owner) => client.post(`${team.base}/holds/${what}`, body),
    drained: () => eventually(async () => expect(await held()).toEqual([])).then(() => team.settled()),
    async sendAll(...texts) {
      for (const text of texts) await succeeded(team.send(text));
      await team.settled();
    },
  };
}

async function brokenGate(more?, options?) {
  const team = withHolds(await gatedTeam(verdict, receiver, more, options));
  await edit(team.owner, team.needsReply, { question: CHOICE });
  return { ...team, repair: () => edit(team.owner, team.needsReply, { question: YES_NO }) };
}

it('judges a held message as its sender has edited it, and never one that its sender has deleted', async () => {
  const team = await brokenGate();
  const { eventId } = await succeeded(team.send('my password is hunter2', { id: 's1' }));
  await succeeded(team.send('old text', { id: 's2' }));
  await team.settled();
  await succeeded(team.send('', { id: 's1', change: 'deleted' }));
  await succeeded(team.send('new text', { id: 's2', change: 'edited' }));
  await team.repair();
  await team.drained();

  expect(team.desk.received.map(({ message }) => message.text)).toEqual(['new text']);
  expect(JSON.stringify([verdict.provider.calls, team.desk.received])).not.toMatch(/hunter2|old text/);
  expect(await team.list(`evaluations?event=${eventId}`)).toMatchObject([{ binding: 'gate', reason: 'deleted' }]);
});

/** A shared bot with no default agent, so that a message with no answer has nobody to fall back on. */
async function botTeam(more = {}) {
  const team = withHolds(await trafficTeam(verdict, receiver));
  const [money, repair] = [await team.agent('money'), await team.agent('repair')];
  await team.decision('category', { question: CATEGORY });
  const list = [rule({ billing: 0.3 }, { agent: 'money' }), rule({ technical: 0.3 }, { agent: 'repair' })];
  const spec = { use: 'shared_bot', connector: 'chat', channels: ['help'], decision: 'category', rules: { list } };
  return { ...team, money, repair, bot: await team.create('Binding', 'bot', { ...spec, ...more }) };
}

describe('a binding that cannot run', () => {
  it('holds chat, joined threads too, and judges it in order after the repair', async () => {
    const team = withHolds(await gatedTeam(verdict, receiver, { directMessages: true }));
    await team.say('Help', { id: 'root' });
    await edit(team.owner, team.needsReply, { question: CHOICE });
    await team.say('More', { threadId: 'root' });
    await team.sendAll('One', 'chatter', 'Two');
    await team.say('Direct', { channel: 'dm', direct: true });
    await prune();

    expect(await statusOf(team, team.gate)).toMatchObject({ state: 'needs_review', heldEvents: 4, heldForPerson: 0 });
    expect((await team.held())[0].hold).toEqual({
      binding: 'gate',
      reason: 'needs_review',
      message: expect.stringContaining('has changed its type'),
      waitsFor: 'repair',
    });
    expect(team.desk.texts).toEqual(['Help', 'Direct']);

    await edit(team.owner, team.needsReply, { question: YES_NO });
    await team.drained();
    expect(await team.judged()).toEqual(['More', 'One', 'chatter', 'Two']);
    expect(team.desk.texts.slice(2).toSorted()).toEqual(['More', 'One', 'Two']);
    expect(await statusOf(team, team.gate)).toMatchObject({ state: 'ready', problems: [], heldEvents: 0 });
  });

  it('has new messages wait for what it held, but not for those that came while the line was moving', async () => {
    const team = await brokenGate();
    await team.sendAll('First', 'Second');
    const answers = new Map();
    verdict.provider.handle(async (call) => {
      const { text } = call.body.state.currentMessage;
      if (['Second', 'Latecomer'].includes(text)) await new Promise((resolve) => answers.set(text, resolve));
      return readTheMessage(call);
    });
    const asked = (text) => eventually(() => answers.get(text) ?? expect.fail(`${text} was not asked about`));
    await team.repair();

    const answerSecond = await asked('Second');
    await team.sendAll('Latecomer');
    answerSecond();
    const answerLatecomer = await asked('Latecomer');
    await team.sendAll('Newest');
    answerLatecomer();
    await team.drained();
    expect(team.desk.texts).toEqual(['First', 'Second', 'Newest', 'Latecomer']);
  });

  it('holds while its access is revoked, and through a restart', async () => {
    const team = withHolds(await gatedTeam(verdict, receiver));
    await succeeded(team.owner.delete(team.model.path));
    await team.sendAll('Help');
    expect((await team.held())[0].hold.reason).toBe('access_revoked');

    await verdict.restart();
    await eventually(() => verdict.addModel(team.owner, { namespace: team.namespace, name: team.model.name }));
    await team.drained();
    expect(team.desk.texts).toEqual(['Help']);
  });

  it("holds only for itself, and the channel's other gate goes on", async () => {
    const team = await brokenGate();
    const sweeper = await team.agent('sweeper');
    await team.create('Binding', 'sweep', gateSpec('sweeper', { trigger: 'all', decision: null, rules: null }));
    await team.sendAll('Help');
    expect([sweeper.texts, team.desk.texts, (await team.held()).length]).toEqual([['Help'], [], 1]);

    await team.repair();
    await team.drained();
    expect([sweeper.texts, team.desk.texts]).toEqual([['Help'], ['Help']]);
  });

  it('keeps what it holds through a pause, which turns new messages away', async () => {
    const team = await brokenGate();
    await team.sendAll('Before');
    await edit(team.owner, team.gate, { paused: true, decision: null, rules: null, trigger: 'all' });
    expect((await team.say('During')).reason).toBe('paused');

    await edit(team.owner, team.gate, { paused: false });
    await team.drained();
    expect(team.desk.texts).toEqual(['Before']);
  });

  it('gives what it holds to its agent once it no longer covers the channel', async () => {
    const team = await brokenGate({ channels: ['help', 'other'] });
    await team.sendAll('chatter', 'Help');
    await team.say('chatter elsewhere', { channel: 'other' });
    await team.decision('second');
    await edit(team.owner, team.gate, { decision: 'second', channels: ['help'] });
    await team.drained();
    expect(team.desk.texts.toSorted()).toEqual(['Help', 'chatter elsewhere']);
    expect((await team.list('evaluations'))[0]).toMatchObject({ reason: 'binding_removed', binding: 'gate' });
  });

  it('says in a preview and in the simulator that the event would be held', async () => {
    const team = await brokenGate();
    const tried = await succeeded(team.owner.post(`${team.gate.path}/try`, { sample: { text: 'Help' } }));
    expect(tried).toMatchObject({ outcome: 'blocked', reason: 'needs_review', held: true });

    const simulate = (more) =>
      succeeded(
        team.owner.post('/api/v1/rules/simulate', {
          use: 'shared_bot',
          question: { type: 'boolean' },
          rules: { list: [] },
          ...more,
        }),
      );
    expect([
      await simulate({ status: 'daemon_offline' }),
      await simulate({ answers: { root: 'unavailable' } }),
      await simulate({ answers: { root: 'unavailable' }, event: { defaultAgent: 'desk' } }),
      await simulate({ status: 'paused' }),
    ]).toMatchObject([
      { outcome: 'blocked', held: true },
      { outcome: 'fallback', held: true },
      { outcome: 'fallback', held: false },
      { outcome: 'blocked', held: false },
    ]);
  });
});

describe('an agent that is deleted', () => {
  it("has its shared bot hold the other agents' messages, and the delete names the binding first", async () => {
    const team = await botTeam();
    const warning = await succeeded(team.owner.delete(`${team.repair.path}?dryRun=true`));
    expect(warning.usedBy).toEqual([{ kind: 'Binding', name: 'bot' }]);
    await succeeded(team.owner.delete(team.repair.path));
    await team.sendAll('billing');
    expect(await team.held()).toHaveLength(1);

    await edit(team.owner, team.bot, { rules: { list: [rule({ billing: 0.3 }, { agent: 'money' })] } });
    await team.drained();
    expect(team.money.texts).toEqual(['billing']);
  });

  it('is the same agent when it is made again: its bindings, threads, dead letters and replies', async () => {
    const team = withHolds(await gatedTeam(verdict, receiver));
    team.desk.answer(410);
    await team.say('Lost', { id: 'root' });
    await succeeded(team.owner.delete(team.desk.path));
    await team.say('chatter in the thread', { threadId: 'root' });

    const desk = await team.agent('desk');
    await team.drained();
    expect((await statusOf(team, desk)).usedBy).toEqual([{ kind: 'Binding', name: 'gate' }]);
    expect(await succeeded(team.owner.post(`${team.base}/deliveries/redeliver`, { agent: 'desk' }))).toEqual({
      count: 1,
      hasMore: false,
    });
    await team.settled();
    expect(desk.texts).toEqual(['chatter in the thread', 'Lost']);
    expect(
      (await desk.client.post(`/api/v1/deliveries/${desk.received[1].id}/replies`, { text: 'Found' })).status,
    ).toBe(202);
  });

  it('has a gate that asks no decision hold too', async () => {
    const team = withHolds(await gatedTeam(verdict, receiver, { trigger: 'all' }));
    await succeeded(team.owner.delete(team.desk.path));
    await team.sendAll('Help');
    const desk = await team.agent('desk');
    await team.drained();
    expect(desk.texts).toEqual(['Help']);
  });
});

describe('no answer, and nobody to fall back on', () => {
  it('holds until there is an answer, says so, and lets through what has somebody', async () => {
    const team = await botTeam();
    verdict.provider.reply({}, 500);
    await team.sendAll('billing 1', 'billing 2', '@repair billing', 'billing 3');
    expect([team.money.texts, team.repair.texts]).toEqual([[], ['@repair billing']]);
    expect(await statusOf(team, team.bot)).toMatchObject({
      heldEvents: 3,
      problems: [expect.stringContaining('Decision upstream is unavailable')],
    });

    verdict.provider.handle(readTheMessage);
    await team.drained();
    expect((await team.judged()).slice(1)).toEqual(['billing 1', 'billing 2', 'billing 3']);
    expect(team.money.texts).toHaveLength(3);
  });

  it('says that the balance is empty, and judges what it held after a top-up', async () => {
    const team = await botTeam();
    const priced = await verdict.publishModel({ spec: { price: { input: 1 } } });
    await edit(team.owner, { path: `${team.base}/decisions/category` }, { model: priced.id });
    expect((await statusOf(team, team.bot)).problems).toEqual([expect.stringContaining('The balance does not cover')]);
    await team.sendAll('billing');
    expect(await team.held()).toMatchObject([{ hold: { waitsFor: 'repair' } }]);

    await succeeded(verdict.admin.post('/api/admin/balances/top-ups', { team: team.namespace, amount: 1 }));
    await team.drained();
    expect([team.money.texts, (await statusOf(team, team.bot)).problems]).toEqual([['billing'], []]);
  });

  it('sets a message aside that fails while others are answered, and goes on asking about it', async () => {
    const team = await botTeam();
    await team.sendAll('billing outage', 'technical');
    await eventually(() => expect(team.repair.texts).toEqual(['technical']));
    expect(await team.held()).toMatchObject([{ message: { text: 'billing outage' }, hold: { waitsFor: 'repair' } }]);
    await succeeded(team.send('technical again'));
    await eventually(() => expect(team.repair.texts).toEqual(['technical', 'technical again']));

    verdict.provider.handle((call) =>
      readTheMessage({ body: { ...call.body, state: { currentMessage: { text: 'billing' } } } }),
    );
    await team.drained();
    expect(team.money.texts).toEqual(['billing outage']);
  });

  it.each([
    ['that the model refuses', 'billing, refused', 'refused'],
    ['that cannot fit', `billing ${'长'.repeat(20_000)}`, 'bytes'],
  ])('leaves a message %s to a person, and it blocks no other', async (_name, text, cause) => {
    const team = await botTeam();
    verdict.provider.handle((call) =>
      call.body.state.currentMessage.text.includes('refused')
        ? { answers: { category: { type: 'refusal' } } }
        : readTheMessage(call),
    );
    const { eventId } = await succeeded(team.send(text, { id: 'root' }));
    expect((await team.say('technical', { threadId: 'root' })).reason).toBe('rule_matched');
    expect(await team.list('events?waitsFor=person&heldBy=bot')).toMatchObject([
      { id: eventId, hold: { reason: 'unavailable', message: expect.stringContaining(cause), waitsFor: 'person' } },
    ]);
    expect(await statusOf(team, team.bot)).toMatchObject({ heldEvents: 1, heldForPerson: 1 });

    const releases = await Promise.all([1, 2].map(() => team.act('release', { events: [eventId], agents: ['money'] })));
    expect(releases.map(({ body }) => body.count ?? 0).toSorted((a, b) => a - b)).toEqual([0, 1]);
    await team.drained();
    expect(team.money.texts).toEqual([text]);
  });

  it('holds nothing in observe mode, and says that only mentions get through', async () => {
    const team = await botTeam({
      mode: 'observe',
      rules: { list: [rule({ billing: 0.3 }, { agent: 'money' })], otherwise: 'default' },
    });
    expect(await team.say('outage')).toMatchObject({ outcome: 'fallback', deliveredTo: [] });
    expect(team.bot.status.warnings).toEqual([
      'otherwise: default has no effect in the channel help, which has no default agent',
      expect.stringContaining('only mentions and replies'),
    ]);
  });
});

it('asks nothing of a provider until its Retry-After has passed, and judges every message then', async () => {
  const team = await gatedTeam(verdict, receiver);
  // A key of its own, since the wait is the key's and outlasts this test.
  const limited = await verdict.addModel(team.owner, { namespace: team.namespace, env: { api_key: 'sk-limited' } });
  await edit(team.owner, team.needsReply, { model: limited.id });
  verdict.provider.reply({}, 429, { 'retry-after': '30' });
  const putOff = () => verdict.app.get(Database).query('SELECT id FROM jobs WHERE ready_at > ?', [Date.now() + 15_000]);
  await succeeded(team.send('chatter'));
  await eventually(async () => expect(await putOff()).toHaveLength(1));
  await Promise.all(Array.from({ length: 20 }, () => succeeded(team.send('chatter'))));
  await eventually(async () => expect(await putOff()).toHaveLength(21));
  expect(verdict.provider.calls).toHaveLength(1);

  verdict.provider.handle(readTheMessage);
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 60_000, shouldAdvanceTime: true });
  onTestFinished(() => void vi.useRealTimers());
  await team.settled();
  expect([(await team.list('evaluations?outcome=skipped')).length, team.desk.texts]).toEqual([21, []]);
});

describe('chat that has been held for a day', () => {
  it('waits for a person, who releases or dismisses it in bulk', async () => {
    const reporter = await verdict.user();
    const team = await brokenGate({}, { members: [[reporter, 'Reporter']] });
    await team.sendAll('One', 'chatter', 'Two', 'Three');
    vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + DAY, shouldAdvanceTime: true });
    onTestFinished(() => void vi.useRealTimers());
    await team.repair();
    await eventually(async () => expect(await statusOf(team, team.gate)).toMatchObject({ heldForPerson: 4 }));
    expect((await team.say('New')).reason).toBe('rule_matched');

    const last = (await team.held()).at(-1).id;
    expect([
      (await team.act('dismiss', { events: [last] }, reporter)).status,
      (await team.act('dismiss', {})).body.detail,
      (await team.act('release', { all: true, agents: ['nobody'] })).body.detail,
      (await team.act('dismiss', { events: [last] })).body,
      (await team.act('release', { binding: 'gate' })).body,
    ]).toEqual([
      404,
      expect.stringContaining('must give events, binding, waitsFor or all: true'),
      expect.stringContaining('agents[0] must name an existing Agent'),
      { count: 1, hasMore: false },
      { count: 3, hasMore: false },
    ]);
    await team.drained();
    expect(team.desk.texts.toSorted()).toEqual(['New', 'One', 'Two']);

    const [dismissal] = await team.list(`evaluations?event=${last}`);
    expect(dismissal).toMatchObject({ outcome: 'blocked', reason: 'dismissed', askedBy: 'admin' });
    expect((await team.owner.post(`${team.base}/evaluations/${dismissal.id}/release`, {})).status).toBe(202);
  });
});

it('counts retention from settling, so that an agent can answer what was held for longer', async () => {
  const team = await brokenGate();
  await team.sendAll('Help');
  await sql("UPDATE events SET created_at = '2020-01-01 00:00:00.000' WHERE status = 'held'");
  await team.repair();
  await team.drained();
  await prune(1);
  expect(
    (await team.desk.client.post(`/api/v1/deliveries/${team.desk.received[0].id}/replies`, { text: 'Hi' })).status,
  ).toBe(202);
});

it('shows an event as failed after three tries to store its result, and lets its thread move on', async () => {
  const team = withHolds(await gatedTeam(verdict, receiver));
  await sql(
    onMysql
      ? "CREATE TRIGGER poison BEFORE INSERT ON evaluations FOR EACH ROW IF NEW.title = 'Poison' THEN SIGNAL SQLSTATE '45000'; END IF"
      : "CREATE TRIGGER poison BEFORE INSERT ON evaluations WHEN NEW.title = 'Poison' BEGIN SELECT RAISE(ABORT, 'no'); END",
  );
  await team.send('Poison', { id: 'root' });
  await team.say('Next', { threadId: 'root' });
  await prune();
  expect([team.desk.texts, verdict.provider.calls.length]).toEqual([['Next'], 4]);
  expect(await team.list('events')).toMatchObject([
    { status: 'failed', error: expect.stringContaining('three times'), hold: { reason: 'fault', waitsFor: 'person' } },
  ]);

  await sql('DROP TRIGGER poison');
  expect((await team.act('release', { waitsFor: 'person' })).body.count).toBe(1);
  await team.settled();
  expect(team.desk.texts).toEqual(['Next', 'Poison']);
});

it('releases a message from a channel that was bound only later, and shows which channel that is', async () => {
  const team = await gatedTeam(verdict, receiver);
  const unbound = await team.say('Help', { channel: 'C0NEW', channelName: 'New' });
  const release = () => team.owner.post(`${team.base}/evaluations/${unbound.id}/release`, {});
  expect((await team.list('events'))[0].conversation).toEqual({ id: 'C0NEW', name: 'New' });
  expect(await release()).toMatchObject({
    status: 409,
    body: { detail: expect.stringContaining('the channel C0NEW') },
  });

  await edit(team.owner, team.gate, { channels: ['help', 'C0NEW'] });
  expect((await release()).status).toBe(202);
  await team.settled();
  expect(team.desk.texts).toEqual(['Help']);
});

it('lets a deleted team take what it held with it, in time', async () => {
  const team = await gatedTeam(verdict, receiver);
  await succeeded(team.owner.delete(team.desk.path));
  const { eventId } = await succeeded(team.send('Help'));
  await team.settled();
  for (const { path } of [team.gate, team.needsReply, team.connector, team.model])
    await succeeded(team.owner.delete(path));
  await succeeded(team.owner.delete(`/api/groups/${team.namespace}`));
  await prune();
  expect(await verdict.app.get(Database).query('SELECT id FROM events WHERE id = ?', [eventId])).toEqual([]);
});
