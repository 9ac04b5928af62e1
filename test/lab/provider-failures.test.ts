import { ExperimentWorker } from '../../src/lab/experiments/experiment-worker.js';
import { Database } from '../../src/platform/database/database.js';
import { succeeded } from '../support/client.js';
import { eventually } from '../support/traffic.js';
import { useVerdict } from '../support/verdict.js';
import { workbench } from '../support/workbench.js';
import { answerByText, lab, textOf, times } from './fixtures.js';

const verdict = useVerdict();
beforeEach(() => verdict.provider.handle(answerByText));

const many = (count, start = '0.9') => times(count, (index) => [`${start} row ${index}`, 'yes']);
const database = () => verdict.app.get(Database);
const experimentJobs = () =>
  database().query("SELECT ready_at AS readyAt FROM jobs WHERE queue = 'experiments' AND holder IS NULL");

/** A provider's order to wait holds for a key, and would outlast the test that caused it. */
async function labWithOwnKey(options) {
  const team = await workbench(verdict);
  const env = { api_key: verdict.uniqueName('sk') };
  const { id: model } = await verdict.addModel(team.owner, { namespace: team.namespace, env });
  return lab(verdict, { ...options, team, decision: { model } });
}

/** Fails the calls that `fails` picks, by their text and their place among all calls. */
function failing(fails, status, headers = {}, body = '') {
  verdict.provider.handle((call, response) =>
    fails(textOf(call), verdict.provider.calls.indexOf(call))
      ? void response.writeHead(status, headers).end(body)
      : answerByText(call, response),
  );
}

/** Ends each of an experiment's waits at once, until it has ended. */
const hurried = (get, path) =>
  eventually(async () => {
    await database().write((transaction) =>
      transaction.query('UPDATE jobs SET ready_at = 0 WHERE holder IS NULL AND ready_at > 0'),
    );
    const experiment = await get(path);
    expect(['queued', 'running']).not.toContain(experiment.state);
    return experiment;
  });

it('waits as long as a provider says, and keeps every row', async () => {
  const { owner, get, start } = await labWithOwnKey({ rows: many(30) });
  failing((_text, place) => place >= 10, 429, { 'retry-after': '30' });
  const startedAt = Date.now();
  const [path] = await start();
  await eventually(async () => expect((await experimentJobs())[0].readyAt).toBeGreaterThan(startedAt + 29_000));
  expect(await get(path)).toMatchObject({ state: 'running', progress: { answered: 10, pending: 20 } });
  expect(verdict.provider.calls.length).toBeLessThanOrEqual(14);
  await succeeded(owner.post(`${path}/cancel`));
});

it.each([[{ 'retry-after': '1' }], [{}]])(
  'answers every row after a rate limit with the headers %j',
  async (headers) => {
    const { run } = await labWithOwnKey({ rows: many(5) });
    failing((_text, place) => place === 0, 429, headers);
    expect(await run()).toMatchObject({ state: 'completed', progress: { answered: 5 } });
  },
);

it('stops at a rate limit that never ends, with its rows still to be asked', async () => {
  const { get, start } = await labWithOwnKey({ rows: many(1) });
  failing(() => true, 429);
  expect(await hurried(get, (await start())[0])).toMatchObject({
    state: 'stopped',
    message: 'Decision upstream is rate limited',
    reason: 'capacity',
    progress: { pending: 1 },
  });
  expect(verdict.provider.calls).toHaveLength(7);
});

it.each([
  [402, 'no credit left'],
  [401, 'rejected the API key'],
  [404, 'Check base_url'],
])('stops at a %i, and resumes after the repair', async (status, cause) => {
  const { owner, run, ended } = await labWithOwnKey({ rows: many(30) });
  failing((_text, place) => place >= 10, status);
  const stopped = await run();
  expect(stopped).toMatchObject({
    state: 'stopped',
    failed: false,
    message: expect.stringContaining(cause),
    progress: { answered: 10, pending: 20 },
  });
  expect(verdict.provider.calls.length).toBeLessThanOrEqual(14);

  verdict.provider.reset();
  await succeeded(owner.post(`${stopped.path}/resume`));
  expect(await ended(stopped.path)).toMatchObject({ state: 'completed', progress: { answered: 30 } });
  expect(verdict.provider.calls).toHaveLength(20);
});

