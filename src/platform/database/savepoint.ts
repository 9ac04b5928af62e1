import type { Transaction } from './database.js';

/** Runs a part of a transaction, and undoes that part alone if its result calls for it. A throw must end the whole. */
export async function undoIf<Result>(
  transaction: Transaction,
  work: () => Promise<Result>,
  isUnwanted: (result: Result) => boolean,
): Promise<Result> {
  await transaction.query('SAVEPOINT part');
  const result: Result = await work();
  if (isUnwanted(result)) await transaction.query('ROLLBACK TO SAVEPOINT part');
  await transaction.query('RELEASE SAVEPOINT part');
  return result;
}
