import { succeeded } from '../support/client.js';
import { CHOICE, useVerdict, YES_NO } from '../support/verdict.js';
import { answerByText, csv, FIVE_ROWS as ROWS, lab, labelled, textOf, times } from './fixtures.js';

const verdict = useVerdict();
beforeEach(() => verdict.provider.handle(answerByText));

it("previews a file's columns", async () => {
  const { owner, base } = await lab(verdict);
  expect((await owner.post(`${base}/dataset-previews`, Buffer.from('May\nBody;Spam\na;ja\nb;ja\n'))).body).toEqual({
    format: 'csv',
    header: true,
    rows: 2,
    columns: [
      {
        name: 'Body',
        sample: ['a', 'b'],
        values: [
          { value: 'a', rows: 1 },
          { value: 'b', rows: 1 },
        ],
      },
      { name: 'Spam', sample: ['ja', 'ja'], values: [{ value: 'ja', rows: 2 }] },
    ],
  });
});

it('imports all of a file or none of it', async () => {
  const { owner, path, get } = await lab(verdict, { decision: { question: CHOICE } });
  expect(
    await owner.post(
      `${path}/rows`,
      labelled([
        ['a', 'REPAIR'],
        ['b', 'plumber'],
      ]),
    ),
  ).toMatchObject({
    status: 422,
    body: { row: 3, detail: "Row 3: the label 'plumber' is unknown. It must be one of 'repair', 'other'" },
  });
  const { body } = await owner.post(
    `${path}/rows?textColumn=body&labelColumn=who`,
    csv(['Who', 'Body'], ['REPAIR', 'a 🛗']),
  );
  expect(body).toEqual({
    format: 'csv',
    added: 1,
    unlabelled: 0,
    repeats: 0,
    conflicts: 0,
    rows: 1,
    labels: [{ value: 'repair', rows: 1 }],
  });
  expect((await get(`${path}/rows`)).items).toMatchObject([{ fileRow: 2, text: 'a 🛗', label: 'repair' }]);
});

it('exports files that are safe in a spreadsheet and can be imported again', async () => {
  const { owner, path, get } = await lab(verdict, { rows: [['=cmd|x', 'yes']] });
  const exported = await owner.get(`${path}/export`);
  expect(exported.text).toBe(`text,label,sent_state\r\n"'=cmd|x",true,\r\n`);
  expect(exported.headers.get('content-disposition')).toBe('attachment; filename="labels.csv"');
  const lines = (await owner.get(`${path}/export?format=jsonl`)).text;
  for (const file of [exported.text, lines]) await succeeded(owner.post(`${path}/rows`, Buffer.from(file)));
  expect((await get(`${path}/rows`)).items.map(({ text }) => text)).toEqual(['=cmd|x', '=cmd|x', '=cmd|x']);
});

it('offers the least certain evaluations first, and asks about a labelled one exactly as before', async () => {
  const { owner, risk, path, get, run } = await lab(verdict);
  for (const state of ['0.95', '0.45', 'refuse', '0.2']) await owner.post(`${risk.path}/evaluate`, { state });
  const { items } = await get(`${path}/unlabelled`);
  expect(items.map(({ text, certainty }) => [text, certainty])).toEqual([
    ['0.45', 0.55],
    ['0.2', 0.8],
    ['0.95', 0.95],
  ]);

  const label = (value) => owner.put(`${path}/labels/${items[0].evaluationId}`, { label: value });
  expect((await label('perhaps')).body.detail).toContain('label must be yes or no');
  await label('Yes');
  await label(false);
  expect((await get(`${path}/rows`)).items).toMatchObject([
    { text: '0.45', label: 'false', evaluationId: items[0].evaluationId },
  ]);
  expect((await get(`${path}/rows?evaluation=${items[0].evaluationId}`)).items).toMatchObject([{ label: 'false' }]);
  expect((await get(`${path}/rows?evaluation=${items[1].evaluationId}`)).items).toEqual([]);
  expect((await get(`${path}/unlabelled`)).items).toHaveLength(2);
  await run();
  expect(verdict.provider.lastCall.body.state).toBe('0.45');
});

