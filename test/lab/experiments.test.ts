import { setTimeout } from 'node:timers/promises';
import { succeeded } from '../support/client.js';
import { eventually } from '../support/traffic.js';
import { CHOICE, SCORE, useVerdict, YES_NO } from '../support/verdict.js';
import { answerByText, csv, FIVE_ROWS as ROWS, lab, labelled, textOf, times } from './fixtures.js';

const verdict = useVerdict();
beforeEach(() => verdict.provider.handle(answerByText));

const many = (count) => times(count, (index) => [`0.9 row ${index}`, 'yes']);

/** Holds every call until `release`. */
function holdCalls() {
  let release;
  const held = new Promise((resolve) => (release = resolve));
  verdict.provider.handle(async (call, response) => (await held, answerByText(call, response)));
  return release;
}

it('sends what a live message would, and counts unanswered rows apart', async () => {
  const { owner, risk, get, run } = await lab(verdict, { rows: [...ROWS, ['down', 'no'], ['refuse', 'no']] });
  const { path } = await run();
  expect(await get(`${path}/report`)).toMatchObject({
    experiment: {
      state: 'completed',
      cost: null,
      progress: { rows: 7, pending: 0, answered: 5, refused: 1, unavailable: 1 },
    },
    rows: 7,
    scored: 5,
    accuracy: 0.6,
    confusion: {
      answers: ['true', 'false'],
      counts: [
        [2, 1],
        [1, 1],
      ],
    },
    mistakes: [{ text: '0.8 b', fileRow: 3, label: 'false', given: 'true', certainty: 0.8 }, { text: '0.4 d' }],
    failures: [{ value: 'provider', rows: 1 }],
    answeredBy: [{ value: 'jev-1.14.0', rows: 5 }],
    latencyMs: { median: expect.any(Number) },
    costPerThousand: null,
  });
  expect(await get(`${path}/rows?status=unavailable`)).toMatchObject({
    total: 1,
    items: [{ text: 'down', message: 'Decision upstream is unavailable' }],
  });

  const sent = verdict.provider.calls.find((call) => textOf(call) === '0.9 a');
  await succeeded(owner.post(`${risk.path}/try`, { sample: { text: '0.9 a' } }));
  expect(sent.text).toBe(verdict.provider.lastCall.text);
});

it('follows a corrected label and a deleted row at once', async () => {
  const { owner, path, get, run } = await lab(verdict, { rows: ROWS });
  const report = `${(await run()).path}/report`;
  const [first, second] = (await get(report)).mistakes;
  await succeeded(owner.put(`${path}/rows/${first.id}`, { label: 'yes' }));
  await succeeded(owner.delete(`${path}/rows/${second.id}`));
  expect(await get(report)).toMatchObject({ rows: 4, accuracy: 1 });
});

it('still shows what it paid for a row that has been deleted', async () => {
  const model = await verdict.publishModel({ spec: { price: { input: 100 } } });
  const { owner, namespace, path, get, run } = await lab(verdict, { rows: ROWS, decision: { model: model.id } });
  await succeeded(verdict.admin.post('/api/admin/balances/top-ups', { team: namespace, amount: 5 }));
  const experiment = await run();
  await succeeded(owner.delete(`${path}/rows/${(await get(`${path}/rows`)).items[0].id}`));
  expect(await get(experiment.path)).toMatchObject({ cost: 0.05, progress: { rows: 4 } });
});

it('asks afresh only once about a text, however far apart its rows are', async () => {
  const { run } = await lab(verdict, { rows: times(600, () => ROWS[0]) });
  expect((await run({ fresh: true })).progress.answered).toBe(600);
  expect(verdict.provider.calls).toHaveLength(1);
});

