import { Injectable } from '@nestjs/common';
import fc from 'fast-check';
import { Database } from '../../src/platform/database/database.js';
import { Extends } from '../../src/platform/extensions.js';
import { shareOut } from '../../src/platform/queue/fair-turns.js';
import { JOB_HANDLERS } from '../../src/platform/queue/job-handler.js';
import { JobQueue } from '../../src/platform/queue/job-queue.js';
import { JobStore, LeaseLost } from '../../src/platform/queue/job-store.js';
import { eventually } from '../support/traffic.js';
import { useVerdict } from '../support/verdict.js';

let handle;
const givenUp = [];

@Injectable()
@Extends(JOB_HANDLERS)
class TestJobs {
  readonly queue = 'test';
  readonly concurrency = 8;
  readonly concurrencyInGroup = 4;

  handle(job) {
    return handle(job);
  }

  async giveUp(_transaction, job) {
    givenUp.push(job.subjectId);
  }
}

const verdict = useVerdict({ providers: [TestJobs] });
const database = () => verdict.app.get(Database);
const queue = () => verdict.app.get(JobQueue);
const add = (job, through = queue()) =>
  database().write((transaction) => through.add(transaction, { queue: 'test', groupId: 1, ...job }));

it('gives a job to one of two workers, and fences off the one whose lease has run out', async () => {
  const store = new JobStore(database());
  await add({ queue: 'fenced', subjectId: 1 });
  const ready = await store.ready('fenced', 1, 10);
  const [stale, ...alsoWon] = (await Promise.all([store.claim(ready), store.claim(ready)])).flat();
  expect([alsoWon, await store.ready('fenced', 1, 10)]).toEqual([[], []]);

  await store.setLeases([stale], 0);
  const [current] = await store.claim(await store.ready('fenced', 1, 10));
  const keep = vi.fn();
  await expect(queue().finish(stale, keep)).rejects.toBeInstanceOf(LeaseLost);
  await queue().finish(current, keep);
  expect(keep).toHaveBeenCalledOnce();
});

it('lets one worker take a handed job, and another only once it has stalled', async () => {
  const store = new JobStore(database());
  await add({ queue: 'handed', subjectId: 1 });
  const [handed] = await store.claim(await store.ready('handed', 1, 10));
  const first = await store.take(handed, 'queue');
  expect(await store.take(handed, 'queue')).toBeUndefined();

  const second = await store.take(handed, 'stalled');
  await expect(queue().finish(first)).rejects.toBeInstanceOf(LeaseLost);
  await queue().postpone(second, 60_000);
  expect(await store.take(handed, 'stalled')).toBeUndefined();
});

it('shares lanes between two servers, in order, and tries a job that throws again', async () => {
  const done = [[], [], [], []];
  let hasThrown = false;
  const queues = [queue(), (await verdict.replica({}, [TestJobs])).app.get(JobQueue)];
  handle = async (job) => {
    if (job.subjectId === 0 && !hasThrown) {
      hasThrown = true;
      throw new Error('a passing fault');
    }
    await queue().finish(job, async () => done[job.groupId].push(job.subjectId));
  };

  // Added while earlier ones end, which is when a lane could lose its head.
  const inOrder = [...Array(40).keys()];
  await Promise.all(
    [...done.keys()].map(async (groupId) => {
      for (const subjectId of inOrder)
        await add({ subjectId, groupId, lane: `lane ${groupId}` }, queues[subjectId % 2]);
    }),
  );
  await eventually(() => expect(done).toEqual([inOrder, inOrder, inOrder, inOrder]));
  await eventually(async () => expect(await database().query('SELECT lane FROM job_lanes')).toEqual([]));
});

it('gives a job up after three throws, and lets its lane move on', async () => {
  const runs = [];
  handle = async (job) => {
    runs.push(job.subjectId);
    if (job.subjectId === 1) throw new Error('a lasting fault');
    await queue().finish(job);
  };
  for (const subjectId of [1, 2]) await add({ subjectId, lane: 'faulty' });
  await eventually(() => expect([runs, givenUp]).toEqual([[1, 1, 1, 2], [1]]));
});

it('starts a newcomer while other groups hang with more than would fill every place', async () => {
  const started = [];
  let wake;
  const woken = new Promise((resolve) => (wake = resolve));
  handle = async (job) => {
    started.push(job.groupId);
    if (job.groupId !== 9) await woken;
    await queue().finish(job);
  };
  for (let count = 0; count < 8; count++) for (const groupId of [1, 2, 3]) await add({ subjectId: count, groupId });
  await add({ subjectId: 0, groupId: 9 });
  await eventually(() => expect(started).toContain(9));
  wake();
  await eventually(() => expect(started).toHaveLength(25));
});

it('runs a job in its time after the clock has gone back an hour', async () => {
  const started = [];
  handle = (job) => queue().finish(job, async () => started.push(job.subjectId));
  await add({ subjectId: 1, afterMs: 500 });
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() - 3_600_000, shouldAdvanceTime: true });
  onTestFinished(() => void vi.useRealTimers());
  await eventually(() => expect(started).toEqual([1]));
});

it('never shares out more than there is, and always has a place for a group that has none', () => {
  const counts = fc.array(fc.nat(32), { minLength: 1, maxLength: 12 });
  const holds = (held, places) => {
    const taken = new Map<number, number>(held.entries());
    const free = places - held.reduce((sum, count) => sum + count, 0);
    const shares = shareOut([99, ...taken.keys()], { places, placesInGroup: 32, taken });
    expect([...shares.values()].reduce((sum, count) => sum + count, 0)).toBeLessThanOrEqual(Math.max(free, 0));
    expect(shares.has(99)).toBe(free > 0);
    for (const [group, share] of shares) expect(share + (taken.get(group) ?? 0)).toBeLessThanOrEqual(32);
  };
  fc.assert(fc.property(counts, fc.integer({ min: 1, max: 256 }), holds), { seed: 1 });
});
