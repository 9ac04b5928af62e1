import { succeeded } from '../support/client.js';
import { useReceiver } from '../support/traffic.js';
import { useVerdict, YES_NO } from '../support/verdict.js';
import { answerByText, times } from './fixtures.js';
import { gateOn, ROWS, STRICTER } from './gate.js';

const verdict = useVerdict();
const gate = gateOn(verdict, useReceiver());
beforeEach(() => verdict.provider.handle(answerByText));

const kindsOf = ({ steps }) => steps[0].flags.map(({ kind }) => kind);

it('flags another answering model, another question, and forgets a fit that was edited away', async () => {
  const { owner, base, namespace, binding, get, apply, sayAll, editDecision } = await gate({ rows: ROWS.slice(0, 40) });
  await succeeded(apply({ recall: 0.8 }));
  await sayAll(['0.9']);
  expect(await get(`${binding}/drift`)).toMatchObject({
    drifted: false,
    steps: [{ shift: null, fit: { threshold: 0.9, answeredBy: ['jev-1.14.0'] } }],
  });

  verdict.provider.handle((call, response) => answerByText(call, response, { model: 'jev-2.0.0' }));
  await sayAll(['0.9']);
  expect((await get(`${base}/drift`)).items).toMatchObject([
    {
      binding: 'gate',
      drifted: true,
      steps: [
        {
          flags: [
            { kind: 'model_changed', message: 'The threshold was fitted on jev-1.14.0, and jev-2.0.0 answers now' },
          ],
        },
      ],
    },
  ]);
  await editDecision({
    question: { ...YES_NO, instructions: 'Is it safe?' },
    model: (await verdict.addModel(owner, { namespace })).id,
  });
  expect(kindsOf(await get(`${binding}/drift`))).toEqual(['model_changed', 'question_changed']);

  await succeeded(owner.put(binding, { spec: { ...(await get(binding)).spec, rules: STRICTER } }));
  expect(await get(`${binding}/drift`)).toMatchObject({ drifted: false, steps: [{ fit: null }] });
});

it('flags answers that have shifted, from earlier traffic and from a fit', async () => {
  const { binding, get, apply, sayAll } = await gate({ rows: ROWS.slice(0, 50) });
  await sayAll([...times(55, () => '0.1'), ...times(45, () => '0.3')]);
  expect(kindsOf(await get(`${binding}/drift`))).toEqual(['answers_shifted']);
  await succeeded(apply({ recall: 0.8 }));
  expect((await get(`${binding}/drift`)).steps[0]).toMatchObject({
    shift: { hasShifted: true, buckets: expect.arrayContaining([{ bucket: '0.8-1', before: 50, now: 0 }]) },
    flags: [{ message: expect.stringContaining('fitted on') }],
  });
});

it('flags answers that fall below the threshold without leaving their band', async () => {
  const rows = times(120, (index) => (index % 2 ? [`0.97 ${index}`, 'yes'] : [`0.1 ${index}`, 'no']));
  const { binding, get, apply, sayAll } = await gate({ rows });
  expect((await apply({ recall: 0.9 })).body.threshold).toBe(0.97);
  await sayAll(times(50, (index) => (index % 2 ? '0.84' : '0.1')));
  expect((await get(`${binding}/drift`)).steps).toMatchObject([
    {
      shift: { hasShifted: false },
      matches: { hasShifted: true, before: 0.5, now: 0 },
      flags: [{ kind: 'answers_shifted', message: expect.stringContaining('0% of them match, against 50%') }],
    },
  ]);
});

it('does so against earlier traffic, for a threshold that was not fitted', async () => {
  const { binding, get, sayAll } = await gate({ when: { values: [true], threshold: 0.9 } });
  await sayAll([...times(50, () => '0.97'), ...times(50, () => '0.84')]);
  expect((await get(`${binding}/drift`)).steps).toMatchObject([
    { flags: [{ message: 'Recent answers differ from earlier ones: 0% of them match, against 100%' }] },
  ]);
});

it('keeps a fit whose dataset has been deleted, and says that its experiment is gone', async () => {
  const { owner, path, binding, get, apply } = await gate({ rows: ROWS.slice(0, 40) });
  const fit = async () => (await get(`${binding}/drift`)).steps[0].fit;
  await succeeded(apply({ recall: 0.8 }));
  expect(await fit()).toMatchObject({ experimentDeleted: false, withdrawn: false });
  await succeeded(owner.delete(path));
  expect(await fit()).toMatchObject({ threshold: 0.9, experimentDeleted: true });
});
