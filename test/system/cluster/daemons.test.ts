import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Redis } from 'ioredis';
import { DaemonLinks } from '../../../src/workbench/agents/daemons/daemon-links.js';
import { DAEMONS } from '../../../src/workbench/agents/daemons/daemon.js';
import { Database } from '../../../src/platform/database/database.js';
import { ResourceStore } from '../../../src/resources/resource-store.js';
import { succeeded } from '../../support/client.js';
import { eventually, useReceiver } from '../../support/traffic.js';
import { canCluster, useValkey } from '../../support/valkey.js';
import { TestVerdict } from '../../support/verdict.js';
import { daemonTeam, recorder } from '../daemons/support.js';

describe.runIf(canCluster)('a daemon on another replica than the one that needs it', () => {
  const valkey = useValkey();
  const receiver = useReceiver();
  // It runs no jobs, so each test chooses the replica that does.
  const verdict = new TestVerdict();
  beforeAll(() => verdict.start({ env: { REDIS_URL: valkey.url, VERDICT_ROLE: 'api' } }));
  afterAll(() => verdict.stop());

  const UNTIL_TOLD = "setInterval(() => fs.existsSync('end') && process.exit(), 20)";
  const through = ({ url }) => ({ VERDICT_URL: url, VERDICT_TRUSTED_HOSTS: '127.0.0.1' });
  const startWorker = () => verdict.replica({ VERDICT_ROLE: 'worker' });

  async function teamWithKey() {
    const team = await daemonTeam(verdict, receiver, { decision: { model: (await verdict.publishModel()).id } });
    await team.create('ProviderKey', 'ours', { provider: verdict.provider.url, apiKey: 'sk-team-key' });
    return { ...team, tryOnBox: () => team.owner.post(`${team.risk.path}/try`, { daemon: 'box' }) };
  }

  it('evaluates, delivers and answers a try, and Valkey sees neither the key nor the text', async () => {
    const client = new Redis(valkey.url);
    const monitor = await client.monitor();
    onTestFinished(() => [monitor, client].forEach((each) => each.disconnect()));
    const seen = [];
    monitor.on('monitor', (_time, command) => seen.push(command));
    const team = await teamWithKey();
    await startWorker();
    await team.start(['--reply', '--', ...recorder("console.log('Done')")], through(await verdict.replica()));

    expect(await team.say('private words')).toMatchObject({ outcome: 'matched', daemon: 'box' });
    expect(verdict.provider.lastCall.headers.authorization).toBe('Bearer sk-team-key');
    expect(team.runs().map(({ text }) => text)).toEqual(['private words']);
    expect(team.platform.calls).toHaveLength(1);
    expect((await team.tryOnBox()).body).toMatchObject({ status: 'answered', daemon: 'box' });

    const letters = seen.filter(([name]) => name === 'publish');
    expect(letters).not.toEqual([]);
    const decoded = letters.map(([, , sealed]) => Buffer.from(sealed.split('.').at(-1), 'base64url').toString());
    expect(JSON.stringify([seen, decoded])).not.toMatch(/sk-team-key|private words/);

    // A letter that is sent a second time is not acted on.
    const calls = verdict.provider.calls.length;
    for (const [, address, sealed] of letters.slice()) await client.publish(address, sealed);
    await succeeded(team.tryOnBox());
    expect([verdict.provider.calls.length, team.runs().length]).toEqual([calls + 1, 1]);
  });

  it('has one status everywhere, learns of new agents, and yields to a newer link', async () => {
    const team = await daemonTeam(verdict, receiver);
    const first = await team.start(['--', 'true'], through(await startWorker()));
    await team.create('Agent', 'newcomer', { daemon: 'box' });
    await first.printed(/Agents: newcomer, worker/);

    const second = team.launch(['--', 'true']);
    expect((await first.ended).code).toBe(1);
    expect((await team.statusOf(team.box)).state).toBe('ready');
    await second.stop();
    await team.becomes(team.box, 'daemon_offline');
  });

  it('is cut off at once by a renewed token', async () => {
    const team = await daemonTeam(verdict, receiver);
    const daemon = await team.start(['--', 'true'], through(await startWorker()));
    await succeeded(team.owner.post(`${team.box.path}/renew-secrets`));
    expect((await team.statusOf(team.box)).state).toBe('daemon_offline');
    expect((await daemon.ended).code).toBe(3);
  });

  it('loses no message and runs no command twice while Valkey is down', async () => {
    const team = await teamWithKey();
    await startWorker();
    await team.start(['--', ...recorder(UNTIL_TOLD)], through(await verdict.replica()));
    await succeeded(team.send('before'));
    await eventually(() => expect(team.runs()).toHaveLength(1));

    await valkey.stop();
    const receipt = await team.send('during');
    expect(await team.tryOnBox()).toMatchObject({ status: 503, body: { detail: expect.stringContaining('replica') } });
    expect((await team.statusOf(team.gate)).state).toBe('ready');
    writeFileSync(join(team.cwd, 'end'), '');

    await valkey.start();
    expect(await team.outcomesOf(receipt)).toMatchObject([{ outcome: 'matched', daemon: 'box' }]);
    expect(team.runs().map(({ text }) => text)).toEqual(['before', 'during']);
  });

  it('does not run a delivery that reaches its replica after another attempt has made it', async () => {
    const team = await daemonTeam(verdict, receiver);
    await startWorker();
    await team.start(['--', ...recorder()], through(await verdict.replica()));
    await team.say('first');
    const [{ id: deliveryId }] = await team.list('deliveries');
    const links = verdict.app.get(DaemonLinks);
    const daemon = await verdict.app.get(ResourceStore).findByToken(DAEMONS, team.box.status.secrets.token);
    const presence = await links.presenceOf(daemon);

    const request = { deliveryId, run: 1, agent: 'worker', payload: team.runs()[0].input };
    await links.call(daemon, presence, { type: 'deliver', request }, AbortSignal.timeout(10_000));
    await team.say('second');
    expect(team.runs().map(({ text }) => text)).toEqual(['first', 'second']);
  });

  it('has its messages kept while it moves from a replica that has stopped, but not for ever', async () => {
    const team = await teamWithKey();
    await startWorker();
    const holder = await verdict.replica();
    const daemon = await team.start(['--', ...recorder()], through(holder));
    await holder.close();
    await daemon.stop();
    const receipt = await team.send('meanwhile');
    const database = verdict.app.get(Database);
    const putOff = () => database.query('SELECT id FROM jobs WHERE holder IS NULL AND ready_at > scheduled_at');
    await eventually(async () => expect(await putOff()).toHaveLength(1));

    const next = await verdict.replica();
    team.launch(['--', ...recorder()], through(next));
    expect(await team.outcomesOf(receipt)).toMatchObject([{ outcome: 'matched', daemon: 'box' }]);
    expect(team.runs().map(({ text }) => text)).toEqual(['meanwhile']);

    await next.close();
    await team.becomes(team.box, 'ready');
    await database.write((transaction) => transaction.query("UPDATE daemon_links SET seen_at = '2020-01-01'"));
    await team.becomes(team.box, 'daemon_offline');
  });
});
