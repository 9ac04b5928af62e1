import { setTimeout } from 'node:timers/promises';
import { Redis } from 'ioredis';
import { Database } from '../../../src/platform/database/database.js';
import { MIGRATIONS } from '../../../src/platform/database/migrations/index.js';
import { Wakeups } from '../../../src/platform/queue/wakeups.js';
import { createServer } from '../../../src/server/create-server.js';
import { gatedTeam } from '../../traffic/fixtures.js';
import { Client } from '../../support/client.js';
import { freshDatabase } from '../../support/database.js';
import { launchCli } from '../../support/processes.js';
import { eventually, useReceiver } from '../../support/traffic.js';
import { canCluster, useValkey } from '../../support/valkey.js';
import { TestVerdict } from '../../support/verdict.js';

describe.runIf(canCluster)('replicas', () => {
  const valkey = useValkey();
  const receiver = useReceiver();
  const verdict = new TestVerdict();
  beforeAll(() => verdict.start({ env: { REDIS_URL: valkey.url, VERDICT_ROLE: 'api' } }));
  afterAll(() => verdict.stop());

  it('leaves the jobs of the role api to a worker, which serves no API and stops while Valkey is down', async () => {
    const team = await gatedTeam(verdict, receiver);
    const receipt = await team.send('Help');
    await setTimeout(1000);
    expect(await team.list('events')).toMatchObject([{ status: 'pending' }]);

    const worker = launchCli(['serve', '--role', 'worker'], { env: { ...verdict.env, PORT: '0' } });
    const client = new Client((await worker.printed(/listening on (\S+)/))[1], verdict.admin.token);
    expect(await team.outcomesOf(receipt)).toMatchObject([{ outcome: 'matched' }]);
    expect((await client.get('/readyz')).status).toBe(200);
    expect(await client.get('/api/users/me')).toMatchObject({
      status: 404,
      body: { detail: expect.stringContaining('role worker') },
    });

    await valkey.stop();
    onTestFinished(() => valkey.start());
    await team.say('Help again');
    expect(team.desk.texts).toEqual(['Help', 'Help again']);
    expect(await worker.stop()).toMatchObject({ code: 0, stderr: '' });
  });

  it('wakes a worker through BullMQ, keeps one wake-up for a burst, and goes on after a wipe', async () => {
    const client = new Redis(valkey.url);
    onTestFinished(() => client.disconnect());
    const sender = verdict.app.get(Wakeups);
    const waiting = async () => client.llen((await client.keys('*:queue:bells:wait'))[0] ?? 'none');
    await eventually(async () => {
      for (let count = 0; count < 1000; count++) sender.send('bells');
      expect(await waiting()).toBe(1);
    });

    const wake = vi.fn();
    (await verdict.replica()).app.get(Wakeups).listen('bells', wake);
    const wakesAgain = () =>
      eventually(() => {
        sender.send('bells');
        expect(wake).toHaveBeenCalled();
      });
    await eventually(() => expect(wake).toHaveBeenCalled());
    for (const wipe of [() => client.flushall(), () => valkey.stop().then(() => valkey.start())]) {
      await wipe();
      wake.mockClear();
      await wakesAgain();
    }
  });

  it('sets an empty database up once when several start together', async () => {
    const { env, drop } = await freshDatabase();
    const start = () => createServer({ env: { ...verdict.env, ...env, VERDICT_EMBEDDED_MODEL: 'on' } }, { write() {} });
    const apps = await Promise.all([start(), start(), start()]);
    onTestFinished(() => Promise.all(apps.map((app) => app.close())).then(drop));
    const rowsOf = (table) => apps[0].get(Database).query(`SELECT * FROM ${table}`);
    expect(await rowsOf('migrations')).toHaveLength(MIGRATIONS.length);
    expect(await rowsOf('users')).toMatchObject([{ user_name: 'admin' }]);
    expect(await rowsOf('models')).toMatchObject([{ name: 'embedded' }]);
  });

  it('runs a chore on one replica at a time', async () => {
    const [here, there] = [verdict.app.get(Database), (await verdict.replica()).app.get(Database)];
    const chore = vi.fn(async () => {});
    await here.unlessRunningElsewhere('sweeping', () => there.unlessRunningElsewhere('sweeping', chore));
    expect(chore).not.toHaveBeenCalled();
    await there.unlessRunningElsewhere('sweeping', chore);
    expect(chore).toHaveBeenCalledOnce();
  });
});
