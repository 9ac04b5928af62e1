import { succeeded } from '../support/client.js';
import { runCli, scratchFile } from '../support/processes.js';
import { useReceiver } from '../support/traffic.js';
import { CHOICE, SCORE, useVerdict, YES_NO } from '../support/verdict.js';
import { manifest } from '../support/workbench.js';
import { answerByText, csv, times } from './fixtures.js';
import { gateOn, ROWS, STRICTER } from './gate.js';

const verdict = useVerdict();
const gate = gateOn(verdict, useReceiver());
beforeEach(() => verdict.provider.handle(answerByText));

it('draws the curve, fits, and writes a threshold that live messages then meet', async () => {
  const { owner, binding, desk, get, run, apply, sayAll } = await gate({ rows: ROWS });
  const { path } = await run();
  expect((await owner.post(`${path}/curve`, {})).body).toEqual({
    answers: ['true'],
    side: 'from',
    rows: 300,
    wanted: 130,
    points: [
      { threshold: 0.9, matched: 120, skipped: 10, precision: 1, recall: 120 / 130 },
      { threshold: 0.6, matched: 160, skipped: 0, precision: 130 / 160, recall: 1 },
      { threshold: 0.1, matched: 300, skipped: 0, precision: 130 / 300, recall: 1 },
    ],
  });
  expect((await owner.post(`${path}/threshold`, { recall: 0.95 })).body).toMatchObject({
    threshold: 0.6,
    heldOut: { skipped: 0 },
  });
  expect((await apply()).body).toMatchObject({ threshold: 0.9, step: 'root', heldOut: { precision: 1, skipped: 3 } });
  expect((await get(binding)).spec.rules).toEqual({ when: { values: [true], threshold: 0.9 } });
  await sayAll(['0.89', '0.9']);
  expect(desk.texts).toEqual(['0.9']);
});

it.each([
  ['a choice', CHOICE, { thresholds: { repair: 0.5 } }, ['Repair'], { thresholds: { repair: 0.9 } }],
  ['a score', SCORE, { min: 1, max: 2 }, ['Today', 2], { min: 0.9, max: 2 }],
])('tunes %s with yes/no labels', async (_name, question, when, answers, tuned) => {
  const { apply, run, get } = await gate({ rows: ROWS, when, decision: { question }, dataset: { labels: 'yes_no' } });
  expect((await apply({ precision: 0.95, answers })).body.rules).toEqual({ when: tuned });
  expect(await get(`${(await run()).path}/report`)).toMatchObject({ rows: 300, scored: 0, accuracy: null });
});

it('writes a chosen threshold, which ends the fit and needs the decision as it was measured', async () => {
  const { owner, binding, get, run, apply, editDecision } = await gate({ rows: ROWS });
  await succeeded(apply());
  const { path } = await run();
  const set = async (threshold) => (await owner.post(`${path}/set-threshold`, { binding: 'gate', threshold })).body;

  expect(await set(0.8)).toEqual({ binding: 'gate', step: 'root', rules: STRICTER });
  expect((await get(`${binding}/drift`)).steps).toMatchObject([{ fit: null }]);
  expect((await set(1.5)).detail).toContain('threshold must be a number from 0 to 1');
  await editDecision({ question: { ...YES_NO, instructions: 'Is it safe?' } });
  expect((await set(0.7)).detail).toContain('now has another question');
  expect((await get(binding)).spec.rules).toEqual(STRICTER);
});

it('writes into a further step of a chain', async () => {
  const { owner, binding, get, decision, apply } = await gate({ rows: ROWS });
  await decision('first');
  const yes = { when: { values: [true] } };
  const chain = {
    decision: 'first',
    rules: { ...yes, onMatch: 'next' },
    steps: { next: { decision: 'risk', rules: yes } },
  };
  await succeeded(owner.put(binding, { spec: { ...(await get(binding)).spec, ...chain } }));
  await succeeded(apply());
  expect((await get(binding)).spec).toMatchObject({
    rules: chain.rules,
    steps: { next: { rules: { when: { threshold: 0.9 } } } },
  });
});

