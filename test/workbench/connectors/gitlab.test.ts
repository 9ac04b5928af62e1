import { HOOK_SECRET, postHook, signedHeaders, useReceiver } from '../../support/traffic.js';
import { useVerdict } from '../../support/verdict.js';
import { NOT_POSTED, platformTeam, repository, SECRET, TOKEN } from './fixtures.js';

const verdict = useVerdict();
const receiver = useReceiver();
const lastState = () => verdict.provider.lastCall.body.state;

const PROJECT = '/api/v4/projects/14';
const SUBJECT = {
  id: 901,
  iid: 3,
  title: 'Checkout',
  description: null,
  author_id: 1,
  state: 'opened',
  labels: [{ title: 'bug' }],
  updated_at: '2030-01-01 10:00:00 UTC',
};
const REQUEST = { ...SUBJECT, draft: false, last_commit: { id: 'h1' } };

const event = (kind, attributes, more = {}) => ({
  object_kind: kind,
  user: { id: 1, username: 'reporter' },
  project: { id: 14, path_with_namespace: 'acme/web/shop' },
  object_attributes: attributes,
  ...more,
});
const note = (id, text, attributes = {}, more: object = { issue: SUBJECT }) =>
  event('note', { id, note: text, noteable_type: 'Issue', updated_at: '2030-01-01 11:00:00 UTC', ...attributes }, more);

async function gitlabTeam(spec = {}) {
  const team = await platformTeam(verdict, receiver, { platform: 'gitlab', ...spec }, ...repository('acme/web/shop'));
  const send = (payload, token = SECRET) => postHook(team.source, payload, { 'x-gitlab-token': token });
  return { ...team, send, say: async (payload) => (await team.outcomesOf(send(payload)))[0] };
}

it('takes a secret token or a signing token', async () => {
  const [plain, signing] = [await gitlabTeam(), await gitlabTeam({ secret: HOOK_SECRET })];
  const body = JSON.stringify(event('push'));
  const statuses = [
    await plain.send(body),
    await plain.send(body, `${SECRET}x`),
    await postHook(plain.source, body),
    await postHook(signing.source, body, signedHeaders(body)),
    await postHook(signing.source, body, signedHeaders(`${body} `)),
  ].map(({ status }) => status);
  expect(statuses).toEqual([200, 401, 401, 200, 401]);
});

it('keeps an issue and a merge request of one number apart, and reads the commits and the diff', async () => {
  const team = await gitlabTeam();
  const path = `GET ${PROJECT}/merge_requests/3`;
  team.serve({
    [path]: { diff_refs: { base_sha: 'b1', head_sha: 'h1' } },
    [`${path}/notes`]: [],
    [`${path}/commits`]: [{ message: 'Second' }, { message: 'First' }],
    [`${path}/diffs`]: [
      { new_path: 'cart.ts', new_file: true, diff: '@@ -0,0 +1,2 @@\n+a\n+b\n' },
      { new_path: 'huge.json', diff: '', too_large: true },
    ],
  });
  expect((await team.say(event('issue', { ...SUBJECT, action: 'open' }))).binding).toBe('place-0');
  expect((await team.say(event('merge_request', { ...REQUEST, action: 'open' }))).binding).toBe('place-1');
  expect(lastState()).toMatchObject({
    repository: 'acme/web/shop',
    subject: { kind: 'pull_request', number: 3, author: 'reporter', labels: ['bug'], body: '' },
    currentMessage: { text: 'Checkout', time: '2030-01-01T10:00:00.000Z' },
    history: [],
    pullRequest: {
      commitMessages: ['First', 'Second'],
      files: [
        { path: 'cart.ts', status: 'added', additions: 2, deletions: 0, patch: '@@ -0,0 +1,2 @@\n+a\n+b\n' },
        { path: 'huge.json' },
      ],
    },
    context: { reasons: ['diff_truncated'] },
  });
  expect(team.api.calls[0].headers['private-token']).toBe(TOKEN);
});

