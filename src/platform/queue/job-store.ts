import { randomBytes } from 'node:crypto';
import { In, IsNull, MoreThan } from 'typeorm';
import type { Database, Transaction } from '../database/database.js';
import { changeRows, marksFor } from '../database/rows.js';
import { type Job, JobEntity, type NewJob } from './job.entity.js';

export const LEASE_MS: number = 10_000;

/** Matches a job only while nobody else has claimed it. */
const FENCE: string = 'id = ? AND holder = ?';

/** Less than this between two replicas' clocks is no step. */
const CLOCK_SKEW_MS: number = 2000;

/** Each group's earliest job, in one index lookup for each group however many jobs it has. */
const FIRST_OF_EACH_GROUP: Readonly<Record<Database['dialect'], string>> = {
  mysql: 'SELECT group_id AS groupId, MIN(ready_at) AS readyAt FROM jobs WHERE queue = ? GROUP BY queue, group_id',
  // SQLite would read every row for a GROUP BY.
  sqlite: `
    WITH RECURSIVE found (queue, id) AS (
      SELECT ?, -1
      UNION ALL
      SELECT queue, (SELECT MIN(group_id) FROM jobs WHERE queue = found.queue AND group_id > found.id)
      FROM found WHERE id IS NOT NULL
    )
    SELECT id AS groupId, (SELECT MIN(ready_at) FROM jobs WHERE queue = found.queue AND group_id = found.id) AS readyAt
    FROM found`,
};

export type ReadyJob = Omit<Job, 'holder'>;

/** Another worker has the job now, so this one's result must not be stored. */
export class LeaseLost extends Error {}

/** The SQL of the queue. Every event runs several of these statements, which is why they are written out. */
export class JobStore {
  constructor(private readonly database: Database) {}

  async add(
    transaction: Transaction,
    { queue, subjectId, groupId, lane, coalesces, afterMs = 0 }: NewJob,
  ): Promise<void> {
    const ahead: readonly object[] = lane === undefined ? [] : await this.frontOf(transaction, lane);
    if (coalesces && ahead.length > 1) return;
    const now: number = Date.now();
    await transaction.query(
      'INSERT INTO jobs (queue, subject_id, group_id, lane, ready_at, scheduled_at, faults) VALUES (?, ?, ?, ?, ?, ?, 0)',
      [queue, subjectId, groupId, lane ?? null, ahead.length > 0 ? null : now + afterMs, now],
    );
  }

  async queuesWithReadyJobs(): Promise<string[]> {
    const rows: { queue: string }[] = await this.database.query('SELECT DISTINCT queue FROM jobs WHERE ready_at <= ?', [
      Date.now(),
    ]);
    return rows.map(({ queue }) => queue);
  }

  /** The one that has waited longest comes first. */
  async groupsWithReadyJobs(queue: string): Promise<number[]> {
    const groups: { groupId: number; readyAt: number | null }[] = await this.database.query(
      FIRST_OF_EACH_GROUP[this.database.dialect],
      [queue],
    );
    const now: number = Date.now();
    return groups
      .filter(({ readyAt }) => readyAt !== null && readyAt <= now)
      .sort((one, other) => one.readyAt! - other.readyAt!)
      .map(({ groupId }) => groupId);
  }

  /** How many of each group's jobs are claimed, by any replica. */
  async claimedByGroup(queue: string): Promise<Map<number, number>> {
    const rows: { groupId: number; claimed: number }[] = await this.database.query(
      "SELECT group_id AS groupId, COUNT(*) AS claimed FROM jobs WHERE queue = ? AND holder > '' AND ready_at > ? GROUP BY group_id",
      [queue, Date.now()],
    );
    return new Map(rows.map(({ groupId, claimed }) => [groupId, claimed]));
  }

  ready(queue: string, groupId: number, limit: number): Promise<ReadyJob[]> {
    return this.database.query(
      `SELECT id, queue, subject_id AS subjectId, group_id AS groupId, lane, faults FROM jobs
       WHERE queue = ? AND group_id = ? AND ready_at <= ? ORDER BY ready_at, id LIMIT ?`,
      [queue, groupId, Date.now(), limit],
    );
  }

