import { succeeded } from '../../support/client.js';
import { useReceiver } from '../../support/traffic.js';
import { CHOICE, useVerdict } from '../../support/verdict.js';
import { manifest } from '../../support/workbench.js';
import { CATEGORY, edit, gatedTeam, gateSpec, readTheMessage, rule } from '../../traffic/fixtures.js';

const verdict = useVerdict();
const receiver = useReceiver();
beforeEach(() => verdict.provider.handle(readTheMessage));

let reporter, developer;
beforeAll(async () => {
  [reporter, developer] = [await verdict.user(), await verdict.user()];
});

async function gated(more?) {
  const team = await gatedTeam(verdict, receiver, more, {
    members: [
      [reporter, 'Reporter'],
      [developer, 'Developer'],
    ],
  });
  await team.decision('category', { question: CATEGORY });
  const release = ({ id }, body = {}, client = team.owner) =>
    client.post(`${team.base}/evaluations/${id}/release`, body);
  return { ...team, release, preview: (body, client = team.owner) => client.post(`${team.gate.path}/try`, body) };
}

const bot = (list, more = {}) => ({
  use: 'shared_bot',
  connector: 'chat',
  channels: ['bot'],
  decision: 'category',
  rules: { list },
  ...more,
});
const TO_DESK = [rule({ billing: 0.5 }, { agent: 'desk' })];

describe('saving', () => {
  let team;
  beforeAll(async () => {
    team = await gated();
    await team.agent('spare');
  });

  it.each([
    [gateSpec('desk'), 409, "Binding 'gate' already covers one of these channels"],
    [bot(TO_DESK, { channels: ['bot', 'help'] }), 409, "Binding 'gate' already covers"],
    [gateSpec('nobody'), 400, 'spec.agent must name an existing Agent'],
    [gateSpec('spare', { connector: 'none' }), 400, 'spec.connector must name an existing Connector'],
    [gateSpec('spare', { channels: [] }), 400, 'spec.channels must name at least one channel'],
    [gateSpec('spare', { decision: 'category' }), 400, 'spec.rules.when'],
    [gateSpec('spare', { authors: ['x'] }), 400, 'spec.authors is not a field of a channel binding'],
    [bot([rule({ billing: null }, { agent: 'desk' })]), 400, 'spec.rules.list[0].when.thresholds.billing'],
    [bot(TO_DESK, { agents: ['spare'] }), 400, 'spec.rules.list[0].then.agent'],
    [
      { use: 'repository', connector: 'chat', repository: 'a/b', events: 'issues', agents: ['desk'] },
      400,
      'must be a connector to a code host',
    ],
  ])('refuses %j', async (spec, status, detail) => {
    expect(await team.owner.post(`${team.base}/bindings`, manifest('Binding', 'new', spec))).toMatchObject({
      status,
      body: { detail: expect.stringContaining(detail) },
    });
  });

  it('takes the role that may edit every agent of the team', async () => {
    const body = manifest('Binding', 'gate', gateSpec('desk'));
    expect([
      (await reporter.put(team.gate.path, body)).status,
      (await developer.put(team.gate.path, body)).status,
    ]).toEqual([404, 200]);
  });
});

describe('a preview', () => {
  it('describes the request that was really sent, and delivers and remembers nothing', async () => {
    const team = await gated();
    const history = ['a', 'b', 'c'].map((letter) => ({ text: letter.repeat(12_000) }));
    const outcome = await succeeded(team.preview({ sample: { text: 'Help', history } }));
    const { state } = verdict.provider.lastCall.body;
    expect(outcome).toMatchObject({ source: 'preview', outcome: 'matched', agents: ['desk'], input: state });
    expect(outcome.context).toMatchObject({
      bytes: Buffer.byteLength(JSON.stringify(state)),
      omittedMessages: 1,
      reasons: ['budget_trimmed'],
    });
    expect(state.history).toHaveLength(2);
    expect([await team.list('events'), await team.list('deliveries')]).toEqual([[], []]);
  });

  it('tries a mention, a thread and unsaved rules', async () => {
    const team = await gated();
    await team.agent('spare');
    const tried = async (more) => {
      const { reason, agents } = await succeeded(team.preview({ sample: { text: 'billing chatter' }, ...more }));
      return [reason, agents];
    };
    const spec = bot(TO_DESK, { agents: ['desk', 'spare'] });
    expect([
      await tried({}),
      await tried({ thread: ['desk'] }),
      await tried({ spec }),
      await tried({ spec, mentions: ['spare'] }),
    ]).toEqual([
      ['no_match', []],
      ['joined_thread', ['desk']],
      ['rule_matched', ['desk']],
      ['already_addressed', ['spare']],
    ]);
    expect((await team.preview({ sample: { text: 'x' }, spec }, reporter)).status).toBe(404);
  });

  it('agrees with live traffic that a choice needs a minimum, and that a minimum of 0 is 0', async () => {
    const team = await gated();
    const withMinimum = (billing) =>
      gateSpec('desk', { decision: 'category', rules: { when: { thresholds: { billing } } } });
    const refusals = [
      await team.preview({ sample: { text: 'spam' }, spec: withMinimum(null) }),
      await team.owner.put(team.gate.path, manifest('Binding', 'gate', withMinimum(null))),
    ];
    for (const { text } of refusals) expect(text).toContain('must be a number');

    await edit(team.owner, team.gate, withMinimum(0));
    expect([
      (await succeeded(team.preview({ sample: { text: 'spam' } }))).outcome,
      (await team.say('spam')).outcome,
    ]).toEqual(['matched', 'matched']);
  });
});

