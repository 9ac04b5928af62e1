import { succeeded } from '../support/client.js';
import { useVerdict } from '../support/verdict.js';
import { OWN_MODELS } from './fixtures.js';

const verdict = useVerdict();
let user;

const listed = async (query, as = user) =>
  (await succeeded(as.get(`/api/models/unified?${query}`))).data.map(({ name }) => name);

beforeAll(async () => {
  user = await verdict.user();
  const document = verdict.modelDocument({ name: 'own', env: { custom_headers: { 'x-tenant': 'north' } } });
  Object.assign(document.spec.modelConfig, { DEFAULT_HEADERS: { 'x-plan': 'gold' }, temperature: 0 });
  await succeeded(user.post(OWN_MODELS, document));
  await verdict.addModel(user, { name: 'own-openai', protocol: 'openai', spec: { isWeworkAvailable: undefined } });
  await verdict.addModel(user, { name: 'chat', protocol: 'claude', spec: { modelType: 'llm' } });
  await verdict.addModel(user, { name: 'of-sales', namespace: await verdict.team(user, [], 'sales') });
  await verdict.addModel(user, { name: 'of-support', namespace: await verdict.team(user, [], 'support') });
  await verdict.publishModel({ name: 'public' });
});

it.each([
  ['', ['chat', 'own', 'own-openai', 'public']],
  ['scope=group', ['of-sales', 'of-support', 'public']],
  ['scope=group&group_name=sales', ['of-sales', 'public']],
  ['scope=all', ['chat', 'of-sales', 'of-support', 'own', 'own-openai', 'public']],
  ['model_category_type=decision', ['own', 'own-openai', 'public']],
  ['model_category_type=decision&client_origin=wework', ['own', 'public']],
  ['model_category_type=llm', ['chat']],
])('filters by "%s"', async (query, names) => {
  expect(await listed(query)).toEqual(names);
});

it.each(['Agno', 'ClaudeCode', 'Codex', 'Chat', 'Dify', 'systemone'])(
  'offers the shell %s a chat model, and never a decision model',
  async (shell) => {
    expect(await listed(`scope=all&shell_type=${shell}`)).toEqual(['chat']);
    expect(await listed(`scope=all&shell_type=${shell}&model_category_type=decision`)).toEqual([]);
  },
);

it("shows a stranger nothing of a team's by its name", async () => {
  expect(await listed('scope=group&group_name=sales', verdict.admin)).toEqual(['public']);
});

it('describes a model without its env or headers', async () => {
  const { data } = await succeeded(user.get('/api/models/unified?include_config=true'));
  const entry = data.find(({ name }) => name === 'own');
  expect(entry).toEqual({
    name: 'own',
    type: 'user',
    displayName: null,
    provider: 'systemone',
    modelId: 'jev-latest',
    namespace: 'default',
    modelCategoryType: 'decision',
    isAdvanced: false,
    modelGroup: null,
    modelSubGroup: null,
    contextWindow: null,
    maxOutputTokens: null,
    costIndex: null,
    capability: null,
    modelCapabilities: null,
    runtime: { family: 'systemone.systemone', provider: 'systemone' },
    config: { protocol: 'systemone', temperature: 0 },
    created_at: expect.stringMatching(/^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d$/),
    updated_at: entry.created_at,
    isReference: false,
    listingId: null,
    resourceUserId: user.id,
    isActive: true,
  });
  expect((await user.get('/api/models/unified/own')).body).toEqual(entry);
});

it('finds one entry by name and source', async () => {
  expect((await user.get('/api/models/unified/public?model_type=public')).body.resourceUserId).toBe(0);
  expect((await user.get('/api/models/unified/own?model_type=public')).body).toEqual({ detail: 'Model not found' });
});

it('empties `env` in the list of public models', async () => {
  const { total, items } = await succeeded(user.get('/api/models'));
  expect([total, items[0].name, items[0].config]).toEqual([1, 'public', { env: {} }]);
});

it('refuses an unknown scope', async () => {
  const { status, body } = await user.get('/api/models/unified?scope=everything');
  expect([status, body.errors]).toEqual([
    422,
    [{ type: 'value_error', loc: ['query', 'scope'], msg: 'must be one of personal, group, all' }],
  ]);
});