it('writes nothing that the labels, or the live decision, do not bear out', async () => {
  const { owner, namespace, binding, get, run, apply, editDecision } = await gate({ rows: ROWS });
  const other = await verdict.addModel(owner, { namespace });
  const refusal = async ({ path }) =>
    (await owner.post(`${path}/apply-threshold`, { binding: 'gate', precision: 0.95 })).body.detail;
  expect((await apply({ recall: 0.99 })).body.detail).toMatch(/^300 labelled rows are too few .* Label about \d+ more/);
  expect((await apply({ precision: 0.9, answers: ['no'] })).body.detail).toContain(
    "Step root has no condition for 'false'",
  );
  expect((await apply({ precision: 0.9, recall: 0.9 })).body.detail).toContain('must give either precision or recall');
  expect((await apply({ precision: 1 })).body.detail).toContain('precision must be a number from 0.01 to 0.9999');
  expect(await refusal(await run({ models: [other.id] }))).toContain('now has the model');
  await editDecision({ question: { ...YES_NO, instructions: 'Is it safe?' } });
  expect(await refusal(await run({ version: 1 }))).toContain('now has another question');
  expect((await get(binding)).metadata.resourceVersion).toBe('1');
});

it('writes the threshold that was shown, or nothing', async () => {
  const rows = times(60, (index) => [`${(99 - index) / 100} row`, 'yes']);
  const { owner, path: dataset, binding, get, run } = await gate({ rows });
  const { path } = await run();
  const fit = async () => (await owner.post(`${path}/threshold`, { recall: 0.8 })).body.threshold;
  const apply = (threshold) => owner.post(`${path}/apply-threshold`, { binding: 'gate', recall: 0.8, threshold });
  const shown = await fit();
  for (const { id } of (await get(`${dataset}/rows?page=6&limit=10`)).items) {
    await succeeded(owner.put(`${dataset}/rows/${id}`, { label: 'no' }));
  }

  const now = await fit();
  expect(await apply(shown)).toMatchObject({
    status: 409,
    body: { detail: `The rows now give the threshold ${now}, not ${shown}. Nothing was written` },
  });
  expect((await get(binding)).metadata.resourceVersion).toBe('1');
  expect((await apply(now)).body.rules.when.threshold).toBe(now);
});

it('applies a fit on imported answers only if they are those of the live model', async () => {
  const { owner, base, sayAll } = await gate({ rows: ROWS });
  const file = csv(['text', 'probability'], ...ROWS.map(([text]) => [text, Number.parseFloat(text)]));
  const apply = async (model, route = 'apply-threshold', request = { precision: 0.95 }) => {
    const { id } = await succeeded(owner.post(`${base}/experiments/import?dataset=labels&model=${model}`, file));
    return (await owner.post(`${base}/experiments/${id}/${route}`, { binding: 'gate', ...request })).body;
  };
  expect((await apply('another')).detail).toMatch(
    /^These answers were imported for the model 'another', and .* 'jev-latest'/,
  );
  expect((await apply('another', 'set-threshold', { threshold: 0.8 })).detail).toContain("for the model 'another'");
  expect((await apply('')).detail).toContain('imported with no model');
  expect((await apply('', 'set-threshold', { threshold: 0.8 })).rules).toEqual(STRICTER);
  expect((await apply('jev-latest')).threshold).toBe(0.9);
  await sayAll(['0.1']);
  expect((await apply('jev-1.14.0')).threshold).toBe(0.9);
});

it('keeps a fit from being undone by applying the file that was written before it', async () => {
  const { owner, namespace, binding, get, apply } = await gate({ rows: ROWS.slice(0, 40) });
  const { spec } = await get(binding);
  const applyFile = (rules, ...flags) => {
    const file = scratchFile('gate.json', JSON.stringify(manifest('Binding', 'gate', { ...spec, rules })));
    return runCli(['apply', '-f', file, '-n', namespace, ...flags], { as: owner });
  };
  const { rules: fitted } = await succeeded(apply({ recall: 0.8 }));

  expect(await applyFile(spec.rules)).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/has the threshold 0.9, fitted for at least 80% recall.* would change it to 0.5/),
  });
  expect((await get(binding)).spec.rules).toEqual(fitted);
  expect((await applyFile(fitted)).code).toBe(0);
  expect((await applyFile(spec.rules, '--force')).code).toBe(0);
  expect((await get(`${binding}/drift`)).steps).toMatchObject([{ fit: null }]);
});