describe('observe mode', () => {
  it('records the verdict, and delivers as if there were no decision, even one that cannot run', async () => {
    const team = await gated({ mode: 'observe' });
    expect(await team.say('chatter')).toMatchObject({
      mode: 'observe',
      outcome: 'skipped',
      agents: [],
      deliveredTo: ['desk'],
    });
    await edit(team.owner, team.needsReply, { question: CHOICE });
    expect(await team.say('more chatter')).toMatchObject({ reason: 'needs_review', deliveredTo: ['desk'] });
    expect(team.desk.texts).toEqual(['chatter', 'more chatter']);
  });
});

describe('releasing a skipped message', () => {
  it('delivers it once, joins its thread, and keeps both records', async () => {
    const team = await gated();
    const skipped = await team.say('chatter', { id: 'root' });
    expect((await team.release(skipped, {}, reporter)).status).toBe(404);
    const answers = await Promise.all([team.release(skipped, {}, developer), team.release(skipped, {}, developer)]);
    expect(answers.map(({ status }) => status).toSorted((a, b) => a - b)).toEqual([202, 409]);

    expect((await team.say('more chatter', { threadId: 'root' })).reason).toBe('joined_thread');
    expect(team.desk.texts).toEqual(['chatter', 'more chatter']);
    expect(await team.list(`evaluations?event=${skipped.eventId}`)).toMatchObject([
      { reason: 'released', askedBy: developer.name },
      { outcome: 'skipped' },
    ]);
  });

  it("needs one of the binding's agents when it has no default, and a real message", async () => {
    const team = await gated();
    await team.agent('spare');
    await team.create('Binding', 'bot', bot(TO_DESK));
    const skipped = await team.say('Hello', { channel: 'bot' });
    const previewed = await succeeded(team.preview({ sample: { text: 'chatter' } }));
    const answers = [
      await team.release(skipped),
      await team.release(skipped, { agents: ['spare'] }),
      await team.release(previewed),
      await team.release(skipped, { agents: ['desk'] }),
    ];
    expect(answers.map(({ status }) => status)).toEqual([422, 422, 409, 202]);
  });
});

it("shows a team's events and deliveries to nobody outside it", async () => {
  const [team, other] = [await gated(), await gated()];
  const { eventId } = await team.say('Help');
  const outsider = await verdict.user();
  const paths = [`events/${eventId}`, `deliveries/${team.desk.received[0].id}`];
  for (const path of paths) {
    const answers = [
      await reporter.get(`${team.base}/${path}`),
      await outsider.get(`${team.base}/${path}`),
      await reporter.get(`${other.base}/${path}`),
    ];
    expect(answers.map(({ status }) => status)).toEqual([200, 404, 404]);
  }
});

it('lets a team be deleted once its resources are, whatever traffic it had', async () => {
  const team = await gatedTeam(verdict, receiver);
  await team.say('Help');
  for (const { path } of [team.gate, team.desk, team.needsReply, team.connector, team.model])
    await succeeded(team.owner.delete(path));
  expect((await team.owner.delete(`/api/groups/${team.namespace}`)).status).toBeLessThan(300);
});

it('gives up on a silent model at the deadline, and delivers', async () => {
  await verdict.restart({ VERDICT_EVALUATION_TIMEOUT_MS: '100' });
  const team = await gatedTeam(verdict, receiver);
  verdict.provider.handle(() => undefined);
  expect(await team.say('chatter')).toMatchObject({ outcome: 'fallback', steps: [{ reason: 'timeout' }] });
  expect(team.desk.texts).toEqual(['chatter']);
});