it("leaves half of a model's minute to live work", async () => {
  const team = await workbench(verdict);
  const spec = { rateLimit: { perMinute: 20 } };
  const { id: model } = await verdict.addModel(team.owner, { namespace: team.namespace, spec });
  const { owner, risk, get, start } = await lab(verdict, { rows: many(30), team, decision: { model } });
  const [path] = await start();
  await eventually(async () => expect((await get(path)).progress.answered).toBe(10));

  for (const [state] of many(10)) {
    expect((await succeeded(owner.post(`${risk.path}/evaluate`, { state }))).answer).toMatchObject({ noul: 0.9 });
  }
  expect(await get(path)).toMatchObject({ state: 'running', progress: { unavailable: 0 } });
  await succeeded(owner.post(`${path}/cancel`));
});

it('goes on past the inputs that a firewall refuses', async () => {
  const { get, run } = await labWithOwnKey({ rows: [...many(10, 'DROP TABLE'), ...many(5)] });
  failing((text) => text.startsWith('DROP'), 403, { 'content-type': 'text/html' }, '<!DOCTYPE html><h1>Blocked</h1>');
  const experiment = await run();
  expect(experiment).toMatchObject({ state: 'completed', progress: { answered: 5, unavailable: 10 } });
  expect((await get(`${experiment.path}/report`)).failures).toEqual([{ value: 'unsupported_input', rows: 10 }]);
});

it('has failed, with the cause, when every row has, and has nothing to compare', async () => {
  const { owner, get, run, ended } = await labWithOwnKey({ rows: many(3) });
  const healthy = await run();
  failing(() => true, 500);
  const failed = await run({ fresh: true });
  expect(failed).toMatchObject({
    state: 'stopped',
    failed: true,
    message: 'Every row failed: Decision upstream is unavailable',
    reason: 'provider',
  });
  expect(await get(`${healthy.path}/comparison?with=${failed.id}`)).toMatchObject({
    rows: 0,
    firstAccuracy: null,
    better: null,
  });

  verdict.provider.reset();
  await succeeded(owner.post(`${failed.path}/resume`));
  expect(await ended(failed.path)).toMatchObject({ state: 'completed', failed: false, message: null });
});

it('does not send all of its rows to a provider that is down, and gets past rows that always fail', async () => {
  const { owner, get, start } = await labWithOwnKey({ rows: [...many(40, 'down'), ...many(2)] });
  const [path] = await start();
  expect(await hurried(get, path)).toMatchObject({ failed: true, message: 'Decision upstream is unavailable' });
  expect(verdict.provider.calls.length).toBeLessThanOrEqual(21);

  for (let resumes = 0; resumes < 3; resumes++) {
    await succeeded(owner.post(`${path}/resume`));
    await hurried(get, path);
  }
  expect(await get(path)).toMatchObject({ state: 'completed', progress: { answered: 2, unavailable: 40 } });
});

it('has failed when the queue gives it up', async () => {
  const { owner, get, start } = await labWithOwnKey({ rows: many(1) });
  failing(() => true, 429, { 'retry-after': '30' });
  const [path] = await start();
  await eventually(() => expect(verdict.provider.calls).toHaveLength(1));
  const { id: subjectId } = await get(path);
  await database().write((transaction) => verdict.app.get(ExperimentWorker).giveUp(transaction, { subjectId }));
  expect(await get(path)).toMatchObject({
    state: 'stopped',
    failed: true,
    message: expect.stringContaining('The server failed'),
  });
  expect((await owner.post(`${path}/resume`)).body.failed).toBe(false);
  await succeeded(owner.post(`${path}/cancel`));
});
