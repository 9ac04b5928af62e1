import { randomUUID } from 'node:crypto';
import { succeeded } from '../../support/client.js';
import { eventually, postHook, useReceiver } from '../../support/traffic.js';
import { useVerdict } from '../../support/verdict.js';
import { channel, hmac, NOT_POSTED, platformTeam, SECRET, TOKEN } from './fixtures.js';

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
  const rich = (...elements) => ({ type: 'rich_text', elements: [{ type: 'rich_text_section', elements }] });
  const run = (text) => ({ type: 'text', text });
  const raw = (text) => ({ type: 'raw_text', text });
  const table = {
    type: 'table',
    rows: [
      [rich(run('Ho'), run('st')), raw('Owner'), raw('Load')],
      [raw('a &amp; b'), null, { type: 'raw_number', value: 0 }],
      [rich({ type: 'link', url: 'https://db.example', text: 'db' }), rich({ type: 'user', user_id: 'U2' }), raw('9')],
    ],
  };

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
    [
      'holds a pasted table',
      {
        text: '*Which?*',
        blocks: [rich(run('Which?'))],
        attachments: [{ fallback: '[no preview available]', blocks: [table] }],
      },
      '*Which?*\nHost | Owner | Load\na &amp; b |  | 0\n<https://db.example|db> | <@U2> | 9',
    ],
    [
      'holds the words of every kind of block',
      {
        bot_id: 'B9',
        text: 'Alert',
        blocks: [
          { type: 'header', text: { type: 'plain_text', text: 'Disk' } },
          rich(run('Full '), { type: 'emoji', name: 'fire' }),
          { type: 'context', elements: [{ type: 'mrkdwn', text: 'db &gt; 90%' }] },
          { type: 'markdown', text: '**Act**' },
          { type: 'image', image_url: 'https://a.example', alt_text: 'A graph' },
          { type: 'actions', elements: [{ type: 'button', text: { type: 'plain_text', text: 'Mute' }, value: 'x' }] },
          { type: 'a_later_kind', block_id: 'x', title: 'Runbook' },
        ],
      },
      'Alert\nDisk\nFull :fire:\ndb > 90%\n**Act**\nA graph\nMute\nRunbook',
    ],
    ["holds a bot's plain text once", { bot_id: 'B9', text: '*Up*', blocks: [rich(run('Up'))] }, '*Up*'],
    ['names a shared file', { subtype: 'file_share', text: '', files: [{ name: 'trace.log' }] }, '[file: trace.log]'],
    ['is well-formed', { text: 'half \ud83d\0' }, 'half \ufffd\ufffd'],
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

