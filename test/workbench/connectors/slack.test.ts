import { randomUUID } from 'node:crypto';
import { succeeded } from '../../support/client.js';
import { eventually, postHook, useReceiver } from '../../support/traffic.js';
import { useVerdict } from '../../support/verdict.js';
import { channel, hmac, platformTeam, SECRET, TOKEN } from './fixtures.js';

const verdict = useVerdict();
const receiver = useReceiver();
const lastState = () => verdict.provider.lastCall.body.state;

function post(connector, payload, { secondsAgo = 0, secret = SECRET } = {}) {
  const body = JSON.stringify(payload);
  const timestamp = String(Math.floor(Date.now() / 1000) - secondsAgo);
  const signature = `v0=${hmac(`v0:${timestamp}:${body}`, secret)}`;
  return postHook(connector, body, { 'x-slack-request-timestamp': timestamp, 'x-slack-signature': signature });
}

async function slackTeam(place = {}, spec = {}) {
  const team = await platformTeam(verdict, receiver, { platform: 'slack', ...spec }, { ...channel('C1'), ...place });
  const send = (ts, event) =>
    post(team.source, {
      type: 'event_callback',
      event_id: randomUUID(),
      authorizations: [{ user_id: 'UBOT', is_bot: true }],
      event: { type: 'message', channel: 'C1', channel_type: 'channel', user: 'U1', ts, ...event },
    });
  return { ...team, send, say: async (ts, event) => (await team.outcomesOf(send(ts, event)))[0] };
}

it("answers Slack's check of the address, if it is signed and fresh", async () => {
  const { source } = await slackTeam();
  const check = { type: 'url_verification', challenge: 'abc123' };
  expect(await post(source, check)).toMatchObject({ status: 200, body: { challenge: 'abc123' } });
  expect((await post(source, check, { secret: 'another' })).status).toBe(401);
  expect((await post(source, check, { secondsAgo: 310 })).status).toBe(401);
});

it.each([
  ['message', 'app_mention'],
  ['app_mention', 'message'],
])('judges and delivers a mention once when it comes as %s and then as %s', async (...types) => {
  const team = await slackTeam();
  for (const type of types) {
    await team.say('1893456000.000100', {
      type,
      text: '<@UBOT> help',
      channel_type: type === 'message' ? 'channel' : undefined,
    });
  }
  expect(await team.list('evaluations')).toHaveLength(1);
  expect(lastState().addressing.mentions).toEqual(['worker']);
  expect(team.worker.received).toMatchObject([
    { message: { id: '1893456000.000100', time: '2030-01-01T00:00:00.000Z' } },
  ]);
});

describe('the text that is judged', () => {
  let team;
  beforeAll(async () => {
    team = await slackTeam({ judgeBots: true });
  });
  const section = (text) => ({ type: 'section', text: { type: 'mrkdwn', text } });

  it.each([
    ['has its entities undone once', { text: 'a &lt; b &amp;amp; c' }, 'a < b &amp; c'],
    [
      'holds the alert behind a bare link',
      { text: '<https://a.example>', attachments: [{ text: 'Disk full' }] },
      '<https://a.example>\nDisk full',
    ],
    [
      "holds an attachment's fields",
      { attachments: [{ title: 'Alert', fields: [{ title: 'Host', value: 'db' }], fallback: 'x' }] },
      'Alert\nHost: db',
    ],
    [
      'takes the fallback of an attachment that has nothing else',
      { attachments: [{ fallback: 'Build failed' }] },
      'Build failed',
    ],
    [
      "holds a bot's blocks",
      {
        subtype: 'bot_message',
        user: undefined,
        bot_id: 'B9',
        text: 'Down',
        blocks: [section('Down'), section('Since 9')],
      },
      'Down\nSince 9',
    ],
    ['names a shared file', { subtype: 'file_share', text: '', files: [{ name: 'trace.log' }] }, '[file: trace.log]'],
    ['is well-formed', { text: 'half \ud83d' }, 'half \ufffd'],
    ['survives fields of the wrong type', { text: 'ok', attachments: [null, 7], blocks: {}, files: 'x' }, 'ok'],
  ])('%s', async (_name, event, text) => {
    await team.say(randomUUID(), event);
    expect(lastState().currentMessage.text).toBe(text);
  });

  it.each([
    [
      'someone joining',
      { type: 'event_callback', event: { type: 'message', subtype: 'channel_join' } },
      'channel_join',
    ],
    ['a reaction', { type: 'event_callback', event: { type: 'reaction_added' } }, 'reaction_added'],
    ['a rate limit', { type: 'app_rate_limited' }, 'app_rate_limited'],
    ['nothing known', [], 'unknown'],
  ])('is absent from %s, which is acknowledged and noted', async (_name, payload, what) => {
    expect(await post(team.source, payload)).toMatchObject({ status: 200, body: { status: 'ignored' } });
    expect((await team.owner.get(team.source.path)).body.status.lastIgnored.cause).toContain(what);
  });
});