it('never pays twice, even for experiments that are started together', async () => {
  const { owner, base, start, ended, run, editDecision } = await lab(verdict, {
    rows: [...ROWS, ROWS[0], ['refuse', 'no']],
  });
  const estimate = async () => (await owner.post(`${base}/experiments/estimate`, { dataset: 'labels' })).body.items;
  expect(await estimate()).toMatchObject([{ rows: 7, calls: 6, cost: null }]);
  const [, second] = await Promise.all([...(await start()), ...(await start())].map(ended));
  expect(second).toMatchObject({ cost: 0, progress: { answered: 6, refused: 1, reused: 7 } });
  expect(verdict.provider.calls).toHaveLength(6);
  expect(await estimate()).toMatchObject([{ calls: 0, cost: 0 }]);

  await run({ fresh: true });
  expect(verdict.provider.calls).toHaveLength(12);
  await editDecision({ question: { ...YES_NO, instructions: 'Is it safe?' } });
  expect(await estimate()).toMatchObject([{ calls: 6 }]);
});

it('makes four calls at a time, and can be cancelled and resumed', async () => {
  const { owner, get, start, ended } = await lab(verdict, { rows: many(20) });
  const release = holdCalls();
  const [path] = await start();
  await eventually(() => expect(verdict.provider.calls).toHaveLength(4));
  expect((await owner.post(`${path}/cancel`)).body).toMatchObject({ state: 'cancelled', progress: { pending: 20 } });
  release();
  await eventually(async () => expect((await get(path)).progress.answered).toBe(4));
  await setTimeout(50);
  expect(verdict.provider.calls).toHaveLength(4);

  await succeeded(owner.post(`${path}/resume`));
  expect(await ended(path)).toMatchObject({ state: 'completed', progress: { answered: 20 } });
  expect(verdict.provider.calls).toHaveLength(20);
});

it('asks again on resuming about the rows that were unavailable, and no others', async () => {
  const { owner, run, ended } = await lab(verdict, { rows: [ROWS[0], ['down', 'no']] });
  const { path } = await run();
  verdict.provider.reset();
  await succeeded(owner.post(`${path}/resume`));
  expect((await ended(path)).progress).toMatchObject({ answered: 2, unavailable: 0 });
  expect(verdict.provider.calls.map(textOf)).toEqual(['down']);
});

it('stops when the balance runs out, and goes on after a top-up', async () => {
  const model = await verdict.publishModel({ spec: { price: { input: 100 } } });
  const { owner, base, namespace, get, run, ended } = await lab(verdict, {
    rows: ROWS,
    decision: { model: model.id },
  });
  const [{ cost }] = (await owner.post(`${base}/experiments/estimate`, { dataset: 'labels' })).body.items;
  expect(cost).toBeGreaterThan(0.1);
  expect(cost).toBeLessThan(0.25);

  const stopped = await run();
  expect(stopped).toMatchObject({
    state: 'stopped',
    message: expect.stringContaining('balance'),
    progress: { pending: 5, unavailable: 0 },
  });
  await succeeded(verdict.admin.post('/api/admin/balances/top-ups', { team: namespace, amount: 5 }));
  await succeeded(owner.post(`${stopped.path}/resume`));
  expect(await ended(stopped.path)).toMatchObject({ state: 'completed', message: null, cost: 0.05 });
  expect((await get(`${stopped.path}/report`)).costPerThousand).toBe(10);
});

it('stops when whoever started it leaves the team', async () => {
  const developer = await verdict.user();
  const { owner, base, namespace, ended } = await lab(verdict, {
    rows: many(20),
    members: [[developer, 'Developer']],
  });
  const release = holdCalls();
  const [{ id }] = (await succeeded(developer.post(`${base}/experiments`, { dataset: 'labels' }))).items;
  await eventually(() => expect(verdict.provider.calls).toHaveLength(4));
  await succeeded(owner.delete(`/api/groups/${namespace}/members/${developer.id}`));
  release();
  expect(await ended(`${base}/experiments/${id}`)).toMatchObject({ state: 'stopped', progress: { answered: 4 } });
});

