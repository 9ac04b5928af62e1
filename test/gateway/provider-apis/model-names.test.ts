import { succeeded } from '../../support/client.js';
import { useVerdict, YES_NO } from '../../support/verdict.js';
import { openAiOf, typeSafeOf } from './sdks.js';

const verdict = useVerdict();
const models = {};
let owner;

const ask = (model, caller = owner) =>
  caller.post('/v1/systemone', { model, state: 'Stuck', questions: { a: YES_NO } });

beforeAll(async () => {
  owner = await verdict.user();
  const namespace = await verdict.team(owner, [], 'support');
  const add = (name, model_id, more = {}) => verdict.addModel(owner, { name, env: { model_id }, ...more });
  const publish = (name, model_id, spec = {}) => verdict.publishModel({ name, env: { model_id }, spec });
  models.triage = await add('triage', 'jev-latest', { namespace });
  models.chinese = await add('判定 模型', '~typesafe/jev');
  models.own = await add('shared', 'own-1');
  models.public = await publish('shared', 'public-1');
  models.luna = await add('luna', 'gpt-6-luna');
  models.namedLikeLuna = await add('gpt-6-luna', 'other-1');
  models.hidden = await publish('hidden', 'jev-latest', { isVisible: false });
  models.listed = await publish('whitelisted', 'jev-latest', { allowedUsersEnabled: true, allowedUsers: ['admin'] });
  await add('off', 'jev-latest', { spec: { isWeworkAvailable: false } });
  models.chat = await add('writer', 'gpt-6', { protocol: 'openai', spec: { modelType: 'llm' } });
});

it.each([
  ['a catalog id', () => models.public.id, 'public-1'],
  ['a name', () => 'triage', 'jev-latest'],
  ['a name in another letter case', () => 'TRIAGE', 'jev-latest'],
  ['a name with any characters', () => '判定 模型', '~typesafe/jev'],
  ['a provider id', () => '~typesafe/jev', '~typesafe/jev'],
  ['a provider id that only models out of reach share', () => 'jev-latest', 'jev-latest'],
])('finds a model by %s', async (_name, reference, providerId) => {
  await succeeded(ask(reference()));

  expect(verdict.provider.lastCall.body.model).toBe(providerId);
});

it.each([
  ['a name that two models have', 'shared', ['own', 'public']],
  ["one model's name that is another's provider id", 'gpt-6-luna', ['namedLikeLuna', 'luna']],
])('refuses %s, with the candidates', async (_name, reference, keys) => {
  const { status, body } = await ask(reference);
  const ids = keys.map((key) => models[key].id);

  expect([status, body.error.code, body.error.param]).toEqual([400, 'ambiguous_model', 'model']);
  expect(body.error.candidates.map(({ id }) => id)).toEqual(ids);
  for (const id of ids) expect(body.error.message).toContain(id);
  expect(verdict.provider.calls).toEqual([]);
});

it.each([
  ['a hidden model', () => ask('hidden')],
  ['a hidden model by its id', () => ask(models.hidden.id)],
  ['a model whose whitelist leaves the caller out', () => ask('whitelisted')],
  ['a model that is not in the catalog', () => ask('off')],
  ['a chat model', () => ask('writer')],
  ['a provider id in another letter case', () => ask('JEV-latest')],
  ["another team's model, even for an admin", () => ask('triage', verdict.admin)],
])('does not find %s', async (_name, call) => {
  expect(await call()).toMatchObject({ status: 404, body: { error: { code: 'model_not_found' } } });
});

it("lists decision models for TypeSafe's SDK, each under a name that reaches it", async () => {
  const cards = await typeSafeOf(owner).models.list();
  const reached = [];
  for (const { name } of cards)
    reached.push(await succeeded(ask(name)).then(() => verdict.provider.lastCall.body.model));

  expect(cards.map(({ name }) => name)).toEqual([
    models.namedLikeLuna.id,
    'luna',
    models.own.id,
    models.public.id,
    'triage',
    '判定 模型',
  ]);
  expect(reached).toEqual(['other-1', 'gpt-6-luna', 'own-1', 'public-1', 'jev-latest', '~typesafe/jev']);
  expect(cards[4]).toEqual({
    name: 'triage',
    description: 'triage (jev-latest, team support)',
    release_date: expect.stringMatching(/^\d{4}-\d\d-\d\d$/),
  });
});

it("lists chat models too for OpenAI's SDK", async () => {
  const listed = [];
  for await (const model of openAiOf(owner).models.list()) listed.push(model);

  expect(listed).toHaveLength(7);
  expect(listed.at(-1)).toEqual({
    id: 'writer',
    object: 'model',
    created: expect.closeTo(Date.now() / 1000, -3),
    owned_by: 'personal',
    model_type: 'llm',
    catalog_id: models.chat.id,
  });
});

it('lists nothing without a key', async () => {
  expect(await verdict.anonymous.get('/v1/models')).toMatchObject({
    status: 401,
    body: { error: { type: 'authentication_error' } },
  });
});