it('tells threads, direct messages, other bots and its own posts apart', async () => {
  const team = await slackTeam();
  const reasons = [
    await team.say('1.10', { text: 'Root', thread_ts: '1.10' }),
    await team.say('1.2', { text: 'Reply', thread_ts: '1.10' }),
    await team.say('1.3', {
      text: 'Under another root, which is the same number',
      thread_ts: '1.1',
      subtype: 'thread_broadcast',
    }),
    await team.say('1.4', { text: 'Psst', channel: 'D1', channel_type: 'im' }),
    await team.say('1.5', { text: 'Deployed', bot_id: 'B9' }),
    await team.say('1.6', { text: 'Posted by an agent itself', user: 'UBOT', bot_id: 'B1' }),
  ].map(({ reason }) => reason);
  expect(reasons).toEqual(['rule_matched', 'joined_thread', 'rule_matched', 'direct_message', 'from_bot', 'echo']);
});

it('lets an edit or a deletion change later history, and judges neither', async () => {
  const team = await slackTeam();
  await team.say('1.1', { text: 'Teh lift' });
  await team.say('1.2', { text: 'My password is hunter2' });
  const edit = (ts) => team.send('9.9', { subtype: 'message_changed', message: { ts, text: 'The lift' } });
  expect((await edit('1.1')).body.status).toBe('amended');
  expect((await edit('0.1')).body.status).toBe('ignored');
  expect((await team.send('9.8', { subtype: 'message_deleted', deleted_ts: '1.2' })).body.status).toBe('amended');

  await team.say('1.3', { text: 'Well?' });
  expect(lastState().history.map(({ text }) => text)).toEqual(['The lift']);
  expect(verdict.provider.calls).toHaveLength(3);
});

describe('a reply', () => {
  const echoOf = (team, { text, metadata }) =>
    team.send('2.1', { user: 'UBOT', bot_id: 'B1', thread_ts: '1.1', text, metadata });

  it.each([
    ['after Slack has answered', false, true],
    ['before Slack has answered', true, true],
    ['early and without its metadata', true, false],
  ])(
    'is posted in the thread, and is in the history once when it comes back %s',
    async (_name, isEarly, hasMetadata) => {
      const team = await slackTeam({ judgeBots: true });
      await team.say('1.1', { text: 'Help' });
      team.serve({
        'POST /api/chat.postMessage': async ({ body }) => {
          if (isEarly) await succeeded(echoOf(team, { ...body, metadata: hasMetadata ? body.metadata : undefined }));
          return { ok: true, ts: '2.1' };
        },
      });
      await team.reply('Hello <!channel> & all');
      await team.settled();
      expect(team.api.calls).toMatchObject([
        {
          headers: { authorization: `Bearer ${TOKEN}` },
          body: { channel: 'C1', thread_ts: '1.1', text: 'Hello &lt;!channel&gt; &amp; all' },
        },
      ]);
      expect((await echoOf(team, team.api.calls[0].body)).body.status).toBe('duplicate');

      await team.say('3.1', { text: 'Thanks' });
      expect(lastState().history).toMatchObject([
        { text: 'Help' },
        { id: '2.1', text: 'Hello <!channel> & all', sender: { id: 'worker' } },
      ]);
      expect(team.worker.texts).toEqual(['Help', 'Thanks']);
    },
  );

  it.each([
    ['channel_not_found', 'failed'],
    ['ratelimited', 'posting'],
  ])('shows the error %s, which Slack gives with the status 200', async (error, status) => {
    const team = await slackTeam();
    await team.say('1.1', { text: 'Help' });
    team.serve({ 'POST /api/chat.postMessage': { ok: false, error } });
    await team.reply('Hello');
    await eventually(async () =>
      expect((await team.list('events'))[0]).toMatchObject({ status, error: `Slack answered ${error}` }),
    );
  });

  it('is only kept in the history when there is no token', async () => {
    const team = await slackTeam({}, { token: undefined });
    await team.say('1.1', { text: 'Help' });
    await team.reply('Hello');
    await team.say('1.2', { text: 'Thanks' });
    expect(lastState().history.at(-1).text).toBe('Hello');
    expect(await team.list('events?status=failed')).toMatchObject([{ error: expect.stringContaining('has no token') }]);
    expect(team.api.calls).toEqual([]);
  });
});
