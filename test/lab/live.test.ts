import { succeeded } from '../support/client.js';
import { useReceiver } from '../support/traffic.js';
import { CHOICE, useVerdict, YES_NO } from '../support/verdict.js';
import { answerByText } from './fixtures.js';
import { gateOn, STRICTER } from './gate.js';

const verdict = useVerdict();
const gate = gateOn(verdict, useReceiver());
beforeEach(() => verdict.provider.handle(answerByText));

describe('replay', () => {
  it('shows what an edit would have changed, with no call and no delivery', async () => {
    const { owner, binding, desk, decision, sayAll } = await gate();
    await sayAll(['0.9', '0.6 unsure', '0.1', 'down']);
    await decision('never-asked');
    verdict.provider.reset();
    const replay = async (edit) => (await owner.post(`${binding}/replay`, edit)).body;

    expect(await replay({ rules: STRICTER })).toMatchObject({
      same: 2,
      different: 1,
      unanswered: 1,
      agents: [{ agent: 'desk', gained: 0, lost: 1 }],
      items: [
        {
          title: '0.6 unsure',
          live: { outcome: 'matched', agents: ['desk'] },
          candidate: { outcome: 'skipped', agents: [] },
        },
      ],
    });
    expect(await replay({ rules: STRICTER, events: 2 })).toMatchObject({ same: 1, different: 0, unanswered: 1 });
    expect(await replay({ decision: 'never-asked' })).toMatchObject({ same: 0, different: 0, unanswered: 4 });
    expect((await replay({ rules: { when: { min: 0, max: 1 } } })).detail).toContain('rules.when must hold values');
    expect(verdict.provider.calls).toEqual([]);
    expect(desk.texts).toHaveLength(3);
  });

  it('compares with the rules that are saved now, for a Reporter too', async () => {
    const reporter = await verdict.user();
    const { owner, binding, get, sayAll } = await gate({ members: [[reporter, 'Reporter']] });
    await sayAll(['0.9', '0.6']);
    const { spec } = await get(binding);
    await succeeded(owner.put(binding, { spec: { ...spec, rules: STRICTER } }));
    const replay = (rules) => succeeded(reporter.post(`${binding}/replay`, { rules }));

    expect(await replay(STRICTER)).toMatchObject({ same: 2, different: 0 });
    expect(await replay(spec.rules)).toMatchObject({ different: 1, agents: [{ agent: 'desk', gained: 1, lost: 0 }] });
  });
});

