import { succeeded } from '../support/client.js';
import { eventually, trafficTeam, useReceiver } from '../support/traffic.js';
import { useVerdict, YES_NO } from '../support/verdict.js';
import {
  CATEGORY,
  edit,
  gatedTeam,
  gateSpec,
  holdAnswer,
  readTheMessage,
  rule,
  statusOf,
  textsOf,
  YES,
} from './fixtures.js';

const verdict = useVerdict();
const receiver = useReceiver();
beforeEach(() => verdict.provider.handle(readTheMessage));
const lastState = () => verdict.provider.lastCall.body.state;
const gated = (more?, options?) => gatedTeam(verdict, receiver, more, options);

describe('a channel gate', () => {
  describe('with each trigger', () => {
    let team;
    beforeAll(async () => {
      team = await gated({ directMessages: true });
      await team.agent('other');
      await team.create('Binding', 'neighbour', gateSpec('other', { trigger: 'off' }));
    });

    it.each([
      ['decision', 'Help', {}, 'matched rule_matched', 1],
      ['decision', 'chatter', {}, 'skipped no_match', 1],
      ['decision', '@desk chatter', {}, 'skipped no_match', 1],
      ['decision', 'Help, @other', {}, 'blocked addressed_elsewhere', 0],
      ['decision', 'outage', {}, 'fallback unavailable', 1],
      ['decision', 'chatter', { channel: 'dm', direct: true }, 'bypassed direct_message', 0],
      ['decision', 'Help', { sender: { id: 'ci', isBot: true } }, 'blocked from_bot', 0],
      ['decision', 'Help', { sender: { id: 'our-bot' } }, 'blocked echo', 0],
      ['decision', 'Help', { channel: 'elsewhere' }, 'blocked no_binding', 0],
      ['mention', 'chatter, @Desk.', {}, 'bypassed mentioned', 0],
      ['mention', 'chatter', { mentions: ['our-bot'] }, 'bypassed mentioned', 0],
      ['mention', 'Write to me@desk.example', { mentions: ['someone'] }, 'blocked not_mentioned', 0],
      ['all', 'chatter', {}, 'bypassed trigger_all', 0],
      ['off', '@desk Help', {}, 'blocked trigger_off', 0],
      ['off', 'Help', { channel: 'dm', direct: true }, 'blocked trigger_off', 0],
    ])('%s: %s %j is %s', async (trigger, text, more, expected, modelCalls) => {
      await edit(team.owner, team.gate, { trigger });
      team.desk.calls = [];
      const { outcome, reason, explanation } = await team.say(text, more);
      expect([`${outcome} ${reason}`, verdict.provider.calls.length]).toEqual([expected, modelCalls]);
      expect(team.desk.texts).toEqual(['skipped', 'blocked'].includes(outcome) ? [] : [text]);
      expect(explanation).toMatch(/^[A-Z].*\.$/);
    });
  });

  it('takes no direct message unless it says so, and judges bots if it says so', async () => {
    const team = await gated({ judgeBots: true });
    expect((await team.say('Help', { channel: 'dm', direct: true })).reason).toBe('no_binding');
    expect((await team.say('Help', { sender: { id: 'ci', isBot: true } })).reason).toBe('rule_matched');
  });

  it('leaves a message alone that mentions only the account of another connector', async () => {
    const team = await gated();
    await team.create('Connector', 'second', {
      platform: 'generic',
      secret: 'another long secret',
      botUserId: 'second-bot',
    });
    expect((await team.say('Help', { mentions: ['second-bot'] })).reason).toBe('addressed_elsewhere');
    expect((await team.say('Help', { mentions: ['second-bot', 'our-bot'] })).reason).toBe('rule_matched');
  });

  it('delivers replies in a joined thread unjudged, and judges those under a skipped message', async () => {
    const team = await gated();
    await team.say('Help', { id: 'joined' });
    await team.say('chatter', { id: 'skipped' });
    const reasons = [
      await team.say('more chatter', { threadId: 'joined' }),
      await team.say('more chatter', { threadId: 'skipped' }),
      await team.say('Now a question', { threadId: 'skipped' }),
      await team.say('last chatter', { threadId: 'skipped' }),
    ].map(({ reason }) => reason);
    expect(reasons).toEqual(['joined_thread', 'no_match', 'rule_matched', 'joined_thread']);
  });

  it('makes an early reply wait for its root, while other threads go ahead', async () => {
    const team = await gated();
    const { asked, release } = holdAnswer(verdict, 'Root');
    await team.send('Root', { id: 'root' });
    await asked;
    await team.send('chatter in reply', { threadId: 'root' });
    await team.send('Another thread');
    await eventually(() => expect(team.desk.texts).toEqual(['Another thread']));
    release();
    await team.settled();
    expect(team.desk.texts).toEqual(['Another thread', 'Root', 'chatter in reply']);
  });

  it("shows the model the whole channel's history, skipped messages and bots included, and judges the message itself", async () => {
    const team = await gated();
    await team.say('chatter', { id: 'm1', time: '2030-01-01T00:00:00Z' });
    await team.say('Not here', { channel: 'elsewhere' });
    await team.say('Deploy done', { sender: { id: 'ci', isBot: true }, threadId: 'm1' });
    await team.say('what about this one?', { channelName: 'Help', topic: 'Ask us', quote: 'chatter' });
    expect(lastState()).toMatchObject({
      agent: { name: 'desk', description: 'Answers questions' },
      conversation: { name: 'Help', topic: 'Ask us' },
      currentMessage: { text: 'what about this one?', quote: 'chatter' },
      history: [
        { id: 'm1', text: 'chatter', sender: { id: 'customer' }, time: '2030-01-01T00:00:00Z' },
        { text: 'Deploy done', threadId: 'm1' },
      ],
    });
  });

  it('gives the agent its evidence, and once each the messages that it has not seen', async () => {
    const team = await gated();
    for (const text of ['chatter 1', 'First', 'chatter 2', 'chatter 3', 'outage']) await team.say(text);
    expect(team.desk.received.map(({ history }) => textsOf(history))).toEqual([
      ['chatter 1'],
      ['chatter 2', 'chatter 3'],
    ]);
    expect(team.desk.received.map(({ evaluation }) => evaluation)).toMatchObject([
      {
        binding: 'gate',
        outcome: 'matched',
        steps: [{ decision: 'needs-reply', question: YES_NO, answer: { noul: 0.9 }, model: 'jev-1.14.0' }],
      },
      { outcome: 'fallback', steps: [{ reason: 'provider' }] },
    ]);
  });

  it.each([
    [0, []],
    [1, ['chatter 2']],
  ])('sends at most %i earlier messages if told to', async (history, expected) => {
    const team = await gated({ history });
    for (const text of ['chatter 1', 'chatter 2', 'Help']) await team.say(text);
    expect([textsOf(lastState().history), textsOf(team.desk.received[0].history)]).toEqual([expected, expected]);
  });

  it('gives each agent of a channel a gate and a record of its own', async () => {
    const team = await gated();
    const sweeper = await team.agent('sweeper');
    await team.create('Binding', 'sweep', gateSpec('sweeper', { rules: { when: { values: [false] } } }));
    expect(await team.outcomesOf(team.send('chatter'))).toMatchObject([
      { binding: 'gate', agents: [] },
      { binding: 'sweep', agents: ['sweeper'] },
    ]);
    expect([team.desk.texts, sweeper.texts]).toEqual([[], ['chatter']]);
  });

  it('asks a chain of eight steps on one model in one call', async () => {
    const team = await gated();
    const ids = ['s1', 's2', 's3', 's4', 's5', 's6', 's7'];
    for (const id of ids) await team.decision(id);
    const steps = Object.fromEntries(
      ids.map((id, index) => [id, { decision: id, rules: { ...YES, onMatch: ids[index + 1] } }]),
    );
    await edit(team.owner, team.gate, { rules: { ...YES, onMatch: 's1' }, steps });
    expect(await team.say('Help')).toMatchObject({ outcome: 'matched', path: ['root', ...ids] });
    expect(verdict.provider.calls.map(({ body }) => Object.keys(body.questions).length)).toEqual([8]);
  });
});

