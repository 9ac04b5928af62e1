import { createHmac } from 'node:crypto';
import { Webhook } from 'standardwebhooks';
import { succeeded } from '../../support/client.js';
import {
  eventually,
  HOOK_SECRET,
  postHook,
  sendMessage,
  signedHeaders,
  trafficTeam,
  useReceiver,
} from '../../support/traffic.js';
import { useVerdict } from '../../support/verdict.js';
import { statusOf } from '../../traffic/fixtures.js';
import { NOT_POSTED } from './fixtures.js';

const verdict = useVerdict();
const receiver = useReceiver();

async function gatedTeam() {
  const team = await trafficTeam(verdict, receiver);
  const desk = await team.agent('desk');
  await team.decision('needs-reply');
  await team.create('Binding', 'gate', {
    use: 'channel',
    connector: 'chat',
    channels: ['help'],
    agent: 'desk',
    decision: 'needs-reply',
    rules: { when: { values: [true] } },
  });
  return { team, desk };
}

it('takes a signed message through the model to its agent, and posts the reply back signed', async () => {
  const { team, desk } = await gatedTeam();
  const message = {
    id: 'm1',
    sender: { id: 'u1', name: 'Customer' },
    channelName: 'Help',
    time: '2030-01-01T00:00:00Z',
  };
  expect(await team.say('The lift is stuck', message)).toMatchObject({ outcome: 'matched', agents: ['desk'] });
  expect(desk.received).toMatchObject([
    {
      agent: 'desk',
      message: { id: 'm1', text: 'The lift is stuck', sender: { id: 'u1', name: 'Customer' } },
      conversation: { id: 'help', name: 'Help', threadId: 'm1', platform: 'generic', connector: 'chat' },
    },
  ]);

  await succeeded(desk.client.post(`/api/v1/deliveries/${desk.received[0].id}/replies`, { text: 'On our way' }));
  await team.settled();
  const [{ text, headers }] = team.platform.calls;
  expect(new Webhook(HOOK_SECRET).verify(text, headers)).toEqual({
    type: 'reply.created',
    timestamp: expect.any(String),
    data: { id: headers['webhook-id'], channel: 'help', threadId: 'm1', agent: 'desk', text: 'On our way' },
  });
});

it('gives a message one identity, even when its copies come at once', async () => {
  const { team, desk } = await gatedTeam();
  const receipts = await Promise.all(Array.from({ length: 8 }, () => succeeded(team.send('Hello', { id: 'm1' }))));
  await team.settled();
  expect(receipts.filter(({ status }) => status !== 'duplicate')).toMatchObject([{ status: 'stored' }]);
  expect(new Set(receipts.map(({ eventId }) => eventId)).size).toBe(1);
  expect([verdict.provider.calls.length, desk.calls.length]).toEqual([1, 1]);
  expect((await team.send('Hello', { id: 'm1', channel: 'other' })).body.status).toBe('stored');
});

it('acknowledges a message while the model is still answering', async () => {
  const { team, desk } = await gatedTeam();
  let answer;
  verdict.provider.handle(() => new Promise((resolve) => (answer = resolve)));
  const { eventId } = await succeeded(team.send('Hello'));
  await eventually(() => expect(answer).toBeDefined());
  expect(await team.list('events')).toMatchObject([{ id: eventId, status: 'pending' }]);

  answer({ model: 'jev', answers: { 'needs-reply': { type: 'noul', noul: 1 } } });
  await team.settled();
  expect(desk.texts).toEqual(['Hello']);
});

describe('a request that is refused', () => {
  const body = JSON.stringify({ id: 'm1', channel: 'help', text: 'Hello', sender: { id: 'u1' } });
  const signed = (text, options?) => [text, signedHeaders(text, options)];
  const minutesAway = (minutes) => new Date(Date.now() + minutes * 60_000);
  let team;
  beforeAll(async () => {
    team = await trafficTeam(verdict, receiver);
  });

  it.each([
    ['no signature', () => [body, {}], 401, 'The webhook-id header is missing'],
    [
      'another secret',
      () => signed(body, { secret: 'whsec_b3RoZXI=' }),
      401,
      'webhook-signature header does not match',
    ],
    ['the same JSON in other bytes', () => [`${body} `, signedHeaders(body)], 401, 'does not match'],
    ['a short signature', () => [body, { ...signedHeaders(body), 'webhook-signature': 'v1,é' }], 401, 'does not match'],
    ['an old timestamp', () => signed(body, { at: minutesAway(-6) }), 401, 'within 300 seconds'],
    ['a future timestamp', () => signed(body, { at: minutesAway(6) }), 401, 'within 300 seconds'],
    ['no JSON', () => signed('{'), 422, 'is not valid JSON'],
    ['no object', () => signed('null'), 422, 'must be an object'],
    ['no sender', () => signed('{"id":"1","channel":"c","text":""}'), 422, 'sender is required'],
    ['a mistyped field', () => signed(body.replace('{', '{"thread":"t",')), 422, 'thread is not a known field'],
    ['too many bytes', () => signed(' '.repeat(5 * 1024 * 1024 + 1)), 413, 'exceeds the limit of 5242880 bytes'],
  ])('for %s stores nothing, and its cause shows on the connector', async (_name, request, status, cause) => {
    expect((await postHook(team.connector, ...request())).status).toBe(status);
    expect((await team.owner.get(team.connector.path)).body.status).toMatchObject({
      lastEventAt: null,
      lastRefusal: { at: expect.any(String), cause: expect.stringContaining(cause) },
    });
  });
});

