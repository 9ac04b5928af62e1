import { succeeded } from '../support/client.js';
import { eventually, trafficTeam, useReceiver } from '../support/traffic.js';
import { CHOICE, SCORE, useVerdict, YES_NO } from '../support/verdict.js';
import { answerByText, lab, times } from './fixtures.js';

const verdict = useVerdict();
const receiver = useReceiver();
beforeEach(() => verdict.provider.handle(answerByText));

/** Repeats are asked once, so these cost three calls. */
const rowsOf = (...groups) => groups.flatMap(([count, text, label]) => times(count, () => [text, label]));
const ROWS = rowsOf([120, '0.9', 'yes'], [10, '0.6', 'yes'], [30, '0.6', 'no'], [140, '0.1', 'no']);
const STRICTER = { when: { values: [true], threshold: 0.8 } };

/** A lab whose decision gates the channel of the agent `desk`. */
async function gate({ when = { values: [true] }, members = [], ...options } = {}) {
  const team = await lab(verdict, { ...options, team: await trafficTeam(verdict, receiver, { members }) });
  const desk = await team.agent('desk');
  const spec = {
    use: 'channel',
    connector: 'chat',
    channels: ['help'],
    agent: 'desk',
    decision: 'risk',
    history: 0,
    rules: { when },
  };
  const binding = (await team.create('Binding', 'gate', spec)).path;
  const sayAll = async (texts) => {
    for (const text of texts) await succeeded(team.send(text));
    await team.settled();
  };
  const apply = async (request = { precision: 0.95 }) =>
    team.owner.post(`${(await team.run()).path}/apply-threshold`, { binding: 'gate', ...request });
  const shadowed = () =>
    eventually(async () => {
      const shadow = await team.get(`${binding}/shadow`);
      expect(shadow.pending).toBe(0);
      return shadow;
    });
  return { ...team, desk, binding, sayAll, apply, shadowed };
}

describe('thresholds', () => {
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
    expect((await apply({ recall: 0.99 })).body.detail).toMatch(
      /^300 labelled rows are too few .* Label about \d+ more/,
    );
    expect((await apply({ precision: 0.9, answers: ['no'] })).body.detail).toContain(
      "Step root has no condition for 'false'",
    );
    expect((await apply({ precision: 0.9, recall: 0.9 })).body.detail).toContain(
      'must give either precision or recall',
    );
    expect((await apply({ precision: 1 })).body.detail).toContain('precision must be a number from 0.01 to 0.9999');
    expect(await refusal(await run({ models: [other.id] }))).toContain('now has the model');
    await editDecision({ question: { ...YES_NO, instructions: 'Is it safe?' } });
    expect(await refusal(await run({ version: 1 }))).toContain('now has another question');
    expect((await get(binding)).metadata.resourceVersion).toBe('1');
  });
});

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

describe('drift', () => {
  const kindsOf = ({ steps }) => steps[0].flags.map(({ kind }) => kind);

  it('flags another answering model, another question, and forgets a fit that was edited away', async () => {
    const { owner, base, namespace, binding, get, apply, sayAll, editDecision } = await gate({ rows: ROWS });
    await succeeded(apply());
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
    const { binding, get, apply, sayAll } = await gate({ rows: ROWS });
    await sayAll([...times(55, () => '0.1'), ...times(45, () => '0.3')]);
    expect(kindsOf(await get(`${binding}/drift`))).toEqual(['answers_shifted']);
    await succeeded(apply());
    expect((await get(`${binding}/drift`)).steps[0]).toMatchObject({
      shift: { hasShifted: true, buckets: expect.arrayContaining([{ bucket: '0.8-1', before: 120, now: 0 }]) },
      flags: [{ message: expect.stringContaining('fitted on') }],
    });
  });
});