describe('no answer', () => {
  let team;
  beforeAll(async () => {
    team = await gated();
    await team.decision('urgent');
    await edit(team.owner, team.gate, {
      rules: { ...YES, onMiss: 'next' },
      steps: { next: { decision: 'urgent', rules: YES } },
    });
  });
  const answering = (answers) => ({ model: 'jev', answers });
  const no = { type: 'noul', noul: 0 };

  it.each([
    ['a missing answer', [answering({ urgent: no })], 'invalid_response'],
    ['a missing answer to a later step', [answering({ 'needs-reply': no })], 'invalid_response'],
    [
      'a probability out of range',
      [answering({ 'needs-reply': { type: 'noul', noul: -1 }, urgent: no })],
      'invalid_response',
    ],
    ['a rejected key', [{}, 401], 'credentials'],
    ['a rate limit', [{}, 429], 'capacity'],
  ])('is never "no": %s', async (_name, reply, reason) => {
    verdict.provider.reply(...reply);
    const outcome = await team.say('chatter');
    expect(outcome).toMatchObject({
      outcome: 'fallback',
      agents: ['desk'],
      explanation: expect.stringContaining(reason),
    });
    expect(team.desk.received.at(-1).evaluation.id).toBe(outcome.id);
  });

  it('follows from a message too long to send, which the agent still gets whole', async () => {
    const text = '长'.repeat(20_000);
    expect((await team.say(text)).explanation).toContain('unsupported_input');
    expect([verdict.provider.calls, team.desk.texts.at(-1)]).toEqual([[], text]);
  });
});

