import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { connect } from 'node:net';
import { json } from 'node:stream/consumers';
import { succeeded } from '../../support/client.js';
import { scratchFile } from '../../support/processes.js';
import { eventually, useReceiver } from '../../support/traffic.js';
import { CHOICE, PASSWORD, useVerdict } from '../../support/verdict.js';
import { manifest } from '../../support/workbench.js';
import { daemonTeam, recorder } from './support.js';

const verdict = useVerdict();
const receiver = useReceiver();

it('is true through offline, ready, pending sync, unsupported, needs review and access revoked', async () => {
  const team = await daemonTeam(verdict, receiver);
  const { gate, owner } = team;
  expect(gate.status).toMatchObject({
    state: 'daemon_offline',
    problems: [expect.stringContaining('Run verdict daemon')],
  });

  const config = scratchFile(
    'daemon.json',
    JSON.stringify({ agents: { worker: { command: ['true'] }, second: { command: ['true'] } } }),
  );
  const daemon = await team.start(['--config', config]);
  expect(await team.statusOf(gate)).toMatchObject({ state: 'ready', problems: [] });

  daemon.child.kill('SIGSTOP');
  const gateFor = async (agent) => {
    await team.create('Agent', agent, { daemon: 'box' });
    return team.create('Binding', agent, { ...gate.spec, agent });
  };
  const [second, third] = await Promise.all([gateFor('second'), gateFor('third')]).finally(() =>
    daemon.child.kill('SIGCONT'),
  );
  expect([second.status.state, third.status.state]).toEqual(['pending_sync', 'pending_sync']);
  await team.becomes(second, 'ready');
  expect((await team.becomes(third, 'unsupported')).problems).toEqual([
    "The daemon 'box' has no command for 'third'. Add one on its machine",
  ]);

  await succeeded(owner.put(team.risk.path, manifest('Decision', 'risk', { ...team.risk.spec, question: CHOICE })));
  expect((await team.statusOf(gate)).state).toBe('needs_review');
  await succeeded(owner.put(team.risk.path, manifest('Decision', 'risk', team.risk.spec)));
  await succeeded(owner.delete(team.model.path));
  expect((await team.statusOf(gate)).state).toBe('access_revoked');
  await succeeded(owner.post(`${team.base}/models`, team.model.document));
  expect((await team.statusOf(gate)).state).toBe('ready');

  await daemon.stop('SIGKILL');
  await team.becomes(gate, 'daemon_offline');
});

it('is unsupported while the daemon speaks another protocol', async () => {
  const team = await daemonTeam(verdict, receiver);
  // Passes a real daemon's connection on, with the version that an older one would give.
  const older = createServer().on('upgrade', ({ url, headers }, socket) => {
    const lines = Object.entries({ ...headers, 'verdict-daemon-protocol': '0' }).map(
      (pair) => `${pair.join(': ')}\r\n`,
    );
    const server = connect(Number(new URL(verdict.url).port), '127.0.0.1');
    server.write(`GET ${url} HTTP/1.1\r\n${lines.join('')}\r\n`);
    socket
      .on('error', () => server.destroy())
      .pipe(server)
      .on('error', () => socket.destroy())
      .pipe(socket);
  });
  await once(older.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    older.close();
  });

  team.launch(['--', 'true'], { VERDICT_URL: `http://127.0.0.1:${older.address().port}` });
  expect((await team.becomes(team.gate, 'unsupported')).problems[0]).toContain('speaks another protocol');
  await team.say('x');
  expect(await team.list('events')).toMatchObject([{ status: 'held', hold: { reason: 'unsupported' } }]);
});

