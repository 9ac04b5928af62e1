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

export function isDatabaseOutage(thrown: unknown): boolean {
  if (!(thrown instanceof Error)) return false;
  // mysql2 marks every error that ends a connection as fatal, and TypeORM copies its properties.
  const { fatal, code } = thrown as { fatal?: unknown; code?: unknown };
  return fatal === true || PASSING_CODES.includes(code);
}

/** What a caller is told, if this is an outage and no fault of the server's. */
export function outageError(thrown: unknown): ApiError | undefined {
  if (!(thrown instanceof Outage) && !isDatabaseOutage(thrown)) return undefined;
  const message: string = thrown instanceof Outage ? thrown.message : 'The database is not reachable';
  return new ApiError(503, 'service_unavailable', message, { retryable: true, retryAfterSeconds: 1 });
}