describe('an edit while the model is answering', () => {
  it.each([
    [
      'of the rules has the message judged again',
      (team) => edit(team.owner, team.gate, { rules: { when: { values: [false] } } }),
      'no_match',
      2,
    ],
    [
      'of the question has it asked again',
      (team) => edit(team.owner, team.needsReply, { question: { ...YES_NO, instructions: 'New?' } }),
      'rule_matched',
      2,
    ],
    [
      'of a description changes nothing',
      (team) => edit(team.owner, team.needsReply, { description: 'New' }),
      'rule_matched',
      1,
    ],
    ['that pauses the binding stops it', (team) => edit(team.owner, team.gate, { paused: true }), 'paused', 1],
    ['that removes the binding stops it', (team) => team.owner.delete(team.gate.path), 'no_binding', 1],
  ])('%s', async (_name, change, reason, modelCalls) => {
    const team = await gated();
    const { asked, release } = holdAnswer(verdict, 'Help');
    const receipt = team.send('Help');
    await asked;
    await change(team);
    release();
    expect(await team.outcomesOf(receipt)).toMatchObject([{ reason }]);
    expect([verdict.provider.calls.length, team.desk.calls.length]).toEqual([
      modelCalls,
      Number(reason === 'rule_matched'),
    ]);
  });
});

describe('a shared bot', () => {
  const LIST = [
    rule({ billing: 0.3 }, { agent: 'money' }),
    rule({ technical: 0.3 }, { agent: 'repair' }),
    rule({ spam: 0.3 }, 'skip'),
  ];
  const SPEC = {
    use: 'shared_bot',
    connector: 'chat',
    channels: ['help', 'vip'],
    decision: 'category',
    directMessages: true,
  };
  const USUAL = {
    rules: { list: LIST },
    defaultAgent: 'desk',
    channelDefaults: { vip: 'money' },
    paused: false,
    mode: 'enforce',
  };
  const WITH_DEFAULT = { rules: { list: LIST, otherwise: 'default' } };

  async function botTeam() {
    const team = await trafficTeam(verdict, receiver);
    const agents = [await team.agent('desk'), await team.agent('money'), await team.agent('repair')];
    const category = await team.decision('category', { question: CATEGORY });
    const bot = await team.create('Binding', 'bot', { ...SPEC, ...USUAL });
    /** Who really got the message, and the reason on record. */
    const route = async (text, more?) => {
      const { id, reason } = await team.say(text, more);
      return [
        agents
          .filter(({ received }) => received.some(({ evaluation }) => evaluation.id === id))
          .map(({ name }) => name),
        reason,
      ];
    };
    return { ...team, agents, category, bot, route };
  }

  describe('routes', () => {
    let team;
    beforeAll(async () => {
      team = await botTeam();
    });

    it.each([
      ['billing', {}, {}, ['money'], 'rule_matched'],
      ['billing and technical', {}, {}, ['money', 'repair'], 'rule_matched'],
      ['spam and technical', {}, {}, ['repair'], 'rule_matched'],
      ['spam', {}, WITH_DEFAULT, [], 'do_not_trigger'],
      ['Hello', {}, {}, [], 'no_match'],
      ['Hello', {}, WITH_DEFAULT, ['desk'], 'otherwise'],
      ['Hello', { channel: 'vip' }, WITH_DEFAULT, ['money'], 'otherwise'],
      ['Hello', {}, { ...WITH_DEFAULT, defaultAgent: null }, [], 'no_default_agent'],
      ['@repair billing', {}, {}, ['repair'], 'already_addressed'],
      ['@repair spam', {}, {}, [], 'do_not_trigger'],
      ['billing', { mentions: ['our-bot'] }, {}, ['money'], 'rule_matched'],
      ['outage', {}, {}, ['desk'], 'unavailable'],
      ['@repair outage', {}, {}, ['repair'], 'unavailable'],
      ['spam', { channel: 'dm', direct: true }, {}, ['desk'], 'direct_message'],
      ['@repair technical', {}, { paused: true }, [], 'paused'],
      ['billing', {}, { mode: 'observe' }, ['desk'], 'rule_matched'],
    ])('%s %j under %j to %j', async (text, message, changes, agents, reason) => {
      await edit(team.owner, team.bot, { ...USUAL, ...changes });
      expect(await team.route(text, message)).toEqual([agents, reason]);
    });
  });

  it('keeps a thread with its agents, judges its replies, and binds nobody to a skipped root', async () => {
    const team = await botTeam();
    await team.route('billing', { id: 'taken' });
    await team.route('Hello', { id: 'skipped' });
    expect([
      await team.route('technical', { threadId: 'taken' }),
      await team.route('spam', { threadId: 'taken' }),
      await team.route('outage', { threadId: 'taken' }),
      await team.route('@desk billing', { threadId: 'taken' }),
      await team.route('technical', { threadId: 'skipped' }),
    ]).toEqual([
      [['money'], 'already_addressed'],
      [[], 'do_not_trigger'],
      [['money'], 'unavailable'],
      [['desk', 'money'], 'already_addressed'],
      [['repair'], 'rule_matched'],
    ]);
    await team.route('billing', { threadId: 'taken' });
    expect(lastState()).toMatchObject({ addressing: { participants: ['money', 'desk'] } });
    expect(lastState().agent).toBeUndefined();
  });

  it('needs review when an option that it uses is renamed or an agent is deleted, and not when an option is added', async () => {
    const team = await botTeam();
    const { billing, ...others } = CATEGORY.criteria;
    const stateWith = async (criteria) => {
      await edit(team.owner, team.category, { question: { ...CATEGORY, criteria } });
      return (await statusOf(team, team.bot)).state;
    };
    expect([
      await stateWith({ ...others, invoices: billing }),
      await stateWith({ ...CATEGORY.criteria, legal: 'Law' }),
    ]).toEqual(['needs_review', 'ready']);

    await succeeded(team.owner.delete(team.agents[2].path));
    expect((await statusOf(team, team.bot)).state).toBe('needs_review');
    expect((await edit(team.owner, team.bot, { rules: { list: [LIST[0]] } })).status.state).toBe('ready');
    expect(await team.route('billing')).toEqual([['money'], 'rule_matched']);
  });
});