it('copies examples into a new version, whose reports leave them out', async () => {
  const question = { ...YES_NO, criteria: { true: 'Someone is hurt', false: { note: 'x', examples: ['0.1  C'] } } };
  const { owner, risk, path, get, run } = await lab(verdict, { rows: ROWS, decision: { question } });
  const copy = async () => (await owner.post(`${path}/copy-examples`, { perAnswer: 2 })).body;
  expect(await copy()).toEqual({
    decision: 'risk',
    version: 2,
    added: [
      { value: 'true', rows: 2 },
      { value: 'false', rows: 1 },
    ],
  });
  expect((await get(risk.path)).spec.question.criteria).toEqual({
    true: { description: 'Someone is hurt', examples: ['0.9 a', '0.4 d'] },
    false: { note: 'x', examples: ['0.1  C', '0.8 b'] },
  });
  expect((await copy()).version).toBe(2);

  expect(await get(`${(await run()).path}/report`)).toMatchObject({
    rows: 5,
    scored: 1,
    experiment: { progress: { examples: 4 } },
  });
  expect(verdict.provider.calls.map(textOf)).toEqual(['0.7 e']);
  expect((await run({ version: 1 })).progress).toMatchObject({ answered: 4, examples: 1 });
});

it('refuses examples that would leave no room for the message', async () => {
  const { owner, path } = await lab(verdict, { rows: times(40, (index) => [`${index}`.padEnd(900, 'x'), 'yes']) });
  expect((await owner.post(`${path}/copy-examples`, { perAnswer: 40 })).body.detail).toContain(
    'perAnswer must be lower',
  );
});

it('keeps its decision, and takes its experiments with it', async () => {
  const { owner, risk, path, run, decision } = await lab(verdict, { rows: ROWS });
  const experiment = await run();
  await decision('other');
  expect((await owner.put(path, { spec: { decision: 'other' } })).body.detail).toContain(
    'spec.decision cannot be changed',
  );
  expect((await owner.delete(risk.path)).status).toBe(409);
  await succeeded(owner.delete(path));
  expect((await owner.get(experiment.path)).status).toBe(404);
  expect((await owner.delete(risk.path)).status).toBe(200);
});

it('keeps the first line of a file that has no header, as the console imports it', async () => {
  const { owner, base, path, get } = await lab(verdict);
  const file = csv(['subscribe to me', 'yes'], ['nice song', 'no']);
  const { header, columns } = await succeeded(owner.post(`${base}/dataset-previews`, file));
  const query = new URLSearchParams({ header, textColumn: columns[0].name, labelColumn: columns[1].name });
  await succeeded(owner.post(`${path}/rows?${query.toString()}`, file));
  expect((await get(`${path}/rows`)).items).toMatchObject([{ fileRow: 1, text: 'subscribe to me' }, { fileRow: 2 }]);
});

it('names all unknown labels at once, and takes a map of them', async () => {
  const { owner, path } = await lab(verdict);
  const add = async (query) =>
    (
      await owner.post(
        `${path}/rows?${query}`,
        labelled([
          ['a', 'ham'],
          ['b', 'spam'],
          ['c', 'ham'],
        ]),
      )
    ).body;
  const labels = [
    { value: 'false', rows: 2 },
    { value: 'true', rows: 1 },
  ];
  expect(await add('')).toMatchObject({ row: 2, unknownLabels: ['ham', 'spam'] });
  expect(await add('labelMap={"ham":false,"spam":"yes"}')).toMatchObject({ labels });
  expect(await add('yesLabel=spam')).toMatchObject({ labels });
  for (const map of ['ham=no', '["no"]', '{"ham":null}']) {
    expect((await add(`labelMap=${map}`)).detail).toContain('labelMap must be a JSON object');
  }
});

