import { setMaxListeners } from 'node:events';
import { Scheduler } from '../../../src/gateway/decisions/embedded/scheduler.js';
import { scrape } from '../../support/metrics.js';
import { eventually } from '../../support/traffic.js';
import { useVerdict } from '../../support/verdict.js';
import { askStored, resultOf, stepOn } from '../stored-fixtures.js';
import { choice, numbered, TEAM } from './fixtures.js';

describe('the embedded model', () => {
  const verdict = useVerdict({ env: { VERDICT_EMBEDDED_MODEL: 'on', VERDICT_EVALUATION_TIMEOUT_MS: '1' } });
  const embedded = async () => (await verdict.admin.catalog())[0];
  const trainedOn = (count, stem) =>
    choice({ a: { examples: numbered(count, `${stem} apple`) }, b: { examples: numbered(count, `${stem} boat`) } });

  it('answers stored work however long it loads, trains and queues', async () => {
    const root = await stepOn(verdict.app, verdict.admin, await embedded(), { question: trainedOn(10, 'an') });
    const asking = numbered(8, 'apple').map((state) => resultOf(askStored(verdict.app, { root }, { state })));
    expect((await Promise.all(asking)).map((answer) => answer.choice)).toEqual(Array(8).fill('a'));
  });

  it("refuses one user more than their share, and answers another's events and calls meanwhile", async () => {
    const [model, greedy] = [await embedded(), await verdict.user()];
    const hangUp = new AbortController();
    setMaxListeners(0, hangUp.signal);
    // Its training outlasts the test, and each call waits for it.
    const body = { model: model.id, state: 'apple', questions: { q: trainedOn(1000, 'one') } };
    const ended = [];
    const calls = numbered(130, 'call').map(async () => {
      ended.push((await greedy.post('/api/models/decisions', body, { signal: hangUp.signal })).status);
    });
    await eventually(() => expect(ended).toEqual([429, 429]));

    const root = await stepOn(verdict.app, verdict.admin, model, { question: TEAM });
    expect(await resultOf(askStored(verdict.app, { root }, { state: 'It crashes' }))).toMatchObject({ choice: 'bug' });
    expect((await verdict.admin.execute(model.id, { q: TEAM }, 'It crashes')).status).toBe(200);
    expect(ended).toEqual([429, 429]);

    hangUp.abort();
    await Promise.allSettled(calls);
    const gone = 'verdict_executions_total{outcome="caller_gone"}';
    await eventually(async () => expect((await scrape(verdict.admin))[gone]).toBe(128));
    expect((await greedy.execute(model.id, { q: TEAM }, 'It crashes')).status).toBe(200);
  });
});

it('gives each job its turns in order, and none after it is cancelled', async () => {
  vi.useFakeTimers({ toFake: ['performance'] });
  onTestFinished(() => void vi.useRealTimers());
  const worked = [];
  async function* job(name, turns) {
    for (let turn = 0; turn < turns; turn++) {
      if (turn > 0) yield;
      worked.push(name);
      vi.advanceTimersByTime(25);
    }
    return name;
  }
  const ended = [];
  const scheduler = new Scheduler((_id, name) => ended.push(name));
  const working = scheduler.add(1, { priority: 'experiment', namespaceId: 1 }, job('row', 2));
  void scheduler.add(2, { priority: 'event', namespaceId: 1 }, job('training', 3));
  void scheduler.add(3, { priority: 'event', namespaceId: 2 }, job('short', 1));
  void scheduler.add(4, { priority: 'event', namespaceId: 3 }, job('cancelled', 1));
  await scheduler.cancel(4);
  await working;
  expect(worked).toEqual(['row', 'training', 'short', 'training', 'training', 'row']);
  expect(ended).toEqual(['short', 'training', 'row']);
});