it('says what an update changed, and judges each once', async () => {
  const team = await gitlabTeam();
  const pushed = event('merge_request', { ...REQUEST, action: 'update', oldrev: 'h0' });
  await team.say(pushed);
  await team.say(pushed);
  await team.say(event('merge_request', { ...REQUEST, action: 'update' }, { changes: { labels: {}, updated_at: {} } }));
  expect(team.worker.texts).toEqual([
    'Pull request #3 update (new commits): Checkout',
    'Pull request #3 update (labels): Checkout',
  ]);
});

it("reads earlier notes, without the system's and internal ones", async () => {
  const team = await gitlabTeam();
  const listed = (id, body, more = {}) => ({
    id,
    body,
    author: { username: 'helper' },
    created_at: `2030-01-01T10:0${id}:00Z`,
    ...more,
  });
  team.serve({
    [`GET ${PROJECT}/issues/3/notes`]: [
      listed(5, 'Now'),
      listed(4, 'Secret', { internal: true }),
      listed(3, 'added a label', { system: true }),
      listed(2, 'Second'),
      listed(1, 'First'),
    ],
  });
  await team.say(note(5, 'Now'));
  expect(lastState().history.map(({ text }) => text)).toEqual(['First', 'Second']);
  expect((await team.send(note(5, 'Now, edited', { action: 'update' }))).body.status).toBe('amended');
});

it('acknowledges what is not an open discussion of an issue or a merge request', async () => {
  const team = await gitlabTeam();
  for (const payload of [
    note(1, 'added a label', { system: true }),
    note(2, 'Secret', { internal: true }),
    note(3, 'Secret', {}, { issue: SUBJECT, event_type: 'confidential_note' }),
    note(4, 'On a commit', { noteable_type: 'Commit' }, {}),
    event('work_item', SUBJECT, { project: null }),
  ]) {
    expect(await team.send(payload)).toMatchObject({ status: 200, body: { status: 'ignored' } });
  }
});

it('posts a reply in which no line is a quick action, and knows it when it comes back', async () => {
  const team = await gitlabTeam();
  await team.say(note(1, 'Please merge', {}, { merge_request: REQUEST }));
  team.serve({ [`POST ${PROJECT}/merge_requests/3/notes`]: { id: 2 } });
  await team.reply('ok\n\n/\rmerge\n```\n/data 40G\n```\n/label ~done');
  await team.settled();
  const { body } = team.api.calls.at(-1).body;
  expect(body.split('-->\n\n')[1]).toBe('ok\n\n\\/merge\n```\n/data 40G\n```\n\\/label ~done');
  expect((await team.send(note(2, body, {}, { merge_request: REQUEST }))).body.status).toBe('duplicate');
});

it.each([
  ['a thread on the diff', 'DiffNote', '/discussions/ab12/notes'],
  ['any other thread', 'DiscussionNote', '/discussions/ab12/notes'],
  ['a lone comment', null, '/notes'],
])('answers %s where it is', async (_name, type, path) => {
  const team = await gitlabTeam();
  await team.say(note(1, 'Why?', { type, discussion_id: 'ab12' }, { merge_request: REQUEST }));
  team.serve({ [`POST ${PROJECT}/merge_requests/3${path}`]: { id: 2 } });
  expect((await team.fateOf(team.reply('Because'))).status).toBe('posted');
});

it('posts no reply to a deleted note, of which GitLab sends no event', async () => {
  const team = await gitlabTeam();
  await team.say(note(1, 'Help'));
  team.serve({ [`GET ${PROJECT}/issues/3`]: SUBJECT });
  expect([await team.fateOf(team.reply('Here')), team.posts()]).toMatchObject([NOT_POSTED, []]);
});

it("takes a label that the agents' own account sets for an echo", async () => {
  const team = await gitlabTeam({ botUserId: 'reporter' });
  const labelled = event('issue', { ...SUBJECT, action: 'update' }, { changes: { labels: {} } });
  expect((await team.say(labelled)).reason).toBe('echo');
});
