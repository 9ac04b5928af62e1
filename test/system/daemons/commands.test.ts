import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { succeeded } from '../../support/client.js';
import { runCli, scratchFile } from '../../support/processes.js';
import { eventually, useReceiver } from '../../support/traffic.js';
import { useVerdict } from '../../support/verdict.js';
import { daemonTeam, recorder } from './support.js';

const verdict = useVerdict();
const receiver = useReceiver();

it('gives a command the event on stdin and its runtime in the environment, and none of our secrets', async () => {
  const team = await daemonTeam(verdict, receiver);
  const then = { runtime: 'codex', model: 'large', effort: 'high', approval: 'never', fast: false };
  const rules = { list: [{ when: { values: [true] }, then }], fallback: { model: 'small' } };
  await team.create('Binding', 'runtime', { use: 'runtime', agent: 'worker', decision: 'risk', rules });
  const secrets = { VERDICT_SECRET_KEY: 's', TYPESAFE_API_KEY: 's', COPY: team.box.status.secrets.token };
  await team.start(['--keep-env', 'OWN_API_KEY', '--', ...recorder("console.log('Not a reply')")], {
    ...secrets,
    OWN_API_KEY: 'own',
  });

  const text = '$(touch pwned); `touch pwned` "\' && touch pwned';
  await team.say(text);
  const [{ input, env }] = team.runs();
  const [delivery] = await team.list('deliveries');
  expect(JSON.parse(input).data).toMatchObject({ id: delivery.id, agent: 'worker', message: { text } });
  expect(env).toEqual({
    PATH: process.env.PATH,
    HOME: team.cwd,
    OWN_API_KEY: 'own',
    VERDICT_AGENT: 'worker',
    VERDICT_DELIVERY_ID: delivery.id,
    VERDICT_RUNTIME: 'codex',
    VERDICT_MODEL: 'large',
    VERDICT_EFFORT: 'high',
    VERDICT_APPROVAL: 'never',
    VERDICT_FAST: 'false',
  });
  expect([delivery.status, existsSync(join(team.cwd, 'pwned')), team.platform.calls]).toEqual(['delivered', false, []]);
});

it("posts a command's output as the reply where its owner opted in, and keeps a thread in order", async () => {
  const team = await daemonTeam(verdict, receiver);
  mkdirSync(join(team.cwd, 'conf'));
  const command = recorder("setTimeout(() => console.log('Re: ' + text), text === 'first' ? 300 : 0)");
  writeFileSync(
    join(team.cwd, 'conf/daemon.json'),
    JSON.stringify({ agents: { worker: { command, cwd: '..', reply: true, concurrency: 4 } } }),
  );
  await team.start(['--config', 'conf/daemon.json']);

  await succeeded(team.send('first', { id: 'root' }));
  await team.say('second', { threadId: 'root' });
  expect(team.platform.received).toMatchObject([
    { agent: 'worker', threadId: 'root', text: 'Re: first' },
    { agent: 'worker', threadId: 'root', text: 'Re: second' },
  ]);
});

it('runs no more at once than it is allowed to', async () => {
  const team = await daemonTeam(verdict, receiver);
  // Making a folder fails if it is there, so two runs at once would fail one.
  await team.start(['--', ...recorder("fs.mkdirSync('lock'); setTimeout(() => fs.rmdirSync('lock'), 100)")]);
  await Promise.all(['a', 'b', 'c'].map((text) => succeeded(team.send(text))));
  await team.settled();
  expect((await team.list('deliveries')).map(({ attempts }) => attempts)).toEqual([1, 1, 1]);
});

it('retries a failure under the same id, gives up on 65, and stops all that a command started when it times out', async () => {
  const team = await daemonTeam(verdict, receiver);
  const script = `
    const isFirst = !fs.existsSync(text) && !fs.writeFileSync(text, '');
    if (text === 'hopeless') process.exit(65);
    if (text === 'flaky' && isFirst) process.exit(3);
    if (text === 'slow' && isFirst) child_process.spawnSync(process.execPath, ['-e', "process.on('SIGTERM', () => process.exit(fs.writeFileSync('stopped', ''))); setInterval(() => {}, 1000)"]);`;
  await team.start(['--timeout', '2', '--concurrency', '3', '--', ...recorder(script)]);
  for (const text of ['slow', 'flaky', 'hopeless']) await succeeded(team.send(text));
  await team.settled();

  const deliveries = (await team.list('deliveries')).toSorted((a, b) => a.eventId - b.eventId);
  expect(deliveries.map(({ status, attempts, lastError }) => [status, attempts, lastError])).toEqual([
    ['delivered', 2, null],
    ['delivered', 2, null],
    ['dead', 1, 'The command exited with 65'],
  ]);
  expect(new Set(team.runs().map(({ env }) => env.VERDICT_DELIVERY_ID)).size).toBe(3);
  expect(existsSync(join(team.cwd, 'stopped'))).toBe(true);
});

it('gives a command that fails three tries', async () => {
  const team = await daemonTeam(verdict, receiver);
  await team.start(['--', ...recorder('process.exit(1)')]);
  await team.say('x');
  expect(await team.list('deliveries')).toMatchObject([{ status: 'dead', attempts: 3 }]);
  expect(team.runs()).toHaveLength(3);
});

it('says so when the command cannot be started', async () => {
  const team = await daemonTeam(verdict, receiver);
  const daemon = await team.start(['--', './missing']);
  await team.send('x');
  await eventually(async () => expect((await team.list('deliveries'))[0].lastError).toContain('could not be started'));
  await daemon.printed(/not started in .*ENOENT/);
});

it.each([
  [() => [], 'Give either a command'],
  [() => ['--timeout', 'soon', '--', 'true'], 'timeoutSeconds must be a whole number from 1 to 86400'],
  [
    () => ['--config', scratchFile('d.yaml', 'agents: { a: { command: ./run.sh --all } }')],
    'agents.a.command must be a list',
  ],
  [() => ['--', 'true'], 'Set VERDICT_TOKEN to the token that the Daemon got'],
])('refuses to start: %#', async (args, message) => {
  expect(await runCli(['daemon', ...args()], { as: verdict.admin })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(message),
  });
});
