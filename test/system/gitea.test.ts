import { accessOf, NOT_POSTED, SECRET } from '../workbench/connectors/fixtures.js';
import { CATEGORY, edit, readTheMessage, rule, textsOf } from '../traffic/fixtures.js';
import { succeeded } from '../support/client.js';
import { eventually, trafficTeam, useReceiver } from '../support/traffic.js';
import { useVerdict } from '../support/verdict.js';
import { startGitea } from './gitea-server.js';

const verdict = useVerdict();
const receiver = useReceiver();
beforeEach(() => verdict.provider.handle(readTheMessage));

const REPOSITORY = '/repos/acme/shop';
let gitea, owner, team, connector, money, repair;

beforeAll(async () => {
  gitea = await startGitea(['owner', 'maintainer', 'teammate', 'reader', 'team-reader', 'stranger']);
  ({ owner } = gitea.users);
  await succeeded(owner.post('/orgs', { username: 'acme' }));
  await succeeded(owner.post('/orgs/acme/repos', { name: 'shop', auto_init: true, default_branch: 'main' }));
  await succeeded(owner.put(`${REPOSITORY}/collaborators/maintainer`, { permission: 'write' }));
  await succeeded(owner.put(`${REPOSITORY}/collaborators/reader`, { permission: 'read' }));
  const rights = {
    includes_all_repositories: true,
    units_map: { 'repo.code': 'write', 'repo.issues': 'write', 'repo.pulls': 'write' },
  };
  const writers = await succeeded(owner.post('/orgs/acme/teams', { name: 'writers', permission: 'write', ...rights }));
  await succeeded(owner.put(`/teams/${writers.id}/members/teammate`));

  team = await trafficTeam(verdict, receiver);
  // A person's own token, with the scopes that the set-up page asks for.
  const token = gitea.tokenOf('maintainer', 'write:issue,read:repository');
  connector = await team.create('Connector', 'gitea', { platform: 'gitea', secret: SECRET, baseUrl: gitea.url, token });
  [money, repair] = [await team.agent('money'), await team.agent('repair')];
  await team.decision('category', { question: CATEGORY });
  const rules = { list: [rule({ billing: 0.5 }, { agent: 'money' }), rule({ technical: 0.5 }, { agent: 'repair' })] };
  for (const events of ['issues', 'pull_requests']) {
    await team.create('Binding', events, {
      use: 'repository',
      connector: 'gitea',
      repository: 'acme/shop',
      events,
      decision: 'category',
      rules,
    });
  }
  const config = { url: connector.status.webhookUrl, content_type: 'json', secret: SECRET };
  await succeeded(
    owner.post(`${REPOSITORY}/hooks`, {
      type: 'gitea',
      active: true,
      events: ['issues', 'issue_comment', 'pull_request'],
      config,
    }),
  );
});
afterAll(() => gitea?.stop());

/** Waits for the state that the model is asked about, and then until all is delivered. */
async function judged(isWanted) {
  const states = () => verdict.provider.calls.map(({ body }) => body.state);
  await eventually(() => expect(states().some(isWanted)).toBe(true), 60_000);
  await team.settled();
  return states().find(isWanted);
}

const judgedText = (start) => judged(({ currentMessage }) => currentMessage.text.startsWith(start));

it('gives an issue to the right agent, posts its reply, and does not judge that reply', async () => {
  const { number } = await succeeded(
    gitea.users.stranger.post(`${REPOSITORY}/issues`, { title: 'A billing question', body: 'Charged twice' }),
  );
  expect(await judgedText('A billing')).toMatchObject({
    source: 'gitea',
    subject: { kind: 'issue', author: 'stranger' },
    context: { partial: false },
  });
  expect([money.texts, repair.texts]).toEqual([['A billing question\n\nCharged twice'], []]);

  const comments = `${REPOSITORY}/issues/${number}/comments`;
  await succeeded(
    money.client.post(`/api/v1/deliveries/${money.received[0].id}/replies`, {
      text: 'Our billing team will refund it',
    }),
  );
  await team.settled();
  expect(await succeeded(owner.get(comments))).toMatchObject([
    { body: expect.stringMatching(/\nOur billing team will refund it$/), user: { login: 'maintainer' } },
  ]);

  // The reply has come back by the time that this later comment by the same account has been handled.
  await succeeded(gitea.users.maintainer.post(comments, { body: 'It was a technical fault' }));
  const { history } = await judgedText('It was');
  expect(textsOf(history)).toEqual(['A billing question\n\nCharged twice', 'Our billing team will refund it']);
  expect([money.calls.length, repair.texts, verdict.provider.calls.length]).toEqual([
    1,
    ['It was a technical fault'],
    2,
  ]);
  expect(await team.list('events')).toHaveLength(3);
});

