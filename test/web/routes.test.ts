import { succeeded } from '../support/client.js';
import { useVerdict, YES_NO } from '../support/verdict.js';
import { workbench } from '../support/workbench.js';

const verdict = useVerdict();

describe('resolving a base URL', () => {
  const resolve = (protocol, base_url) => verdict.admin.post('/api/models/resolve-endpoint', { protocol, base_url });

  it.each([
    ['systemone', 'https://models.example.com', 'https://models.example.com/v1/systemone'],
    ['systemone', 'https://models.example.com/api/v1/', 'https://models.example.com/api/v1/systemone'],
    ['openai', 'https://models.example.com/v1', 'https://models.example.com/v1/decisions'],
  ])('%s at %s', async (protocol, baseUrl, endpoint) => {
    expect((await resolve(protocol, baseUrl)).body).toEqual({ endpoint });
  });

  it("names the field when the address is another protocol's", async () => {
    const { status, body } = await resolve('openai', 'https://models.example.com/v1/systemone');
    expect([status, body.errors[0].loc]).toEqual([422, ['body', 'base_url']]);
  });
});

it("adds up a day's usage over a team's members", async () => {
  const developer = await verdict.user();
  const team = await workbench(verdict, { members: [[developer, 'Developer']] });
  for (const member of [team.owner, developer]) {
    const { path } = await team.decision(verdict.uniqueName('decision'));
    await succeeded(member.put(path, await succeeded(member.get(path))));
    await succeeded(member.post(`${path}/evaluate`, { state: 'The lift is stuck' }));
  }

  expect((await team.owner.get(`${team.base}/usage`)).body.total).toBe(2);
  expect((await team.owner.get(`${team.base}/usage/daily`)).body).toMatchObject({
    total: 1,
    items: [{ model: team.model.id, executions: 2, failures: 0, inputTokens: 200, outputTokens: 20, charged: 0 }],
  });
  expect((await team.owner.get(`${team.base}/usage/daily?to=2000-01-01`)).body).toEqual({ total: 0, items: [] });
});

it("gives a model's price in both lists, and an execution's cost", async () => {
  const user = await verdict.user();
  const { id } = await verdict.addModel(user, { spec: { price: { input: 0.125 } } });
  expect((await succeeded(user.get('/api/models/decisions'))).models[0].price).toEqual({ input: 0.125 });
  expect((await succeeded(user.get('/v1/models'))).data[0].price).toEqual({ input: 0.125 });
  expect((await succeeded(user.execute(id, { risk: YES_NO }))).cost).toBe(0.0000125);
});

it('warns of a header that is never sent', async () => {
  const document = verdict.modelDocument({ env: { custom_headers: { Authorization: 'Basic a', 'X-Org': 'b' } } });
  const { status } = await succeeded(verdict.admin.post('/api/v1/namespaces/default/models', document));
  expect(status.warnings).toEqual([expect.stringContaining('custom_headers.Authorization has no effect')]);
});

it('tries no other version of a decision than the one that the caller has read', async () => {
  const team = await workbench(verdict);
  const { path, spec, metadata } = await team.decision('danger');
  await succeeded(team.owner.put(path, { spec: { ...spec, question: { ...YES_NO, instructions: 'Theirs' } } }));
  const { status, headers } = await team.owner.post(`${path}/try`, {
    sample: { text: 'Help' },
    resourceVersion: metadata.resourceVersion,
  });
  expect([status, headers.get('x-error-code'), verdict.provider.calls]).toEqual([409, 'stale_version', []]);
});
