/** `api` answers requests, `worker` runs jobs, and `all` does both. */
export type Role = 'api' | 'worker' | 'all';

export const ROLES: readonly Role[] = ['api', 'worker', 'all'];
