import { Database } from '../../src/platform/database/database.js';
import { useVerdict } from '../support/verdict.js';

const verdict = useVerdict();

it('undoes a failed write alone, and tells only the others of the commit', async () => {
  const database = verdict.app.get(Database);
  const told = [];
  const write = (name) =>
    database.write(async (transaction) => {
      await transaction.query("INSERT INTO milestones (name, reached_at) VALUES (?, '2026-01-01')", [name]);
      database.afterCommit(transaction, () => told.push(name));
      if (name === 'test b') throw new Error('failed');
      return name;
    }, 'grouped');

  expect(await Promise.allSettled(['test a', 'test b', 'test c'].map(write))).toMatchObject([
    { value: 'test a' },
    { reason: { message: 'failed' } },
    { value: 'test c' },
  ]);
  const stored = await database.query("SELECT name FROM milestones WHERE name LIKE 'test %' ORDER BY name");
  expect(stored).toEqual([{ name: 'test a' }, { name: 'test c' }]);
  expect(new Set(told)).toEqual(new Set(['test a', 'test c']));
});