// Gitea works through pushes in the background, and so may add a `synchronized` event for one from before the opening.
it('judges a pull request with its commits and diff, then a push, a comment and a review', async () => {
  const commit = (path, text, more) =>
    succeeded(owner.post(`${REPOSITORY}/contents/${path}`, { content: btoa(text), ...more }));
  await commit('cart.ts', 'export const total = 1;\n', { message: 'Add the cart', new_branch: 'fix' });
  await commit('größe.ts', 'export const size = 2;\n', { message: 'Add the size', branch: 'fix' });
  const { number, head } = await succeeded(
    owner.post(`${REPOSITORY}/pulls`, { title: 'A technical fix', head: 'fix', base: 'main' }),
  );
  expect(await judgedText('A technical fix')).toMatchObject({
    pullRequest: {
      headSha: head.sha,
      commitMessages: ['Add the cart\n', 'Add the size\n'],
      files: [
        { path: 'cart.ts', status: 'added', additions: 1, patch: '@@ -0,0 +1 @@\n+export const total = 1;' },
        { path: 'größe.ts' },
      ],
    },
    context: { partial: false },
  });
  expect([repair.texts.includes('A technical fix'), money.texts.includes('A technical fix')]).toEqual([true, false]);

  const pushed = await commit('tax.ts', 'export const tax = 3;\n', { message: 'Add the tax', branch: 'fix' });
  expect(await judged(({ pullRequest }) => pullRequest?.headSha === pushed.commit.sha)).toMatchObject({
    event: { action: 'synchronized' },
    pullRequest: { files: [{}, {}, { path: 'tax.ts' }] },
  });

  await succeeded(owner.post(`${REPOSITORY}/issues/${number}/comments`, { body: 'Does it touch billing?' }));
  await judgedText('Does it');
  await succeeded(
    gitea.users.maintainer.post(`${REPOSITORY}/pulls/${number}/reviews`, {
      event: 'REQUEST_CHANGES',
      body: 'billing breaks',
    }),
  );
  await judgedText('Review');
  expect(money.received.slice(-2)).toMatchObject([
    { message: { text: 'Does it touch billing?' }, repository: { events: 'pull_requests', subject: { number } } },
    { message: { text: 'Review: rejected\n\nbilling breaks', sender: { id: 'maintainer' } } },
  ]);
  expect((await succeeded(team.owner.get(connector.path))).status.lastRefusal).toBeNull();
});

it('posts no reply to a comment whose deletion never came', async () => {
  const { number } = await succeeded(owner.post(`${REPOSITORY}/issues`, { title: 'To be commented on' }));
  const comments = `${REPOSITORY}/issues/${number}/comments`;
  const { id } = await succeeded(owner.post(comments, { body: 'Wrong billing issue' }));
  await judgedText('Wrong billing');
  const [hook] = await succeeded(owner.get(`${REPOSITORY}/hooks`));
  const setActive = (active) =>
    succeeded(owner.request('PATCH', `${REPOSITORY}/hooks/${hook.id}`, { active, events: hook.events }));
  await setActive(false);
  await succeeded(owner.delete(`${REPOSITORY}/issues/comments/${id}`));
  await setActive(true);

  await succeeded(money.client.post(`/api/v1/deliveries/${money.received.at(-1).id}/replies`, { text: 'Refunded' }));
  await team.settled();
  expect([await team.list('events?status=failed'), await succeeded(owner.get(comments))]).toMatchObject([
    [NOT_POSTED],
    [],
  ]);
});

describe('who may write', () => {
  const EXPECTED = {
    owner: true,
    maintainer: true,
    teammate: true,
    reader: false,
    'team-reader': false,
    stranger: false,
  };
  const events = new Map();
  const answers = async () =>
    Object.fromEntries(await Promise.all([...events].map(async ([name, id]) => [name, await accessOf(verdict, id)])));

  it("is known to a writer's token while every team may write", async () => {
    for (const name of Object.keys(EXPECTED)) {
      const title = `From ${name}.`;
      await succeeded(gitea.users[name].post(`${REPOSITORY}/issues`, { title }));
      await judgedText(title);
      events.set(name, (await team.list('events')).find(({ message }) => message?.text === title).id);
    }
    expect(await answers()).toEqual(EXPECTED);
  });

  it("takes an owner's token once a team only reads", async () => {
    const rights = { includes_all_repositories: true, units_map: { 'repo.code': 'read', 'repo.pulls': 'read' } };
    const readers = await succeeded(owner.post('/orgs/acme/teams', { name: 'readers', permission: 'read', ...rights }));
    await succeeded(owner.put(`/teams/${readers.id}/members/team-reader`));
    const unknown = { result: 'failed', cause: expect.stringContaining('read:organization') };
    expect(await answers()).toEqual({ ...EXPECTED, owner: unknown, teammate: unknown, 'team-reader': unknown });

    await edit(team.owner, connector, {
      token: gitea.tokenOf('owner', 'write:issue,read:repository,read:organization'),
    });
    expect(await answers()).toEqual(EXPECTED);
  });

  it("is known in a person's repository", async () => {
    await succeeded(owner.post('/user/repos', { name: 'notes' }));
    const config = { url: connector.status.webhookUrl, content_type: 'json', secret: SECRET };
    await succeeded(
      owner.post('/repos/owner/notes/hooks', { type: 'gitea', active: true, events: ['issues'], config }),
    );
    for (const [name, permission] of [
      ['maintainer', 'write'],
      ['reader', 'read'],
    ]) {
      const title = `A note from ${name}`;
      await succeeded(owner.put(`/repos/owner/notes/collaborators/${name}`, { permission }));
      await succeeded(gitea.users[name].post('/repos/owner/notes/issues', { title }));
      const id = await eventually(
        async () => (await team.list('events')).find(({ message }) => message?.text === title).id,
      );
      expect(await accessOf(verdict, id)).toBe(permission === 'write');
    }
  });
});
