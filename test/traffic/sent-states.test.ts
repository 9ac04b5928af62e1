import fc from 'fast-check';
import { packIds, unpackIds } from '../../src/workbench/evaluations/history/packed-ids.js';
import { Database } from '../../src/platform/database/database.js';
import { Retention } from '../../src/workbench/evaluations/history/retention.js';
import { useReceiver } from '../support/traffic.js';
import { useVerdict } from '../support/verdict.js';
import { gatedTeam, readTheMessage } from './fixtures.js';

const verdict = useVerdict();
const receiver = useReceiver();
const DAY = 24 * 3_600_000;

it('packs any list of ids so that it reads back the same, and a run in a few characters', () => {
  const ids = fc.array(fc.integer({ min: 1, max: 6 }), { minLength: 1, maxLength: 101 });
  fc.assert(
    fc.property(ids, (each) => {
      expect(unpackIds(packIds(each))).toEqual(each);
    }),
    { seed: 1 },
  );
  expect(packIds([1100, 1101, 1102, 1103, 1090])).toBe('1100,1*3,-13');
});

it('stores each message once, and shows the exact state after those messages are gone', async () => {
  verdict.provider.handle(readTheMessage);
  const team = await gatedTeam(verdict, receiver);
  const database = verdict.app.get(Database);
  for (const text of ['First "planted" \\ 🛗', 'Second', 'Second']) await team.say(text);

  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 2 * DAY, shouldAdvanceTime: true });
  onTestFinished(() => void vi.useRealTimers());
  const { id } = await team.say('Last');
  const sent = verdict.provider.lastCall.text;
  expect(await database.query('SELECT id FROM sent_entries')).toHaveLength(4);

  await verdict.app.get(Retention).run(new Date(Date.now() + 29 * DAY));
  expect(await team.list('events')).toHaveLength(1);
  const { text, body } = await team.owner.get(`${team.base}/evaluations/${id}`);
  expect(body.input.history).toHaveLength(3);
  expect(sent).toContain(text.slice(text.indexOf('"input":') + '"input":'.length, -1));

  const dataset = await team.create('Dataset', 'replies', { decision: 'needs-reply' });
  expect((await team.owner.get(`${dataset.path}/unlabelled`)).body.items).toMatchObject([{ text: 'Last' }]);

  await verdict.app.get(Retention).run(new Date(Date.now() + 31 * DAY));
  expect(await database.query('SELECT id FROM sent_entries')).toEqual([]);
});
