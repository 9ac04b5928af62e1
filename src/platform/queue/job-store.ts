import { randomUUID } from 'node:crypto';
import { In, IsNull, MoreThan } from 'typeorm';
import type { Database, Transaction } from '../database/database.js';
import { changeRows, marksFor } from '../database/rows.js';
import { type Job, JobEntity, type NewJob } from './job.entity.js';

export const LEASE_MS: number = 10_000;

/** Matches a job only while nobody has claimed it since it was read. */
const FENCE: string = 'id = ? AND claims = ?';

/** Another worker has the job now, so this one's result must not be stored. */
export class LeaseLost extends Error {}

/** The SQL of the queue. The database is the truth: nothing about a job lives only in a process. */
export class JobStore {
  private readonly holder: string = randomUUID();

  constructor(private readonly database: Database) {}

  async add(transaction: Transaction, { queue, subjectId, groupId, lane }: NewJob): Promise<void> {
    const isBehindAnother: boolean = lane !== undefined && (await this.firstIn(transaction, lane)) !== undefined;
    await transaction.query(
      'INSERT INTO jobs (queue, subject_id, group_id, lane, ready_at, claims) VALUES (?, ?, ?, ?, ?, 0)',
      [queue, subjectId, groupId, lane ?? null, isBehindAnother ? null : Date.now()],
    );
  }

  ready(queue: string, exceptGroups: readonly number[], limit: number): Promise<Job[]> {
    const except: string = exceptGroups.length === 0 ? '' : `AND group_id NOT IN (${marksFor(exceptGroups)})`;
    return this.database.query(
      `SELECT id, queue, subject_id AS subjectId, group_id AS groupId, lane, claims FROM jobs
       WHERE queue = ? AND ready_at <= ? ${except} ORDER BY ready_at, id LIMIT ?`,
      [queue, Date.now(), ...exceptGroups, limit],
    );
  }

  /** Those of the jobs that no other worker took first. */
  claim(jobs: readonly Job[]): Promise<Job[]> {
    return this.database.write(async (transaction) => {
      const won: Job[] = [];
      for (const job of jobs) {
        const lease: string = `UPDATE jobs SET claims = claims + 1, holder = ?, ready_at = ? WHERE ${FENCE}`;
        if (await changeRows(transaction, lease, [this.holder, Date.now() + LEASE_MS, job.id, job.claims])) {
          won.push({ ...job, claims: job.claims + 1 });
        }
      }
      return won;
    }, 'grouped');
  }

  async renew(ids: readonly number[]): Promise<void> {
    await this.database.write((transaction) =>
      transaction.update(JobEntity, { id: In(ids), holder: this.holder }, { readyAt: Date.now() + LEASE_MS }),
    );
  }

  /** Returns the queue of the job that now heads its lane, if there is one. */
  async remove(transaction: Transaction, job: Job): Promise<string | undefined> {
    if (!(await changeRows(transaction, `DELETE FROM jobs WHERE ${FENCE}`, [job.id, job.claims])))
      throw new LeaseLost();
    if (job.lane === null) return undefined;

    const next: Pick<Job, 'id' | 'queue'> | undefined = await this.firstIn(transaction, job.lane);
    if (next !== undefined)
      await transaction.query('UPDATE jobs SET ready_at = ? WHERE id = ? AND ready_at IS NULL', [Date.now(), next.id]);
    else if (this.database.dialect === 'mysql')
      await transaction.query('DELETE FROM job_lanes WHERE lane = ?', [job.lane]);
    return next?.queue;
  }

  async postpone(transaction: Transaction, job: Job, readyAt: number): Promise<void> {
    const release: string = `UPDATE jobs SET ready_at = ?, holder = NULL WHERE ${FENCE}`;
    if (!(await changeRows(transaction, release, [readyAt, job.id, job.claims]))) throw new LeaseLost();
  }

  async hasten(transaction: Transaction, queue: string, groupIds: readonly number[]): Promise<void> {
    const readyAt: number = Date.now();
    await transaction.update(
      JobEntity,
      { queue, groupId: In(groupIds), holder: IsNull(), readyAt: MoreThan(readyAt) },
      { readyAt },
    );
  }

  /** Locks the lane first. Otherwise a job added just as the one before it ends would wait for ever. */
  private async firstIn(transaction: Transaction, lane: string): Promise<Pick<Job, 'id' | 'queue'> | undefined> {
    // On SQLite every write already has the database to itself.
    if (this.database.dialect === 'mysql') {
      await transaction.query('INSERT INTO job_lanes (lane) VALUES (?) ON DUPLICATE KEY UPDATE lane = lane', [lane]);
    }
    return (await transaction.query<Job[]>('SELECT id, queue FROM jobs WHERE lane = ? ORDER BY id LIMIT 1', [lane]))[0];
  }
}
