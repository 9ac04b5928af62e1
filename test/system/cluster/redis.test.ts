import { SharedRedis } from '../../../src/platform/redis/shared-redis.js';
import { canCluster, useValkey, VALKEY_PASSWORD } from '../../support/valkey.js';
import { startVerdict } from '../../support/verdict.js';

describe.runIf(canCluster)('the shared connection', () => {
  const valkey = useValkey();
  const soon = { timeout: 10_000 };

  async function startOn(REDIS_URL) {
    const verdict = await startVerdict({ env: { REDIS_URL } });
    onTestFinished(() => verdict.stop());
    return { verdict, client: verdict.app.get(SharedRedis).client };
  }

  it('lets the server start while Valkey is down, refuses commands, and connects once it is up', async () => {
    await valkey.stop();
    const { verdict, client } = await startOn(valkey.url);
    await expect(client.ping()).rejects.toThrow('enableOfflineQueue');

    await valkey.start();
    await vi.waitFor(() => client.ping(), soon);
    expect(verdict.logs.join('').match(/REDIS_URL is [\w ]+/g)).toEqual([
      'REDIS_URL is not reachable',
      'REDIS_URL is reachable again',
    ]);
  });

  it('gives up on a Valkey that has gone silent, and returns to it', async () => {
    const { client } = await startOn(valkey.url);
    valkey.freeze();
    await expect(client.ping()).rejects.toThrow('Command timed out');
    await vi.waitFor(() => expect(client.ping()).rejects.toThrow('enableOfflineQueue'), soon);

    valkey.thaw();
    await vi.waitFor(() => client.ping(), soon);
  });

  it('logs that a password is wrong, and not the password', async () => {
    const { verdict } = await startOn(valkey.url.replace(VALKEY_PASSWORD, 'hush'));
    await vi.waitFor(() => expect(verdict.logs.join('')).toContain('WRONGPASS'), soon);
    expect(verdict.logs.join('')).not.toContain('hush');
  });
});
