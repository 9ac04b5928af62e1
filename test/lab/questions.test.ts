import { setTimeout } from 'node:timers/promises';
import { requestIdOf, setClock, teamWithApps } from '../gateway/apps/fixtures.js';
import { succeeded } from '../support/client.js';
import { eventually } from '../support/traffic.js';
import { CHOICE, useVerdict, YES_NO } from '../support/verdict.js';
import { times } from './fixtures.js';

const verdict = useVerdict();
const DAY = 86_400_000;

/** Answers with the number that the state ends in. The model `contrary` turns the first three round. */
function readTheState(version = 'v1') {
  verdict.provider.handle(({ body: { model, state, questions } }) => {
    const [index, noul] = state.split(' ').map(Number);
    const answer = { type: 'noul', noul: model === 'contrary' && index < 3 ? 1 - noul : noul };
    return { model: version, answers: { [Object.keys(questions)[0]]: answer } };
  });
}

const askAll = (app, count, noulOf) =>
  Promise.all(times(count, (index) => succeeded(app.ask(undefined, { state: `${index} ${noulOf(index)}` }))));

async function appWithQuestions(spec?) {
  const team = await teamWithApps(verdict);
  const app = await team.app(spec);
  return { team, app, found: async () => (await team.read('questions?limit=200')).items };
}

it('groups calls by wording, whatever the name, spacing, escapes or order of options', async () => {
  const { team, app, found } = await appWithQuestions();
  const spaced =
    '{ "criteria": {"other": null, "repair": "M\\u0061chines"}, "instructions": "Who goes?", "type": "choice" }';
  await succeeded(app.ask(undefined, { questions: { who: CHOICE, risk: YES_NO } }));
  await succeeded(
    app.post('/v1/systemone', `{"model":"${team.model.name}","state":"a","questions":{"team":${spaced}}}`),
  );
  const id = requestIdOf(await app.ask(undefined, { questions: { who: { ...CHOICE, instructions: 'Who else?' } } }));
  await succeeded(app.post('/v1/feedback', { request_id: id, label: 'other' }));

  const [who, risk, reworded] = (await found()).toSorted((a, b) => a.id - b.id);
  expect([who, risk, reworded]).toMatchObject([
    { app: app.name, name: 'who', question: CHOICE, calls: 2, flags: [], feedback: { given: 0 } },
    { name: 'risk', calls: 1 },
    { name: 'who', calls: 1, feedback: { given: 1, mistakes: 1 } },
  ]);
  const { buckets, spans } = await team.read(`questions/${who.id}`);
  expect([buckets, spans.length, spans.at(-1).counts]).toEqual([['other', 'repair'], 30, [1, 1]]);
  expect(await app.calls(`question=${reworded.id}`)).toMatchObject([{ requestId: id }]);
});

it('caps the wordings of a caller who puts data in them, and still finds its other questions', async () => {
  const { team, app, found } = await appWithQuestions();
  const ask = (name, instructions) =>
    succeeded(app.ask(undefined, { questions: { [name]: { ...YES_NO, instructions } } }));
  await Promise.all(times(50, (index) => ask('paid', `Is order ${index} paid?`)));
  await ask('spam', 'Is it spam?');

  const groups = await found();
  expect(groups.filter(({ name }) => name === 'paid')).toHaveLength(20);
  expect(groups.filter(({ name }) => name !== 'paid').map(({ name, calls }) => [name, calls])).toEqual(
    expect.arrayContaining([
      ['', 30],
      ['spam', 1],
    ]),
  );
  const others = groups.find(({ question }) => question === null);
  expect((await team.owner.post(`${team.base}/questions/${others.id}/save`)).status).toBe(409);

  await succeeded(team.owner.delete(`${team.base}/questions/${groups.find(({ name }) => name === 'paid').id}`));
  await ask('paid', 'Is it paid?');
  expect((await found()).map(({ question }) => question?.instructions)).toContain('Is it paid?');

  for (let round = 0; round < 10; round++) {
    await succeeded(
      app.ask(undefined, {
        questions: Object.fromEntries(
          times(20, (index) => [`q${round} ${index}`, { ...YES_NO, instructions: `${round} ${index}` }]),
        ),
      }),
    );
  }
  expect((await team.read('questions')).total).toBe(201);
});

