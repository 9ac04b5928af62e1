import { setTimeout } from 'node:timers/promises';
import { Redis } from 'ioredis';
import { Database } from '../../../src/platform/database/database.js';
import { MIGRATIONS } from '../../../src/platform/database/migrations/index.js';
import { createServer } from '../../../src/server/create-server.js';
import { gatedTeam, holdAnswer } from '../../traffic/fixtures.js';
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

  it('hands each job to a worker through BullMQ, and goes on after a wipe', async () => {
    const client = new Redis(valkey.url);
    const monitor = await client.monitor();
    onTestFinished(() => [monitor, client].forEach((each) => each.disconnect()));
    const carried = [];
    monitor.on('monitor', (_time, command) => carried.push(command.join(' ')));
    const team = await gatedTeam(verdict, receiver);
    await verdict.replica({ VERDICT_ROLE: 'worker' });
    const isCarried = async () => {
      const { eventId } = await team.say('private words');
      expect(carried.filter((command) => command.includes(`"queue":"events","subjectId":${eventId},`))).not.toEqual([]);
    };

    await eventually(isCarried);
    await client.flushall();
    await eventually(isCarried);
    expect(carried.join()).not.toContain('private words');
  });

  it("has another worker finish a dead one's job", async () => {
    const team = await gatedTeam(verdict, receiver);
    const doomed = launchCli(['serve', '--role', 'worker'], { env: { ...verdict.env, PORT: '0' } });
    await doomed.printed(/listening/);
    const { asked, release } = holdAnswer(verdict, 'Help');
    const receipt = await team.send('Help');
    await asked;
    await doomed.stop('SIGKILL');
    release();

    await verdict.replica({ VERDICT_ROLE: 'worker' });
    expect(await team.outcomesOf(receipt)).toMatchObject([{ outcome: 'matched' }]);
    expect(team.desk.texts).toEqual(['Help']);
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
