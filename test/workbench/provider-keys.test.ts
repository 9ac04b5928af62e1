import { succeeded } from '../support/client.js';
import { MockProvider } from '../support/mock-provider.js';
import { PROVIDER_KEY, useVerdict, YES_NO } from '../support/verdict.js';
import { manifest, workbench } from '../support/workbench.js';

const verdict = useVerdict();
const TEAM_KEY = 'sk-the-teams-own-key';
const evaluate = async ({ path }) => (await verdict.admin.post(`${path}/evaluate`, { state: 'x' })).body;

/** A team with its own key, and a decision on a priced public model that has a header of its own. */
async function teamWithKey(keySpec = {}, options = {}) {
  const team = await workbench(verdict, options);
  const model = await verdict.publishModel({
    spec: { price: { input: 1 } },
    env: { custom_headers: { 'x-operator': 'secret' } },
  });
  const key = await team.create('ProviderKey', 'ours', {
    provider: verdict.provider.url,
    apiKey: TEAM_KEY,
    ...keySpec,
  });
  return { ...team, publicModel: model, key, risk: await team.decision('risk', { model: model.id }) };
}

it("uses the team's key and headers, none of the model's own, and no balance", async () => {
  const { risk, key, base } = await teamWithKey({ headers: { 'x-team': 'support' } });
  expect(await evaluate(risk)).toMatchObject({ status: 'answered', cost: null });

  const { headers } = verdict.provider.lastCall;
  expect([headers.authorization, headers['x-team'], headers['x-operator']]).toEqual([
    `Bearer ${TEAM_KEY}`,
    'support',
    undefined,
  ]);
  expect((await verdict.admin.get(`${base}/ledger`)).body.items).toEqual([]);
  expect(risk.status.payment).toBe('provider_key');
  expect((await verdict.admin.get(key.path)).body.spec).toMatchObject({ apiKey: '***', headers: { 'x-team': '***' } });
});

it('never falls back to the balance when the key fails', async () => {
  const { risk, namespace } = await teamWithKey();
  await succeeded(verdict.admin.post('/api/admin/balances/top-ups', { team: namespace, amount: 1 }));
  verdict.provider.reply({}, 401);
  expect(await evaluate(risk)).toMatchObject({ status: 'unavailable', reason: 'credentials' });
  expect(verdict.provider.calls).toHaveLength(1);
});

it('calls another endpoint, and wants the key again when that changes', async () => {
  const other = await MockProvider.start();
  onTestFinished(() => other.stop());
  const { risk, key } = await teamWithKey({ endpoint: `${other.url}/relay/v1` });
  await succeeded(verdict.admin.put(key.path, manifest('ProviderKey', 'ours', key.spec)));
  await evaluate(risk);
  expect([other.lastCall.path, other.lastCall.headers.authorization, verdict.provider.calls]).toEqual([
    '/relay/v1/systemone',
    `Bearer ${TEAM_KEY}`,
    [],
  ]);

  const moved = await verdict.admin.put(
    key.path,
    manifest('ProviderKey', 'ours', { ...key.spec, endpoint: other.url }),
  );
  expect(moved.body.detail).toContain('spec.apiKey must be entered again, because the address changed');
});

it("leaves the team's own models, other providers and direct calls alone", async () => {
  const team = await teamWithKey();
  await evaluate(await team.decision('own'));
  expect(verdict.provider.lastCall.headers.authorization).toBe(`Bearer ${PROVIDER_KEY}`);
  expect((await team.owner.execute(team.publicModel.id, { risk: YES_NO })).status).toBe(402);
  expect(await evaluate((await teamWithKey({ provider: 'typesafe' })).risk)).toMatchObject({
    reason: 'insufficient_balance',
  });
});

it('is for Owners to set, one for each provider', async () => {
  const maintainer = await verdict.user();
  const { base, key, owner } = await teamWithKey({}, { members: [[maintainer, 'Maintainer']] });
  const second = manifest('ProviderKey', 'second', { ...key.spec, apiKey: 'sk-other' });
  expect((await maintainer.put(key.path, second)).status).toBe(404);
  expect((await owner.post(`${base}/provider-keys`, second)).status).toBe(409);
});

it.each([
  [{ apiKey: '${OPENAI_KEY}' }, 'spec.apiKey holds a placeholder'],
  [{ apiKey: '${{ secrets.KEY }}' }, 'spec.apiKey holds a placeholder'],
  [{ apiKey: '$OPENAI_KEY' }, 'spec.apiKey holds a placeholder'],
  [{ headers: { 'x-key': '${PROJECT}' } }, 'spec.headers.x-key holds a placeholder'],
  [{ headers: { 'x-key': 'Bearer $TOKEN' } }, 'spec.headers.x-key holds a placeholder'],
  [{ headers: { 'x-key': '${user.name' } }, 'spec.headers.x-key holds a placeholder'],
  [{ headers: { 'x-a': '${user.name}', 'x-b': '${env.x-a}' } }, 'spec.headers.x-b holds a placeholder'],
  [{ endpoint: 'https://proxy.example/${PROJECT}/v1' }, 'spec.endpoint must be written out'],
  [{ provider: 'https://${HOST}' }, 'spec.provider must be written out'],
])('refuses %j, which nothing would fill', async (spec, problem) => {
  const key = manifest('ProviderKey', 'ours', { provider: 'openai', apiKey: TEAM_KEY, ...spec });
  const { status, body } = await verdict.admin.post('/api/v1/namespaces/default/provider-keys', key);
  expect([status, body.detail]).toEqual([400, expect.stringContaining(problem)]);
});
