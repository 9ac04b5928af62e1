import { open } from 'node:fs/promises';
import { Database } from '../../src/platform/database/database.js';
import { eventually, trafficTeam, useReceiver } from '../support/traffic.js';
import { useVerdict } from '../support/verdict.js';

// MySQL syncs its own commits.
const verdict = useVerdict({ env: { DATABASE_URL: '' } });
const receiver = useReceiver();

it('acknowledges no event on SQLite before it is on the disk, and lets a burst share a sync', async () => {
  const team = await trafficTeam(verdict, receiver);
  const file = await open(import.meta.filename);
  await file.close();
  let finishSyncs;
  const slowDisk = new Promise((resolve) => (finishSyncs = resolve));
  const syncs = vi.spyOn(Object.getPrototypeOf(file), 'datasync').mockReturnValue(slowDisk);
  onTestFinished(() => syncs.mockRestore());

  const statuses = [];
  const burst = Array.from({ length: 20 }, async () => statuses.push((await team.send('Help')).status));
  await eventually(async () => expect(await verdict.app.get(Database).query('SELECT id FROM events')).toHaveLength(20));
  expect([statuses, syncs.mock.calls.length]).toEqual([[], 1]);

  // Each later sync waits too, so all that is acknowledged now has needed the first two alone.
  syncs.mockReturnValueOnce(slowDisk).mockReturnValue(new Promise((resolve) => onTestFinished(() => resolve())));
  finishSyncs();
  await Promise.all(burst);
  expect(statuses).toEqual(Array(20).fill(200));
});
