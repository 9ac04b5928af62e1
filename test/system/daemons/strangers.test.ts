import { createHmac, randomUUID } from 'node:crypto';
import { succeeded } from '../../support/client.js';
import { eventually, postHook, useReceiver } from '../../support/traffic.js';
import { useVerdict } from '../../support/verdict.js';
import { manifest } from '../../support/workbench.js';
import { daemonTeam, recorder } from './support.js';

const verdict = useVerdict();
const receiver = useReceiver();
const SECRET = 'a secret that GitHub signs with';

const sayWhoWrites = ({ path }) => {
  const login = /collaborators\/(\w+)\/permission/.exec(path)?.[1];
  return login ? { permission: login === 'member' ? 'write' : 'none' } : [];
};

/** Its daemon's agent, and any others, watch the issues of one repository. */
async function watchedRepository(others = []) {
  const team = await daemonTeam(verdict, receiver);
  const host = receiver.endpoint();
  host.handle(sayWhoWrites);
  const github = await team.create('Connector', 'github', {
    platform: 'github',
    secret: SECRET,
    baseUrl: host.url,
    token: 'ghp_x',
  });
  const hooks = await Promise.all(others.map((name) => team.agent(name)));
  const binding = await team.create('Binding', 'issues', {
    use: 'repository',
    connector: 'github',
    repository: 'acme/lift',
    events: 'issues',
    agents: ['worker', ...others],
    authors: ['Friend'],
    decision: 'risk',
    rules: { list: [{ when: { values: [true] }, then: { agent: 'worker' } }] },
  });
  let number = 0;
  function open(login) {
    const user = { login, type: 'User' };
    const issue = {
      id: ++number,
      number,
      title: login,
      body: login,
      user,
      author_association: 'NONE',
      state: 'open',
    };
    const body = JSON.stringify({
      action: 'opened',
      issue,
      repository: { id: 7, full_name: 'acme/lift' },
      sender: user,
    });
    const signature = `sha256=${createHmac('sha256', SECRET).update(body).digest('hex')}`;
    return succeeded(
      postHook(github, body, {
        'x-github-event': 'issues',
        'x-github-delivery': randomUUID(),
        'x-hub-signature-256': signature,
      }),
    );
  }
  const senders = () => team.runs().map(({ input }) => JSON.parse(input).data.message.sender.id);
  return { ...team, host, github, binding, hooks, open, senders };
}

it("holds events while the daemon is away, then runs them in order, but never a stranger's, in an outage either", async () => {
  const repository = await watchedRepository();
  await repository.open('member');
  await eventually(async () => expect((await repository.statusOf(repository.binding)).heldEvents).toBe(1));
  await repository.open('stranger');
  await repository.open('friend');
  await eventually(async () =>
    expect(await repository.statusOf(repository.binding)).toMatchObject({ state: 'daemon_offline', heldEvents: 3 }),
  );

  verdict.provider.reply({}, 503);
  await repository.start(['--', ...recorder()]);
  await eventually(async () => expect((await repository.statusOf(repository.binding)).heldEvents).toBe(0));
  await repository.settled();
  expect(repository.senders()).toEqual(['member', 'friend']);
  expect((await repository.list('evaluations?binding=issues')).map(({ outcome }) => outcome)).toEqual([
    'fallback',
    'blocked',
    'fallback',
  ]);
});

it.each([502, 429, 401])(
  'holds an event while the code host answers %i about its sender, and asks again',
  async (status) => {
    const repository = await watchedRepository();
    await repository.start(['--', ...recorder()]);
    repository.host.answer(status, { 'retry-after': '1' });
    await repository.open('member');
    await repository.open('stranger');
    await repository.settled();
    expect(await repository.list('events')).toMatchObject(
      Array(2).fill({ hold: { reason: 'sender_unknown', waitsFor: 'repair' } }),
    );
    expect((await repository.statusOf(repository.github)).lastAccessFailure.cause).toContain(String(status));

    repository.host.handle(sayWhoWrites);
    await eventually(async () => expect(await repository.list('events?status=held')).toEqual([]));
    await repository.settled();
    expect(repository.senders()).toEqual(['member']);
  },
);

it("lets a webhook agent have a stranger's event, but not once it has moved to a daemon", async () => {
  const repository = await watchedRepository(['triage']);
  const [triage] = repository.hooks;
  await repository.start(['--', ...recorder()]);
  verdict.provider.reply({}, 503);
  await repository.open('stranger');
  await repository.settled();
  expect(triage.calls).toHaveLength(1);

  await succeeded(repository.owner.put(triage.path, manifest('Agent', 'triage', { daemon: 'box' })));
  const [delivery, ...others] = await repository.list('deliveries');
  await succeeded(repository.owner.post(`${repository.base}/deliveries/${delivery.id}/redeliver`));
  await repository.settled();
  expect(await repository.list('deliveries')).toMatchObject([
    { status: 'dead', lastError: "A stranger's event may not start a command" },
  ]);
  expect([others, repository.senders()]).toEqual([[], []]);
});
