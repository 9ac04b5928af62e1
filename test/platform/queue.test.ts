import { Database } from '../../src/platform/database/database.js';
import { JobQueue } from '../../src/platform/queue/job-queue.js';
import { JobStore, LeaseLost } from '../../src/platform/queue/job-store.js';
import { LocalWakeups } from '../../src/platform/queue/wakeups.js';
import { Settings } from '../../src/platform/settings/settings.js';
import { eventually } from '../support/traffic.js';
import { useVerdict } from '../support/verdict.js';

const verdict = useVerdict();
const database = () => verdict.app.get(Database);

it('gives a job to one of two workers, and fences off the one whose lease has run out', async () => {
  const [first, second] = [new JobStore(database()), new JobStore(database())];
  await database().write((transaction) => first.add(transaction, { queue: 'fenced', subjectId: 1, groupId: 1 }));
  const ready = await first.ready('fenced', [], 10);
  const [stale, ...alsoWon] = (await Promise.all([first.claim(ready), second.claim(ready)])).flat();
  expect([alsoWon, await second.ready('fenced', [], 10)]).toEqual([[], []]);

  await database().write((transaction) => transaction.query("UPDATE jobs SET ready_at = 0 WHERE queue = 'fenced'"));
  const [current] = await second.claim(await second.ready('fenced', [], 10));
  const store = vi.fn();
  await expect(verdict.app.get(JobQueue).finish(stale, store)).rejects.toBeInstanceOf(LeaseLost);
  await verdict.app.get(JobQueue).finish(current, store);
  expect(store).toHaveBeenCalledOnce();
});

it('shares lanes between two servers, in order, and tries a job that throws again', async () => {
  const done = [[], [], [], []];
  let hasThrown = false;
  const servers = [1, 2].map(() => new JobQueue(database(), new LocalWakeups(), new Settings()));
  for (const server of servers) {
    const handle = async (job) => {
      if (job.subjectId === 0 && !hasThrown) {
        hasThrown = true;
        throw new Error('a passing fault');
      }
      await server.finish(job, async (transaction) =>
        database().afterCommit(transaction, () => done[job.groupId].push(job.subjectId)),
      );
    };
    server.register({ queue: 'shared', concurrency: 8, concurrencyInGroup: 8, handle });
    server.onApplicationBootstrap();
  }
  onTestFinished(async () => {
    for (const server of servers) await server.beforeApplicationShutdown();
  });

  // Added while earlier ones end, which is when a lane could lose its head.
  const inOrder = [...Array(40).keys()];
  await Promise.all(
    [...done.keys()].map(async (groupId) => {
      for (const subjectId of inOrder) {
        const job = { queue: 'shared', subjectId, groupId, lane: `lane ${groupId}` };
        await database().write((transaction) => servers[subjectId % 2].add(transaction, job));
      }
    }),
  );
  await eventually(() => expect(done).toEqual([inOrder, inOrder, inOrder, inOrder]));
  expect(await database().query('SELECT lane FROM job_lanes')).toEqual([]);
});
