import { postHook, useReceiver } from '../../support/traffic.js';
import { useVerdict } from '../../support/verdict.js';
import { channel, hmac, platformTeam } from './fixtures.js';

const verdict = useVerdict();
const receiver = useReceiver();

const ISSUE = {
  id: 'i1',
  title: 'Checkout fails',
  description: 'Since noon',
  teamId: 't1',
  team: { id: 't1', name: 'Shop' },
};
const HOUR_MS = 3_600_000;
const commentOn = (issue, id, body) => ({ id, body, issueId: issue.id, issue });

async function linearTeam() {
  const team = await platformTeam(verdict, receiver, { platform: 'linear', botUserId: 'ours' }, channel('t1'));
  const send = (type, data, more = {}, secret?) => {
    const actor = { id: 'u1', type: 'user', name: 'Reporter' };
    const body = JSON.stringify({ type, action: 'create', data, actor, webhookTimestamp: Date.now(), ...more });
    return postHook(team.source, body, { 'linear-signature': hmac(body, secret) });
  };
  return { ...team, send, say: async (...event) => (await team.outcomesOf(send(...event)))[0] };
}

it('takes a team as a channel and an issue as a thread', async () => {
  const team = await linearTeam();
  expect((await team.say('Issue', ISSUE)).reason).toBe('rule_matched');
  expect((await team.send('Issue', ISSUE)).body.status).toBe('duplicate');
  expect((await team.say('Comment', commentOn(ISSUE, 'c1', 'Any news?'))).reason).toBe('joined_thread');
  expect(team.worker.received).toMatchObject([
    {
      message: { text: 'Checkout fails\n\nSince noon', sender: { id: 'u1' } },
      conversation: { id: 't1', name: 'Shop', threadId: 'i1' },
    },
    { message: { text: 'Any news?', quote: 'Checkout fails' }, conversation: { threadId: 'i1' } },
  ]);
});

it.each([
  ['our own comment', 'Comment', { id: 'ours', type: 'user' }, 'echo'],
  ["an integration's comment", 'Comment', { id: 'app', type: 'integration' }, 'from_bot'],
  ["an external user's comment", 'Comment', { id: 'x1', type: 'externalUser' }, 'rule_matched'],
  ['an issue of our own', 'Issue', { id: 'ours', type: 'user' }, 'rule_matched'],
  ["an integration's issue", 'Issue', { id: 'app', type: 'integration' }, 'rule_matched'],
])('records %s', async (_name, type, actor, reason) => {
  const team = await linearTeam();
  expect((await team.say(type, type === 'Issue' ? ISSUE : commentOn(ISSUE, 'c1', 'Done'), { actor })).reason).toBe(
    reason,
  );
});

it('judges neither an update nor what is not about an issue', async () => {
  const team = await linearTeam();
  await team.say('Issue', ISSUE);
  const receipts = [
    await team.send('Issue', { ...ISSUE, description: null }, { action: 'update' }),
    await team.send('Comment', { id: 'c1', body: 'On a project update' }),
    await team.send('Cycle', { id: 'y1' }),
  ];
  expect(receipts.map(({ status, body }) => [status, body.status])).toEqual([
    [200, 'amended'],
    [200, 'ignored'],
    [200, 'ignored'],
  ]);
  expect(await team.list('events')).toMatchObject([{ message: { text: 'Checkout fails' } }]);
});

it('refuses another secret, and a timestamp that is older than any retry, ahead or missing', async () => {
  const team = await linearTeam();
  expect((await team.send('Issue', ISSUE, {}, 'another')).status).toBe(401);
  expect((await team.send('Issue', ISSUE, { webhookTimestamp: Date.now() - 9 * HOUR_MS })).status).toBe(401);
  expect((await team.send('Issue', ISSUE, { webhookTimestamp: Date.now() + HOUR_MS })).status).toBe(401);
  expect((await team.send('Issue', ISSUE, { webhookTimestamp: undefined })).status).toBe(401);
});

it('accepts a retry for as long as Linear sends them, and stores it once', async () => {
  const team = await linearTeam();
  const retry = async (ageMs) =>
    (await team.send('Issue', ISSUE, { webhookTimestamp: Date.now() - ageMs })).body.status;
  expect([await retry(61_000), await retry(7.1 * HOUR_MS)]).toEqual(['stored', 'duplicate']);
});

it("takes a comment that an integration brings from an external user for that person's", async () => {
  const team = await linearTeam();
  const data = { ...commentOn(ISSUE, 'c1', 'Any news?'), externalUserId: 'x1', externalUser: { name: 'Customer' } };
  await team.say('Comment', data, { actor: { id: 'app', type: 'integration', name: 'Slack' } });
  expect(team.worker.received.map(({ message }) => message.sender)).toEqual([{ id: 'x1', name: 'Customer' }]);
});