it("gives the agent a file's id, type and address", async () => {
  const team = await slackTeam();
  const file = { id: 'F1', name: 'screen.png', mimetype: 'image/png', url_private: 'https://files.example/F1' };
  await team.say('1.1', { subtype: 'file_share', text: '', files: [file] });
  expect(team.worker.received[0].message.files).toEqual([
    { id: 'F1', name: 'screen.png', type: 'image/png', url: 'https://files.example/F1' },
  ]);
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

it('delivers once when an edit adds a mention, however Slack tells of it', async () => {
  const team = await slackTeam({ trigger: 'mention' });
  expect((await team.say('1.1', { text: 'The lift' })).reason).toBe('not_mentioned');
  const edited = (text) => ({ ts: '1.1', user: 'U1', text, edited: { user: 'U1', ts: '2.0' } });
  await succeeded(team.send('9.8', { subtype: 'message_changed', message: edited('<@UBOT> The lift') }));
  await succeeded(team.send('1.1', { type: 'app_mention', ...edited('<@UBOT> The lift') }));
  await team.settled();
  await succeeded(team.send('9.9', { subtype: 'message_changed', message: edited('<@UBOT> The lift, please') }));
  await team.settled();
  expect(team.worker.texts).toEqual([expect.stringMatching(/ The lift$/)]);
});

describe('a reply', () => {
  const echoOf = (team, { markdown_text: text, metadata }, ts = '2.1') =>
    team.send(ts, { user: 'UBOT', bot_id: 'B1', thread_ts: '1.1', text, metadata });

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
      await team.reply('**Hello** <!channel> & all');
      await team.settled();
      expect(team.posts()).toMatchObject([
        {
          headers: { authorization: `Bearer ${TOKEN}` },
          body: { channel: 'C1', thread_ts: '1.1', markdown_text: '**Hello** &lt;!channel> & all' },
        },
      ]);
      expect((await echoOf(team, team.posts()[0].body)).body.status).toBe('duplicate');

      await team.say('3.1', { text: 'Thanks' });
      expect(lastState().history).toMatchObject([
        { text: 'Help' },
        { id: '2.1', text: '**Hello** <!channel> & all', sender: { id: 'worker' } },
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

  async function asked(routes) {
    const team = await slackTeam({ judgeBots: true });
    await team.say('1.1', { text: 'Help' });
    team.serve(routes);
    return team;
  }

  it('is split at the limit, repeats no part when it is retried, and knows each part again', async () => {
    const accepted = [];
    const team = await asked({
      'POST /api/chat.postMessage': async ({ body }, response) => {
        const attempt = team.posts().length;
        if (attempt === 2) return void response.writeHead(503).end();
        const ts = `2.${accepted.push(body)}`;
        if (attempt !== 3) return { ok: true, ts };
        // This one is posted, but the answer is lost.
        await succeeded(echoOf(team, body, ts));
        response.destroy();
      },
    });
    const reply = () => team.reply('<a>'.repeat(5000), { idempotencyKey: 'once' });
    const { id, status } = await team.fateOf(reply());
    const texts = accepted.map((body) => body.markdown_text);
    expect([status, texts.length, team.posts().length]).toEqual(['posted', 3, 4]);
    expect(Math.max(...texts.map(({ length }) => length))).toBeLessThanOrEqual(12_000);
    expect(texts.join('')).toBe('&lt;a>'.repeat(5000));

    for (const index of accepted.keys())
      expect((await echoOf(team, {}, `2.${index + 1}`)).body.status).toBe('duplicate');
    expect((await reply()).id).toBe(id);
  });

  it('fails as a whole when a part does, and posts no later part', async () => {
    const team = await asked({ 'POST /api/chat.postMessage': { ok: false, error: 'is_archived' } });
    const fate = await team.fateOf(team.reply('word '.repeat(6000)));
    expect([fate.status, fate.error, team.posts().length]).toEqual(['failed', 'Slack answered is_archived', 1]);
  });

  it('goes as plain text if Slack refuses the blocks that it makes of the Markdown', async () => {
    const team = await asked({
      'POST /api/chat.postMessage': ({ body }) => (body.text ? { ok: true } : { ok: false, error: 'invalid_blocks' }),
    });
    expect((await team.fateOf(team.reply('`<a>` <!here>'))).status).toBe('posted');
    expect(team.posts()[1].body.text).toBe('`&lt;a>` &lt;!here>');
  });

  it.each([
    ['Slack has said so', { ok: true, messages: [{ ts: '1.1' }] }, true],
    ['Slack no longer finds it', { ok: false, error: 'thread_not_found' }, false],
    ['only its placeholder is left', { ok: true, messages: [{ ts: '1.1', subtype: 'tombstone' }] }, false],
  ])('to a deleted message is not posted when %s', async (_name, thread, isTold) => {
    const team = await asked({ 'GET /api/conversations.replies': thread });
    if (isTold) await succeeded(team.send('9.9', { subtype: 'message_deleted', deleted_ts: '1.1' }));
    expect([await team.fateOf(team.reply('Hello')), team.posts()]).toMatchObject([NOT_POSTED, []]);
  });

  it.each([
    ['stays in its thread', { thread_ts: '1.1' }, true, { status: 'posted' }],
    ['is taken back if Slack puts it in the channel', {}, true, NOT_POSTED],
    ['says so if it cannot be taken back', {}, false, { error: expect.stringContaining('could not be removed') }],
  ])('that Slack was too busy to check %s', async (_name, place, isRemoved, fate) => {
    const team = await asked({
      'GET /api/conversations.replies': { ok: false, error: 'ratelimited' },
      'POST /api/chat.postMessage': { ok: true, ts: '2.1', message: { ts: '2.1', ...place } },
      'POST /api/chat.delete': { ok: isRemoved },
    });
    expect(await team.fateOf(team.reply('Hello'))).toMatchObject(fate);
    expect(team.posts()[1]?.body).toEqual(place.thread_ts ? undefined : { channel: 'C1', ts: '2.1' });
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
