import { Database } from '../../src/platform/database/database.js';
import { succeeded } from '../support/client.js';
import { onMysql } from '../support/database.js';
import { trafficTeam, useReceiver } from '../support/traffic.js';
import { useVerdict } from '../support/verdict.js';

describe.skipIf(onMysql)('a SQLite database that cannot grow', () => {
  const verdict = useVerdict();
  const receiver = useReceiver();
  /** Past this many pages SQLite fails a write with the code that it gives for a full disk. */
  const limitPages = (count) =>
    verdict.app.get(Database).write((transaction) => transaction.query(`PRAGMA max_page_count = ${count}`));
  const statusOf = async (path) => (await verdict.anonymous.get(path)).status;

  it('acknowledges nothing, says why, is not ready, and recovers once there is room', async () => {
    const team = await trafficTeam(verdict, receiver);
    const long = 'word '.repeat(20_000);
    await limitPages(1);

    const refused = await team.send(long, { id: 'one' });
    expect([refused.status, refused.body.detail]).toEqual([503, "The database's disk is full"]);
    expect(await verdict.anonymous.get('/readyz')).toMatchObject({ status: 503, body: refused.body });
    expect([await statusOf('/healthz'), await team.list('events')]).toEqual([200, []]);

    await limitPages(1_000_000);
    await succeeded(team.send(long, { id: 'one' }));
    await team.settled();
    const now = performance.now.bind(performance);
    const clock = vi.spyOn(performance, 'now').mockImplementation(() => now() + 60_000);
    expect(await statusOf('/readyz').finally(() => clock.mockRestore())).toBe(200);
  });
});