it('goes on after a restart, and repeats no call', async () => {
  const { start, ended } = await lab(verdict, { rows: many(8) });
  const release = holdCalls();
  const [path] = await start();
  await eventually(() => expect(verdict.provider.calls).toHaveLength(4));
  await Promise.all([verdict.restart(), setTimeout(100).then(release)]);
  expect((await ended(path)).progress.answered).toBe(8);
  expect(verdict.provider.calls).toHaveLength(8);
});

it('flags a comparison across a change of the model behind one name', async () => {
  const { get, run } = await lab(verdict, { rows: many(2) });
  const runOn = (model) => {
    verdict.provider.handle((call, response) => answerByText(call, response, { model }));
    return run({ fresh: true });
  };
  const first = await runOn('jev-1.13.0');
  const against = async (model) => get(`${first.path}/comparison?with=${(await runOn(model)).id}`);

  expect(await against('jev-1.13.0')).toMatchObject({ modelChanged: false, answeredBy: ['jev-1.13.0'] });
  expect(await against('jev-1.14.0')).toMatchObject({ modelChanged: true, answeredBy: ['jev-1.13.0', 'jev-1.14.0'] });
});

it('compares two models row by row', async () => {
  const { owner, base, namespace, model, get, start, ended } = await lab(verdict, {
    rows: [...many(6), ['0.5 even', 'no'], ['down', 'no']],
  });
  const contrary = await verdict.addModel(owner, { namespace, env: { model_id: 'contrary' } });
  const flip = (text) => 1 - Number.parseFloat(text);
  verdict.provider.handle((call, response) =>
    answerByText(call, response, call.body.model === 'contrary' ? { read: flip, model: 'contrary-2' } : {}),
  );
  const [first, second] = await Promise.all((await start({ models: [model.name, contrary.id] })).map(ended));

  expect(await get(`${first.path}/comparison?with=${second.id}&limit=1`)).toMatchObject({
    second: { model: contrary.name },
    answeredBy: ['jev-1.14.0', 'contrary-2'],
    modelChanged: false,
    rows: 7,
    onlyFirstRight: 6,
    bothWrong: 1,
    pValue: expect.closeTo(0.03125),
    better: 'first',
    disagreements: 6,
    items: [{ text: '0.9 row 0', first: { noul: 0.9 }, second: { noul: expect.closeTo(0.1) } }],
  });
  expect((await get(`${base}/experiments?dataset=labels`)).items.map(({ id }) => id)).toEqual([second.id, first.id]);
});

it.each([
  ['yes/no', YES_NO, ROWS],
  [
    'choice',
    CHOICE,
    [
      ['0.75', 'repair'],
      ['0.25', 'repair'],
      ['down', 'other'],
    ],
  ],
  [
    'score',
    SCORE,
    [
      ['1.5', 'Now'],
      ['0.25', '1'],
    ],
  ],
])('imports recorded %s answers, as it exports them, with no call', async (_name, question, rows) => {
  const { owner, base, get, run } = await lab(verdict, { rows, decision: { question } });
  const asked = await run();
  const file = Buffer.from((await owner.get(`${asked.path}/export`)).text);
  verdict.provider.reset();
  const imported = await succeeded(owner.post(`${base}/experiments/import?dataset=labels&model=elsewhere`, file));
  expect(imported).toMatchObject({ imported: true, state: 'completed', model: 'elsewhere' });

  const { scored, accuracy, brier, meanError, confusion } = await get(`${asked.path}/report`);
  expect(await get(`${base}/experiments/${imported.id}/report`)).toMatchObject({
    scored,
    accuracy,
    brier,
    meanError,
    confusion,
    costPerThousand: null,
  });
  expect(verdict.provider.calls).toEqual([]);
});