it('flags a new version of the model and a shift of the answers, and nothing while both hold', async () => {
  const { app, found } = await appWithQuestions();
  const flags = async () => (await found())[0].flags;
  readTheState();
  await askAll(app, 120, (index) => (index % 2 ? 0.9 : 0.1));
  expect(await flags()).toEqual([]);

  readTheState('v2');
  await askAll(app, 60, () => 0.55);
  expect(await flags()).toMatchObject([
    { kind: 'model_changed', before: expect.stringContaining('v1'), after: expect.stringContaining('v2') },
    { kind: 'answers_shifted' },
  ]);
});

it('asks for a model when the one that answered last is gone, and keeps the times of the calls', async () => {
  const { team, app, found } = await appWithQuestions();
  for (const model of [team.model.name, team.priced.name, team.model.name]) {
    await succeeded(app.ask(model));
    await setTimeout(2);
  }
  const [{ id, firstSeenAt, lastSeenAt, answeredBy }] = await found();
  expect(answeredBy[0]).toMatchObject({ model: { name: team.model.name }, firstSeenAt, lastSeenAt });

  await succeeded(team.owner.delete(`${team.base}/models/${team.model.name}`));
  const save = (body) => team.owner.post(`${team.base}/questions/${id}/save`, body);
  expect((await save({})).text).toContain(`must be given, since a decision cannot use ${team.model.name}`);
  expect((await save({ model: team.priced.name })).body).toMatchObject({ decision: 'risk' });
});

it('counts over a restart, and shows each day by itself', async () => {
  const { team, app, found } = await appWithQuestions();
  readTheState();
  await askAll(app, 3, () => 0.85);
  await verdict.restart();
  setClock(Date.now() + DAY);
  await askAll(app, 2, () => 1);

  const { spans, buckets, calls } = await team.read(`questions/${(await found())[0].id}`);
  expect([
    calls,
    ...spans.slice(-2).map(({ counts }) => [buckets[counts.findIndex(Boolean)], Math.max(...counts)]),
  ]).toEqual([5, ['0.8-0.9', 3], ['0.9-1', 2]]);
});

it('saves a question with its kept calls, checks its threshold with no new call, and compares models with no labels', async () => {
  const { team, app, found } = await appWithQuestions({ keepText: 1 });
  readTheState();
  await askAll(app, 20, (index) => (index < 10 ? 0.9 : 0.2));
  await succeeded(app.post('/v1/feedback', { request_id: (await app.calls())[0].requestId, label: true }));
  const save = async () => team.owner.post(`${team.base}/questions/${(await found())[0].id}/save`, { name: 'spam' });
  const [first, second] = (await Promise.all([save(), save()])).toSorted((a, b) => a.status - b.status);
  expect([first.body, second.status]).toEqual([
    { decision: 'spam', dataset: 'spam', rows: 20, experiment: expect.any(Number) },
    409,
  ]);
  expect((await team.read('decisions/spam')).spec).toMatchObject({
    question: YES_NO,
    model: { name: team.model.name },
  });
  expect((await team.read('datasets/spam')).status).toMatchObject({ rows: 20, unlabelled: 20 });
  expect((await found())[0].savedAs).toEqual({ decision: 'spam', dataset: 'spam' });

  const contrary = await verdict.addModel(team.owner, { namespace: team.namespace, env: { model_id: 'contrary' } });
  const {
    items: [{ id }],
  } = await succeeded(
    team.owner.post(`${team.base}/experiments`, { dataset: 'spam', models: [contrary.id], unlabelled: true }),
  );
  await eventually(async () => expect((await team.read(`experiments/${id}`)).state).toBe('completed'));
  const comparison = await team.read(`experiments/${first.body.experiment}/comparison?with=${id}`);
  expect(comparison).toMatchObject({ answered: 20, rows: 0, disagreements: 3, better: null });
  expect(comparison.items.map(({ text }) => text).toSorted()).toEqual(['0 0.9', '1 0.9', '2 0.9']);

  for (const row of (await team.read('datasets/spam/rows')).items) {
    const index = Number(row.text.split(' ')[0]);
    await succeeded(team.owner.put(`${team.base}/datasets/spam/rows/${row.id}`, { label: index < 9 || index > 16 }));
  }
  const asked = verdict.provider.calls.length;
  const checked = await succeeded(
    team.owner.post(`${team.base}/experiments/${first.body.experiment}/check-threshold`, { threshold: 0.8 }),
  );
  expect(checked).toMatchObject({ rows: 20, precision: 0.9, recall: 0.75, leftOut: { chosen: 0, repeats: 0 } });
  expect(checked.precisionInterval).toEqual({ low: expect.closeTo(0.555, 3), high: expect.closeTo(0.9975, 4) });
  expect(verdict.provider.calls).toHaveLength(asked);
});