describe('runtime selection', () => {
  const LARGE = { runtime: 'codex', model: 'large', effort: 'high', approval: 'never', fast: false };

  async function runtimeTeam() {
    const team = await gated({ trigger: 'all' });
    const category = await team.decision('category', { question: CATEGORY });
    const rules = {
      list: [rule({ technical: 0.3 }, LARGE), rule({ billing: 0.3 }, { model: 'small' })],
      fallback: 'usual',
    };
    const runtime = await team.create('Binding', 'runtime', {
      use: 'runtime',
      agent: 'desk',
      decision: 'category',
      rules,
    });
    return { ...team, category, runtime, runtimes: () => team.desk.received.map((delivery) => delivery.runtime) };
  }

  it('chooses the most probable rule, the earlier one on a tie, or else the fallback with its reason', async () => {
    const team = await runtimeTeam();
    for (const text of ['billing', 'billing or technical', 'Hello', 'outage']) await team.say(text);
    await edit(team.owner, team.category, { question: YES_NO });
    await team.say('technical');
    expect(team.runtimes()).toEqual([{ model: 'small' }, LARGE, ...Array(3).fill({ model: 'usual' })]);
    expect((await team.list('evaluations?binding=runtime')).map(({ reason }) => reason).toReversed()).toEqual([
      'rule_matched',
      'rule_matched',
      'no_match',
      'unavailable',
      'needs_review',
    ]);
  });

  it('is made once for a conversation that starts twice at once, and outlasts edits and a restart', async () => {
    const team = await runtimeTeam();
    await Promise.all([
      team.send('technical', { id: 'root' }),
      team.send('technical', { id: 'root' }),
      team.send('technical too', { threadId: 'root' }),
    ]);
    await team.settled();
    await succeeded(team.owner.delete(team.runtime.path));
    await verdict.restart();
    await eventually(() => team.say('billing', { id: 'later', threadId: 'root' }));
    expect(team.runtimes()).toEqual([LARGE, LARGE, LARGE]);
    expect(team.desk.received.map(({ runtimeReason }) => runtimeReason)).toEqual([
      'rule_matched',
      'session_pinned',
      'session_pinned',
    ]);
    expect([verdict.provider.calls.length, (await team.list('evaluations?binding=runtime')).length]).toEqual([1, 1]);
    expect(lastState()).toMatchObject({ source: 'generic', agent: { name: 'desk' } });
  });

  it('judges the message that starts the conversation, not a bot that spoke last', async () => {
    const team = await runtimeTeam();
    await team.say('billing run finished', { sender: { id: 'ci', isBot: true } });
    await team.say('technical');
    expect([team.runtimes(), textsOf(lastState().history)]).toEqual([[LARGE], ['billing run finished']]);
  });
});
