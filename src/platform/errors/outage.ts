import { ApiError } from './api-error.js';

/**
 * A part of the installation is out of reach for now. It is no `ApiError`, which an evaluation would record as its
 * outcome: a request gets 503, and a job is tried again.
 */
export class Outage extends Error {}

/** What MySQL answers while it stops, has no room, has just been made a replica, or waits on a frozen client's lock. */
const PASSING_CODES: readonly unknown[] = [
  'ER_SERVER_SHUTDOWN',
  'ER_QUERY_INTERRUPTED',
  'ER_CON_COUNT_ERROR',
  'ER_OPTION_PREVENTS_STATEMENT',
  'ER_LOCK_WAIT_TIMEOUT',
];

/** SQLite reports a quota or a limit on a file's size as a failed write. */
const SPACE_CODES: readonly unknown[] = [
  'ENOSPC',
  'SQLITE_FULL',
  'SQLITE_IOERR_WRITE',
  'SQLITE_IOERR_SHMSIZE',
  'ER_DISK_FULL',
  'ER_DISK_FULL_NOWAIT',
  'ER_RECORD_FILE_FULL',
];

export const DISK_FULL: string = "The database's disk is full";

export function isOutOfSpace(thrown: unknown): boolean {
  return thrown instanceof Error && SPACE_CODES.includes((thrown as NodeJS.ErrnoException).code);
}

export function isDatabaseOutage(thrown: unknown): boolean {
  if (!(thrown instanceof Error)) return false;
  // mysql2 marks every error that ends a connection as fatal, and TypeORM copies its properties.
  const { fatal, code } = thrown as { fatal?: unknown; code?: unknown };
  return fatal === true || PASSING_CODES.includes(code) || isOutOfSpace(thrown);
}

/** What a caller is told, if this is an outage and no fault of the server's. */
export function outageError(thrown: unknown): ApiError | undefined {
  if (!(thrown instanceof Outage) && !isDatabaseOutage(thrown)) return undefined;
  const ofDatabase: string = isOutOfSpace(thrown) ? DISK_FULL : 'The database is not reachable';
  const message: string = thrown instanceof Outage ? thrown.message : ofDatabase;
  return new ApiError(503, 'service_unavailable', message, { retryable: true, retryAfterSeconds: 1 });
}