it('accepts any one of several signatures, as during a change of secret', async () => {
  const team = await trafficTeam(verdict, receiver);
  const body = JSON.stringify({ id: 'm1', channel: 'help', text: '', sender: { id: 'u1' } });
  const headers = signedHeaders(body);
  headers['webhook-signature'] = `v1,b2xk ${headers['webhook-signature']}`;
  expect((await postHook(team.connector, body, headers)).body.status).toBe('stored');
  expect((await team.owner.get(team.connector.path)).body.status.lastEventAt).toEqual(expect.any(String));
});

it('answers 404 at the address of a deleted connector', async () => {
  const team = await trafficTeam(verdict, receiver);
  await succeeded(team.owner.delete(team.connector.path));
  expect(await sendMessage(team.connector, { text: 'Hello' })).toMatchObject({
    status: 404,
    body: { detail: 'No connector has this address' },
  });
});

it('replaces a NUL or half an emoji, in any field', async () => {
  const { team, desk } = await gatedTeam();
  await team.say('a\0b \ud83d', { sender: { id: 'u1', name: 'Cut \ud83d' }, mentions: ['\0'] });
  expect(desk.received[0].message).toMatchObject({ text: 'a\ufffdb \ufffd', sender: { name: 'Cut \ufffd' } });
});

it('replaces an emoji that was cut between its bytes', async () => {
  const { team, desk } = await gatedTeam();
  const body = Buffer.from('{"id":"m1","channel":"help","sender":{"id":"u1"},"text":"a\xf0\x9f"}', 'latin1');
  const headers = signedHeaders('');
  // The reference library signs only text.
  const signature = createHmac('sha256', Buffer.from(HOOK_SECRET.slice('whsec_'.length), 'base64'))
    .update(`${headers['webhook-id']}.${headers['webhook-timestamp']}.`)
    .update(body);
  await team.outcomesOf(
    postHook(team.connector, body, { ...headers, 'webhook-signature': `v1,${signature.digest('base64')}` }),
  );
  expect(desk.texts).toEqual(['a\ufffd']);
});

it("takes a secret without whsec_ as the reference library's raw format does", async () => {
  const team = await trafficTeam(verdict, receiver);
  const secret = 'sixteen or more characters';
  const connector = await team.create('Connector', 'plain', { platform: 'generic', secret });
  const body = JSON.stringify({ id: 'm1', channel: 'help', text: 'Hello', sender: { id: 'u1' } });
  const now = new Date();
  const headers = signedHeaders(body, { at: now });
  headers['webhook-signature'] = new Webhook(secret, { format: 'raw' }).sign(headers['webhook-id'], now, body);
  expect((await postHook(connector, body, headers)).status).toBe(200);
});

it('passes files on, and names them to the model', async () => {
  const { team, desk } = await gatedTeam();
  const files = [{ id: 'f1', name: 'screen.png', type: 'image/png', url: 'https://chat.example/f1' }];
  await team.say('Look', { files });
  expect(desk.received[0].message).toMatchObject({ text: 'Look\n[file: screen.png]', files });
});

describe('a reply', () => {
  async function answering() {
    const { team, desk } = await gatedTeam();
    await team.say('Helo', { id: 'm1' });
    const reply = (more = {}) =>
      desk.client.post(`/api/v1/deliveries/${desk.received[0].id}/replies`, { text: 'Here', ...more });
    return { team, reply };
  }

  it('is posted to an edited message, and not to a deleted one', async () => {
    const { team, reply } = await answering();
    for (const change of ['edited', 'deleted']) {
      expect((await team.send('Hello', { id: 'm1', change })).body.status).toBe('amended');
      await succeeded(reply());
      await team.settled();
    }
    expect((await team.list('events')).slice(0, 2)).toMatchObject([NOT_POSTED, { status: 'posted' }]);
    expect(team.platform.calls).toHaveLength(1);
  });

  it('that fails shows on the connector, until one is posted', async () => {
    const { team, reply } = await answering();
    const failureAfter = async (status) => {
      team.platform.answer(status);
      await succeeded(reply());
      await team.settled();
      return (await statusOf(team, team.connector)).lastReplyFailure;
    };
    expect(await failureAfter(404)).toEqual({ at: expect.any(String), cause: 'The platform answered 404' });
    expect(await failureAfter(200)).toBeNull();
  });

  it('can be sent again under its key when it was the last that a delivery may have', async () => {
    const { team, reply } = await answering();
    for (let count = 1; count < 100; count++) await succeeded(reply());
    const { id } = await succeeded(reply({ idempotencyKey: 'last' }));
    expect([(await reply({ idempotencyKey: 'last' })).body.id, (await reply()).status]).toEqual([id, 409]);
    await team.settled();
  });

  it('waits for a platform that is away for longer than it retries other failures', async () => {
    await verdict.restart({ VERDICT_DELIVERY_RETRY_MS: '500' });
    const [away, broken] = [await answering(), await answering()];
    away.team.platform.handle(
      (_call, response) => void response.writeHead(away.team.platform.calls.length > 2 ? 200 : 503).end(),
    );
    broken.team.platform.answer(500);
    await Promise.all([away, broken].map(({ team, reply }) => succeeded(reply()).then(() => team.settled(25_000))));
    expect([(await away.team.list('events'))[0], (await broken.team.list('events'))[0]]).toMatchObject([
      { status: 'posted' },
      { status: 'failed', error: 'The platform answered 500' },
    ]);
  });
});