  /** Those of the jobs that nobody else claimed first. */
  async claim(jobs: readonly ReadyJob[]): Promise<Job[]> {
    const [holder, now] = [newHolder(), Date.now()];
    const these: string = `id IN (${marksFor(jobs)})`;
    const ids: number[] = jobs.map(({ id }) => id);
    const claimed: Job[] = jobs.map((job) => ({ ...job, holder }));
    const count: number = await this.database.change(
      `UPDATE jobs SET holder = ?, ready_at = ?, scheduled_at = ? WHERE ${these} AND ready_at <= ?`,
      [holder, now + LEASE_MS, now, ...ids, now],
    );
    if (count === jobs.length) return claimed;
    const won: { id: number }[] = await this.database.query(`SELECT id FROM jobs WHERE ${these} AND holder = ?`, [
      ...ids,
      holder,
    ]);
    return claimed.filter((job) => won.some(({ id }) => id === job.id));
  }

  /**
   * Takes a job that was claimed for whichever worker gets it, unless it has ended or been claimed anew since. A
   * `stalled` one is also taken from a worker that had it before.
   */
  async take(job: Job, from: 'queue' | 'stalled'): Promise<Job | undefined> {
    const [holder, now] = [job.holder + newHolder(), Date.now()];
    const count: number = await this.database.change(
      'UPDATE jobs SET holder = ?, ready_at = ?, scheduled_at = ? WHERE id = ? AND holder LIKE ?',
      [holder, now + LEASE_MS, now, job.id, from === 'stalled' ? `${job.holder}%` : job.holder],
    );
    return count === 1 ? { ...job, holder } : undefined;
  }

  /** Moves the end of these claims. With 0, the jobs are ready again. */
  async setLeases(jobs: readonly Job[], ms: number): Promise<void> {
    const [holders, now] = [[...new Set(jobs.map(({ holder }) => holder))], Date.now()];
    await this.database.change(
      `UPDATE jobs SET ready_at = ?, scheduled_at = ? WHERE id IN (${marksFor(jobs)}) AND holder IN (${marksFor(holders)})`,
      [now + ms, now, ...jobs.map(({ id }) => id), ...holders],
    );
  }

  /** Returns the queue of the job that now heads its lane, if there is one. */
  async remove(transaction: Transaction, job: Job): Promise<string | undefined> {
    if (!(await changeRows(transaction, `DELETE FROM jobs WHERE ${FENCE}`, [job.id, job.holder])))
      throw new LeaseLost();
    if (job.lane === null) return undefined;

    const [next] = await this.frontOf(transaction, job.lane);
    if (next !== undefined) {
      const now: number = Date.now();
      await transaction.query('UPDATE jobs SET ready_at = ?, scheduled_at = ? WHERE id = ? AND ready_at IS NULL', [
        now,
        now,
        next.id,
      ]);
    } else if (this.database.dialect === 'mysql') {
      await transaction.query('DELETE FROM job_lanes WHERE lane = ?', [job.lane]);
    }
    return next?.queue;
  }

  async postpone(transaction: Transaction, job: Job, afterMs: number, faults: number): Promise<void> {
    const now: number = Date.now();
    const release: string = `UPDATE jobs SET ready_at = ?, scheduled_at = ?, faults = ?, holder = NULL WHERE ${FENCE}`;
    if (!(await changeRows(transaction, release, [now + afterMs, now, faults, job.id, job.holder])))
      throw new LeaseLost();
  }

  async hasten(transaction: Transaction, queue: string, groupIds: readonly number[], beyondMs: number): Promise<void> {
    const now: number = Date.now();
    await transaction.update(
      JobEntity,
      { queue, groupId: In(groupIds), holder: IsNull(), readyAt: MoreThan(now + beyondMs) },
      { readyAt: now, scheduledAt: now },
    );
  }

  /** After the clock has gone back, a job waits no longer than it was meant to. */
  async followClock(): Promise<void> {
    const now: number = Date.now();
    await this.database.change(
      'UPDATE jobs SET ready_at = ready_at - scheduled_at + ?, scheduled_at = ? WHERE scheduled_at > ?',
      [now, now, now + CLOCK_SKEW_MS],
    );
  }

  /** A lane's first two jobs. It is locked first, or a job added just as the one before it ends would wait for ever. */
  private async frontOf(transaction: Transaction, lane: string): Promise<Pick<Job, 'id' | 'queue'>[]> {
    // On SQLite every write already has the database to itself.
    if (this.database.dialect === 'mysql') {
      await transaction.query('INSERT INTO job_lanes (lane) VALUES (?) ON DUPLICATE KEY UPDATE lane = lane', [lane]);
    }
    return transaction.query('SELECT id, queue FROM jobs WHERE lane = ? ORDER BY id LIMIT 2', [lane]);
  }
}

function newHolder(): string {
  return randomBytes(9).toString('hex');
}