it('imports answers from a sheet with failed formulas, a renamed option and a row of totals', async () => {
  const rows = [
    ['a', 'repair'],
    ['b', 'other'],
    ['c', 'other'],
  ];
  const { owner, base, get } = await lab(verdict, { rows, decision: { question: CHOICE } });
  const file = csv(
    ['text', 'label', 'answer', 'p_fix', 'p_other'],
    ['a', 'fix', 'fix', 0.75, 0.25],
    ['b', 'other', 'other', '#DIV/0!', '#DIV/0!'],
    ['c', 'other', '#VALUE!', 0.5, 0.5],
    ['Total', '', 3, 1.25, 0.75],
  );
  const { id } = await succeeded(
    owner.post(`${base}/experiments/import?dataset=labels&labelMap={"fix":"repair"}`, file),
  );
  expect((await get(`${base}/experiments/${id}/rows`)).items).toMatchObject([
    { answer: { choice: 'repair', probabilities: { repair: 0.75, other: 0.25 } } },
    { status: 'unavailable' },
    { status: 'unavailable' },
  ]);
});

it('refuses what it cannot run, with the cause', async () => {
  const { owner, base, create, editDecision } = await lab(verdict, { rows: ROWS });
  await create('Dataset', 'empty', { decision: 'risk' });
  await editDecision({ question: CHOICE });
  const refusal = async (request, route = '') => (await owner.post(`${base}/experiments${route}`, request)).body.detail;
  expect(await refusal({ dataset: 'empty' })).toBe("Dataset 'empty' has no rows");
  expect(await refusal({ dataset: 'labels' })).toMatch(
    /^The label 'true' \(row 2 of its file, id \d+\) is not an answer of version 2$/,
  );
  expect(await refusal({ dataset: 'labels', version: 3 })).toContain('no version 3');
  expect(await refusal({ dataset: 'labels', version: 1, models: 'x' })).toContain('models must be a list of 1 to 8');
  expect(await refusal({ dataset: 'labels', version: 1, models: ['x'] })).toContain('models[0] must name a model');
  const recorded = (row) => refusal(csv(['text', 'probability'], row), '/import?dataset=labels&version=1');
  expect(await recorded(['other', 0.5])).toContain('Row 2: its text is not in the dataset');
  expect(await recorded(['0.9 a', 90])).toBe("Row 2: the probability '90' must be a number from 0 to 1");
});

it('lets a Reporter read and not spend, and hides all of a decision that is hidden', async () => {
  const [reporter, developer, stranger] = [await verdict.user(), await verdict.user(), await verdict.user()];
  const members = [
    [reporter, 'Reporter'],
    [developer, 'Developer'],
  ];
  const { base, path, run, get } = await lab(verdict, {
    rows: ROWS,
    members,
    decision: { visibility: { members: [reporter.name] } },
  });
  const experiment = await run();
  const [row] = (await get(`${path}/rows`)).items;
  const reads = [
    `${path}/rows`,
    `${path}/export`,
    `${path}/unlabelled`,
    ...['', '/report', '/rows', '/export'].map((part) => experiment.path + part),
  ];
  const writes = [
    ['POST', `${path}/rows`, labelled(ROWS)],
    ['PUT', `${path}/rows/${row.id}`, { label: 'no' }],
    ['DELETE', `${path}/rows/${row.id}`],
    ['POST', `${path}/copy-examples`, { perAnswer: 1 }],
    ['POST', `${base}/experiments`, { dataset: 'labels' }],
    ['POST', `${experiment.path}/resume`],
    ['POST', `${experiment.path}/cancel`],
    ['DELETE', experiment.path],
  ];
  for (const [client, readStatus] of [
    [reporter, 200],
    [developer, 404],
    [stranger, 404],
  ]) {
    for (const address of reads) expect([address, (await client.get(address)).status]).toEqual([address, readStatus]);
    for (const write of writes) expect([write[1], (await client.request(...write)).status]).toEqual([write[1], 404]);
  }
  expect((await developer.get(`${base}/experiments`)).body.items).toEqual([]);
  expect((await stranger.get(`/api/v1/namespaces/default/experiments/${experiment.id}`)).status).toBe(404);
});
