import { succeeded } from '../support/client.js';
import { runCli, scratchFile } from '../support/processes.js';
import { useVerdict } from '../support/verdict.js';
import { answerByText, lab, labelled, times } from './fixtures.js';

const verdict = useVerdict();
beforeEach(() => verdict.provider.handle(answerByText));

/** The model is unsure of some wanted messages, sure of others, and confidently misses a third. */
const TRAFFIC = times(120, (index) => `${[0.55, 0.9, 0.02][index % 3]} message ${index}`);

async function labWithTraffic(texts) {
  const team = await lab(verdict);
  const { owner, risk, path, get } = team;
  for (const state of texts) await succeeded(owner.post(`${risk.path}/evaluate`, { state }));
  const labelFrom = async (queue, limit, origin?) => {
    const { items } = await get(`${path}/${queue}?limit=${limit}`);
    for (const { evaluationId } of items)
      await succeeded(owner.put(`${path}/labels/${evaluationId}`, { label: 'yes', origin }));
    return items;
  };
  return { ...team, labelFrom };
}

it('rests a promise on the rows that were drawn at random, and never on the least certain', async () => {
  const { owner, run, labelFrom } = await labWithTraffic(TRAFFIC);
  const fit = async ({ path }) => (await owner.post(`${path}/threshold`, { recall: 0.8 })).body;
  await labelFrom('unlabelled', 60);
  expect(await fit(await run())).toMatchObject({
    status: 'too_few_labels',
    threshold: null,
    leftOut: { chosen: 60, repeats: 0 },
    message: expect.stringMatching(/Label about \d+ drawn at random.* 60 chosen by their answer/),
  });

  await labelFrom('random-queue', 60, 'random');
  const experiment = await run();
  const fitted = await fit(experiment);
  // Only a threshold that lets the confident misses in has a recall above two thirds.
  expect(fitted.threshold).toBe(0.02);
  expect(fitted.fitted.rows + fitted.heldOut.rows).toBe(60);

  const exported = scratchFile('answers.csv', (await owner.get(`${experiment.path}/export`)).text);
  const { stdout } = await runCli(['tune', exported, '--recall', '0.8', '--json']);
  expect(JSON.parse(stdout)).toMatchObject({ threshold: 0.02, fitted: fitted.fitted, leftOut: fitted.leftOut });
});

it('draws from all traffic in one order, hides the answers, and leaves previews out', async () => {
  const { owner, risk, path, get, labelFrom } = await labWithTraffic([...TRAFFIC.slice(0, 20), 'refuse']);
  const queue = async (offset = 0) => (await get(`${path}/random-queue?limit=200&offset=${offset}`)).items;
  const first = await queue();
  expect(Object.keys(first[0])).toEqual(['evaluationId', 'createdAt', 'text']);
  const ids = first.map(({ evaluationId }) => evaluationId);
  expect(ids).toHaveLength(21);
  for (const sign of [1, -1]) expect(ids).not.toEqual(ids.toSorted((one, other) => sign * (one - other)));
  expect((await get(`${path}/random-queue?limit=1`)).total).toBe(21);
  expect(await queue(5)).toEqual(first.slice(5));

  await succeeded(owner.post(`${risk.path}/try`, { sample: { text: '0.5 tried' } }));
  const [tried] = await labelFrom('unlabelled', 10);
  expect(await queue()).toEqual(first);
  expect((await owner.put(`${path}/labels/${tried.evaluationId}`, { label: 'no', origin: 'random' })).status).toBe(409);

  await labelFrom('random-queue', 3, 'random');
  expect(await queue()).toEqual(first.slice(3));
  expect((await owner.put(`${path}/labels/${ids[0]}`, { label: 'no' })).body.origin).toBe('random');
});

it.each([
  ['chosen', ['unlabelled', 1], 'csv'],
  ['random', ['random-queue', 1, 'random'], 'csv'],
  ['random', ['random-queue', 1, 'random'], 'jsonl'],
])('keeps a row %s through an export and an import %#', async (origin, queue, format) => {
  const { owner, path, get, create, labelFrom } = await labWithTraffic(['0.5 live']);
  await labelFrom(...queue);
  await succeeded(owner.post(`${path}/rows`, labelled([['From a file', 'no']])));
  const copy = await create('Dataset', 'copy', { decision: 'risk' });
  await succeeded(
    owner.post(`${copy.path}/rows`, Buffer.from((await owner.get(`${path}/export?format=${format}`)).text)),
  );
  expect((await get(`${copy.path}/rows`)).items).toMatchObject([{ origin }, { origin: 'file' }]);
});

it('is no surer of anything when a file is added again', async () => {
  const rows = times(60, (index) => [`0.9 row ${index}`, 'yes']);
  const { owner, path, get, run } = await lab(verdict, { rows });
  const findings = async () => {
    const { id, path: experiment } = await run();
    const { status, moreLabels, leftOut } = (await owner.post(`${experiment}/threshold`, { precision: 0.95 })).body;
    const { accuracyInterval, repeats } = await get(`${experiment}/report`);
    const { rows: compared } = await get(`${experiment}/comparison?with=${id}`);
    return { status, moreLabels, accuracyInterval, compared, repeats: [repeats, leftOut.repeats] };
  };
  const once = await findings();
  expect(once).toMatchObject({ status: 'too_few_labels', compared: 60, repeats: [0, 0] });
  await succeeded(owner.post(`${path}/rows`, labelled(rows)));
  expect(await findings()).toEqual({ ...once, repeats: [60, 60] });
});

it('promises nothing on the first rows of a run that has not ended', async () => {
  const { owner, run } = await lab(verdict, { rows: times(60, (index) => [`0.9 row ${index}`, 'yes']) });
  verdict.provider.handle((call, response) =>
    verdict.provider.calls.indexOf(call) < 40 ? answerByText(call, response) : void response.writeHead(401).end(),
  );
  expect(await owner.post(`${(await run()).path}/threshold`, { recall: 0.8 })).toMatchObject({
    status: 409,
    body: { detail: '20 of its rows have not been asked yet. Let the run end, or resume it' },
  });
});