describe('shadow', () => {
  it('runs another model on the same state, neither delaying nor delivering', async () => {
    const { owner, namespace, binding, desk, get, sayAll, shadowed } = await gate();
    const candidate = await verdict.addModel(owner, { namespace, env: { model_id: 'always-yes' } });
    let release;
    const held = new Promise((resolve) => (release = resolve));
    verdict.provider.handle(async (call, response) =>
      call.body.model === 'always-yes'
        ? (await held, answerByText(call, response, { read: () => 1 }))
        : answerByText(call, response),
    );
    await succeeded(owner.put(`${binding}/shadow`, { model: candidate.name }));
    await sayAll(['0.1', '0.9']);
    expect(desk.texts).toEqual(['0.9']);
    expect(await get(`${binding}/shadow`)).toMatchObject({ pending: 2, same: 0 });

    release();
    expect(await shadowed()).toMatchObject({
      same: 1,
      different: 1,
      remaining: 998,
      cost: null,
      agents: [{ agent: 'desk', gained: 1 }],
    });
    expect((await get(`${binding}/shadow/differences`)).items).toMatchObject([
      {
        title: '0.1',
        candidate: { agents: ['desk'] },
        answers: [{ step: 'root', live: { noul: 0.1 }, candidate: { noul: 1 } }],
      },
    ]);
    const statesOf = (model) =>
      verdict.provider.calls.filter(({ body }) => body.model === model).map(({ body }) => JSON.stringify(body.state));
    expect(new Set(statesOf('always-yes'))).toEqual(new Set(statesOf('jev-latest')));
    expect(desk.texts).toEqual(['0.9']);
  });

  it('runs other rules for nothing, on as many events as it was given', async () => {
    const { owner, binding, sayAll, shadowed } = await gate();
    await succeeded(owner.put(`${binding}/shadow`, { rules: STRICTER, events: 2 }));
    await sayAll(['0.6', '0.6', '0.6']);
    expect(await shadowed()).toMatchObject({ different: 2, remaining: 0, cost: 0 });
    expect(verdict.provider.calls).toHaveLength(3);
    await succeeded(owner.delete(`${binding}/shadow`));
    expect((await owner.get(`${binding}/shadow`)).status).toBe(404);
  });

  it.each([
    ['an earlier version', { version: 1 }, YES_NO.instructions],
    ['a question that is not saved', { question: { ...YES_NO, instructions: 'Draft?' } }, 'Draft?'],
  ])('asks %s', async (_name, candidate, instructions) => {
    const { owner, binding, editDecision, sayAll, shadowed } = await gate();
    await editDecision({ question: { ...YES_NO, instructions: 'Live?' } });
    await succeeded(owner.put(`${binding}/shadow`, candidate));
    await sayAll(['0.9']);
    expect((await shadowed()).same).toBe(1);
    expect(verdict.provider.calls.map(({ body }) => body.questions.risk.instructions)).toEqual(['Live?', instructions]);
  });

  it('says what it would change, and is adopted as it was read or not at all', async () => {
    const reporter = await verdict.user();
    const team = await gate({ members: [[reporter, 'Reporter']] });
    const { owner, namespace, binding, risk, desk, get, sayAll, editDecision } = team;
    const model = await verdict.addModel(owner, { namespace, env: { model_id: 'newer' } });
    const question = { ...YES_NO, instructions: 'Draft?' };
    const started = await succeeded(
      owner.put(`${binding}/shadow`, { rules: STRICTER, steps: {}, model: model.id, question }),
    );
    expect(started).toMatchObject({
      bindingChanges: [{ field: 'rules.when.threshold', after: 0.8 }],
      decision: 'risk',
      decisionChanges: [
        { field: 'model', after: { name: model.name } },
        { field: 'question.instructions', after: 'Draft?' },
      ],
    });
    const adopt = (client, { revision }) => client.post(`${binding}/shadow/adopt`, { revision });

    await editDecision({ description: 'Edited meanwhile' });
    expect([(await adopt(owner, started)).status, (await adopt(reporter, {})).status]).toEqual([409, 404]);
    await succeeded(adopt(owner, await get(`${binding}/shadow`)));
    expect((await owner.get(`${binding}/shadow`)).status).toBe(404);
    expect((await get(risk.path)).spec).toMatchObject({ description: 'Edited meanwhile', question });
    await sayAll(['0.6', '0.9']);
    expect([desk.texts, verdict.provider.lastCall.body.model]).toEqual([['0.9'], 'newer']);
  });

  it('leaves the decision as it was when the binding cannot be saved', async () => {
    const { owner, binding, risk, get, decision } = await gate();
    const second = await decision('second');
    const yes = { when: { values: [true] } };
    const chain = { rules: { ...yes, onMatch: 'next' }, steps: { next: { decision: 'second', rules: yes } } };
    await succeeded(owner.put(`${binding}/shadow`, { ...chain, question: { ...YES_NO, instructions: 'Draft?' } }));
    await succeeded(owner.delete(second.path));

    expect((await owner.post(`${binding}/shadow/adopt`, {})).body.detail).toContain('must name an existing Decision');
    expect([(await get(risk.path)).status.version, (await owner.get(`${binding}/shadow`)).status]).toEqual([1, 200]);
  });

  it('says why it has no answer where no text is kept', async () => {
    const { owner, base, binding, sayAll, shadowed } = await gate();
    await succeeded(owner.put(`${base}/history-settings`, { keepText: false }));
    await succeeded(owner.put(`${binding}/shadow`, { question: { ...YES_NO, instructions: 'Draft?' } }));
    await sayAll(['0.1']);
    expect(await shadowed()).toMatchObject({
      unanswered: 1,
      different: 0,
      message: expect.stringContaining('keeps no text'),
    });
  });

  it('refuses a candidate that is none, that does not fit, or that a Reporter gives', async () => {
    const reporter = await verdict.user();
    const { owner, binding } = await gate({ members: [[reporter, 'Reporter']] });
    const refusal = async (client, candidate) => (await client.put(`${binding}/shadow`, candidate)).body.detail;
    expect(await refusal(owner, {})).toContain('must change something');
    expect(await refusal(owner, { question: CHOICE })).toContain('has changed its type from noul to choice');
    expect(await refusal(owner, { version: 1, step: 'x' })).toContain("step must name one of the binding's steps");
    expect(await refusal(reporter, { rules: STRICTER })).toContain('needs the Developer role');
  });
});

it('keeps the history that the model was sent in the row of a labelled evaluation', async () => {
  const { owner, path, binding, get, run, sayAll } = await gate();
  await succeeded(owner.put(binding, { spec: { ...(await get(binding)).spec, history: 5 } }));
  await sayAll(['0.1 earlier', '0.5 later']);
  const sent = verdict.provider.lastCall;
  expect(sent.body.state.history).toHaveLength(1);

  const [{ evaluationId }] = (await get(`${path}/unlabelled`)).items;
  await succeeded(owner.put(`${path}/labels/${evaluationId}`, { label: 'yes' }));
  await run();
  expect(verdict.provider.calls.slice(2).map(({ text }) => text)).toEqual([sent.text]);
});