it('takes rows with no label, offers them shuffled, and runs on those that have got one', async () => {
  const { owner, base, path, get, run } = await lab(verdict);
  const texts = times(20, (index) => `0.9 row ${index}`);
  expect((await owner.post(`${path}/rows`, Buffer.from(['text', ...texts].join('\n')))).body).toMatchObject({
    added: 20,
    unlabelled: 20,
    labels: [],
  });
  expect((await owner.post(`${base}/experiments`, { dataset: 'labels' })).body.detail).toBe(
    "Dataset 'labels' has no labelled rows",
  );

  const { items } = await get(`${path}/rows?unlabelled=true`);
  expect(items.map(({ text }) => text)).not.toEqual(texts);
  expect(new Set(items.map(({ text }) => text))).toEqual(new Set(texts));
  await succeeded(owner.put(`${path}/rows/${items[0].id}`, { label: 'yes' }));
  expect((await get(`${path}/rows?unlabelled=true`)).total).toBe(19);
  expect((await get(path)).status).toMatchObject({ rows: 20, unlabelled: 19 });
  const experiment = await run();
  expect(experiment.progress).toMatchObject({ rows: 1, answered: 1 });

  await succeeded(owner.put(`${path}/rows/${items[0].id}`, { label: '' }));
  expect([(await get(path)).status.unlabelled, (await get(`${experiment.path}/report`)).scored]).toEqual([20, 0]);
});

it('finds rows by their text, in any letter case', async () => {
  const rows = [
    ...times(600, (index) => [`Row ${index}`, 'no']),
    ['ÉCOLE 100%', 'yes'],
    ['une école', ''],
    ['电梯坏了', 'yes'],
  ];
  const { path, get } = await lab(verdict, { rows });
  const found = async (query) => {
    const { total, items } = await get(`${path}/rows?${new URLSearchParams(query).toString()}`);
    return [total, ...items.map(({ text }) => text)];
  };
  expect(await found({ search: 'École' })).toEqual([2, 'ÉCOLE 100%', 'une école']);
  expect(await found({ search: 'école', unlabelled: true })).toEqual([1, 'une école']);
  expect(await found({ search: '%' })).toEqual([1, 'ÉCOLE 100%']);
  expect(await found({ search: '电梯' })).toEqual([1, '电梯坏了']);
  expect(await found({ search: 'row', page: 300, limit: 2 })).toEqual([600, 'Row 598', 'Row 599']);
});

it('reports repeats, and those whose label differs, for as long as they are repeats', async () => {
  const { owner, path, get } = await lab(verdict, { rows: ROWS });
  const again = labelled([
    ['0.9  A', 'yes'],
    ['0.8 b', 'yes'],
    ['new', 'no'],
    ['new', 'no'],
    ['0.1 c', ''],
  ]);
  expect((await owner.post(`${path}/rows`, again)).body).toMatchObject({
    added: 5,
    repeats: 3,
    conflicts: 1,
    rows: 10,
  });
  expect((await get(path)).status.repeats).toBe(3);
  await succeeded(owner.delete(`${path}/rows/${(await get(`${path}/rows`)).items[0].id}`));
  expect((await get(path)).status.repeats).toBe(2);
});

it('is hidden with its decision, like one that does not exist', async () => {
  const [insider, outsider] = [await verdict.user(), await verdict.user()];
  const members = [
    [insider, 'Reporter'],
    [outsider, 'Maintainer'],
  ];
  const { base, path, get, editDecision } = await lab(verdict, { rows: ROWS, members });
  expect((await outsider.get(`${base}/datasets`)).body.total).toBe(1);
  await editDecision({ visibility: { members: [insider.name] } });

  expect((await insider.get(`${base}/datasets`)).body.total).toBe(1);
  expect((await outsider.get(`${base}/datasets`)).body).toMatchObject({ total: 0, items: [] });
  for (const [method, part, body] of [
    ['GET', ''],
    ['PUT', '', { spec: { decision: 'other' } }],
    ['DELETE', ''],
    ['GET', '/rows'],
    ['GET', '/random-queue'],
  ] as const) {
    const { status, body: hidden } = await outsider.request(method, path + part, body);
    expect([status, hidden]).toEqual([
      404,
      (await outsider.request(method, `${base}/datasets/none${part}`, body)).body,
    ]);
  }
  expect((await get(path)).status.rows).toBe(5);
});