it("keeps a shared bot running while one agent's daemon is away, and delivers when it is back", async () => {
  const team = await daemonTeam(verdict, receiver);
  await team.owner.delete(team.gate.path);
  const other = await team.agent('other');
  const list = [{ when: { values: [true] }, then: { agent: 'worker' } }];
  const spec = {
    use: 'shared_bot',
    connector: 'chat',
    channels: ['help'],
    agents: ['worker', 'other'],
    decision: 'risk',
    rules: { list },
  };
  expect((await team.create('Binding', 'bot', spec)).status).toMatchObject({
    state: 'ready',
    problems: [expect.stringContaining('not connected')],
  });

  await team.send('for the worker');
  await team.send('@other for you');
  await eventually(() => expect(other.texts).toEqual(['@other for you']));
  await eventually(async () =>
    expect(await team.list('deliveries?agent=worker')).toMatchObject([
      { status: 'pending', lastError: expect.stringContaining('not connected') },
    ]),
  );
  await team.start(['--', ...recorder()]);
  await team.settled();
  expect(team.runs().map(({ text }) => text)).toEqual(['for the worker']);
});

it('takes the fallback runtime when the daemon says that it lacks the chosen model', async () => {
  const team = await daemonTeam(verdict, receiver);
  const rules = { list: [{ when: { values: [true] }, then: { model: 'large' } }], fallback: 'small' };
  await team.create('Binding', 'runtime', { use: 'runtime', agent: 'worker', decision: 'risk', rules });
  const agents = { worker: { command: recorder(), cwd: team.cwd, models: ['small'] } };
  await team.start(['--config', scratchFile('daemon.json', JSON.stringify({ agents }))]);

  await team.say('First', { id: 'root' });
  await team.say('Second', { threadId: 'root' });
  expect(team.runs().map(({ input, env }) => [env.VERDICT_MODEL, JSON.parse(input).data.runtimeReason])).toEqual([
    ['small', 'model_down'],
    ['small', 'session_pinned'],
  ]);
});

it('ends a daemon that another replaces, or whose token is renewed', async () => {
  const team = await daemonTeam(verdict, receiver);
  const first = await team.start(['--', 'true']);
  const second = team.launch(['--', 'true']);
  expect(await first.ended).toMatchObject({ code: 1, stderr: 'Another daemon has connected with this token\n' });

  expect((await succeeded(team.owner.post(`${team.box.path}/renew-secrets`))).status.state).toBe('daemon_offline');
  expect(await second.ended).toMatchObject({ code: 3 });
  expect(await team.launch(['--', 'true']).ended).toMatchObject({
    code: 3,
    stderr: expect.stringContaining('does not accept'),
  });
});

it('is for Owners to register, takes no command from the server, and is kept while it has agents', async () => {
  const maintainer = await verdict.user();
  const team = await daemonTeam(verdict, receiver, { members: [[maintainer, 'Maintainer']] });
  const post = (client, kind, spec) => client.post(`${team.base}/${kind.toLowerCase()}s`, manifest(kind, 'new', spec));

  expect((await post(maintainer, 'Daemon', {})).status).toBe(404);
  expect((await post(team.owner, 'Daemon', { command: ['sh'] })).body.detail).toContain(
    'spec.command is not a known field',
  );
  expect((await post(team.owner, 'Agent', { daemon: 'none' })).body.detail).toContain(
    'spec.daemon must name an existing Daemon',
  );
  expect((await post(team.owner, 'Agent', { daemon: 'box', webhook: { url: 'https://example.com' } })).status).toBe(
    400,
  );
  expect((await team.owner.delete(team.box.path)).status).toBe(409);
});

it('still serves an ordinary request that offers an upgrade, as Java clients do', async () => {
  const headers = {
    connection: 'Upgrade, HTTP2-Settings',
    upgrade: 'h2c',
    'http2-settings': '',
    'content-type': 'application/json',
  };
  const call = request(`${verdict.url}/api/auth/login`, { method: 'POST', headers, agent: false });
  const [response] = await once(call.end(JSON.stringify({ user_name: 'admin', password: PASSWORD })), 'response');
  expect(await json(response)).toMatchObject({ token_type: 'bearer' });
});
