import { AskLater } from '../../../src/gateway/decisions/admission/stored-work.js';
import { createServer } from '../../../src/server/create-server.js';
import { SharedRedis } from '../../../src/platform/redis/shared-redis.js';
import { askStored, stepOn } from '../../gateway/stored-fixtures.js';
import { Client } from '../../support/client.js';
import { eventually } from '../../support/traffic.js';
import { canCluster, TestValkey } from '../../support/valkey.js';
import { PASSWORD, startVerdict, YES_NO } from '../../support/verdict.js';

describe.runIf(canCluster)('two replicas', () => {
  const valkey = new TestValkey();
  let verdict, second, replicas;

  beforeAll(async () => {
    await valkey.start();
    verdict = await startVerdict({ env: { REDIS_URL: valkey.url } });
    second = await createServer({ env: verdict.env }, { write: () => {} });
    await second.listen(0, '127.0.0.1');
    replicas = [verdict.admin, new Client(await second.getUrl(), verdict.admin.token)];
  });
  afterAll(async () => {
    await second.close();
    await verdict.stop();
    await valkey.stop();
  });

  /** How many of a burst, spread over both, a new model that allows five a minute answers. */
  async function answeredOfBurst() {
    const { id } = await verdict.addModel(verdict.admin, { spec: { rateLimit: { perMinute: 5 } } });
    const burst = Array.from({ length: 30 }, (_, index) => replicas[index % 2].execute(id, { a: YES_NO }));
    const statuses = (await Promise.all(burst)).map(({ status }) => status);
    expect(new Set(statuses)).toEqual(new Set([200, 429]));
    return statuses.filter((status) => status === 200).length;
  }

  it('count failed logins together', async () => {
    const { name } = await verdict.user();
    const logIn = (replica, password) => replicas[replica].post('/api/auth/login', { user_name: name, password });
    for (let guess = 0; guess < 10; guess++) expect((await logIn(guess % 2, 'a guess')).status).toBe(400);
    expect([(await logIn(0, PASSWORD)).status, (await logIn(1, PASSWORD)).status]).toEqual([429, 429]);
  });

  it('send no stored work to a provider that has told either of them to wait', async () => {
    const model = await verdict.addModel(verdict.admin, { env: { api_key: 'a key that is paused' } });
    verdict.provider.reply({}, 429, { 'retry-after': '30' });
    await replicas[0].execute(model.id, { a: YES_NO });
    verdict.provider.reset();

    const root = await stepOn(second, verdict.admin, model);
    await expect(askStored(second, { root })).rejects.toBeInstanceOf(AskLater);
    expect(verdict.provider.calls).toEqual([]);
    expect((await replicas[1].execute(model.id, { a: YES_NO })).status).toBe(200);
  });

  it("keep half of a model's minute from their experiments together", async () => {
    const model = await verdict.addModel(verdict.admin, { spec: { rateLimit: { perMinute: 4 } } });
    const root = await stepOn(second, verdict.admin, model);
    const statuses = [];
    for (const priority of ['experiment', 'experiment', 'experiment', 'event', 'event', 'event']) {
      const asking = askStored([verdict.app, second][statuses.length % 2], { root }, { priority });
      statuses.push(
        await asking.then(
          () => 'answered',
          (error) => error.constructor.name,
        ),
      );
    }
    expect(statuses).toEqual(['answered', 'answered', 'AskLater', 'answered', 'answered', 'AskLater']);
  });

  it('share a limit, each keep it alone while Valkey is down, and share it again after', async () => {
    expect(await answeredOfBurst()).toBe(5);
    await valkey.stop();
    expect(await answeredOfBurst()).toBe(10);
    expect((await verdict.logIn('admin')).name).toBe('admin');
    await valkey.start();
    await eventually(() =>
      [verdict.app, second].forEach((app) => expect(app.get(SharedRedis).client.status).toBe('ready')),
    );
    expect(await answeredOfBurst()).toBe(5);
  });
});
