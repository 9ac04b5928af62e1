import { succeeded } from '../support/client.js';
import { useVerdict, YES_NO } from '../support/verdict.js';
import { EXECUTE } from './fixtures.js';

const verdict = useVerdict({ env: { VERDICT_EMBEDDED_MODEL: 'on' } });

/** A stranger's team that the user is put in, with one model. Its provider id is its team's name. */
async function joined(user, team, name, options = {}) {
  const owner = await verdict.user();
  const namespace = await verdict.team(owner, [[user, 'Reporter']], verdict.uniqueName(team));
  return verdict.addModel(owner, { namespace, name, env: { model_id: team }, ...options });
}

/** The provider id that a call reaches, or why it reaches none. */
async function reachedBy(user, model) {
  const { body } = await user.post('/v1/systemone', { model, state: 'Private', questions: { q: YES_NO } });
  return body.error?.code ?? verdict.provider.lastCall.body.model;
}

it("never sends a team's calls to a newcomer's model of the same name", async () => {
  const app = await verdict.user();
  const { id } = await joined(app, 'prod', 'triage');
  expect(await reachedBy(app, 'triage')).toBe('prod');

  await joined(app, 'dev', 'Triage');
  expect([await reachedBy(app, id), await reachedBy(app, 'triage')]).toEqual(['prod', 'ambiguous_model']);
  await succeeded(app.execute(id, { q: YES_NO }));
  expect((await app.get('/api/models/unified/triage')).status).toBe(400);

  await verdict.addModel(app, { name: 'triage', env: { model_id: 'own' } });
  expect([await reachedBy(app, id), await reachedBy(app, 'triage')]).toEqual(['prod', 'own']);
  expect(verdict.provider.calls.map(({ body }) => body.model)).not.toContain('dev');
});

it('refuses the name of two chat models likewise', async () => {
  const app = await verdict.user();
  for (const team of ['prod', 'dev'])
    await joined(app, team, 'writer', { protocol: 'openai', spec: { modelType: 'llm' } });
  const { body } = await app.post('/v1/chat/completions', { model: 'writer', messages: [] });
  expect([body.error.code, verdict.provider.calls]).toEqual(['ambiguous_model', []]);
});

it('finds once a model that a user reaches twice, by a provider id that has changed', async () => {
  const user = await verdict.user();
  const namespace = await verdict.team(user, [], `${await verdict.team(user)}/below`);
  const { path } = await verdict.addModel(user, { namespace, name: 'new', env: { model_id: 'old' } });
  await succeeded(user.put(path, verdict.modelDocument({ name: 'new', env: { model_id: 'new' } })));
  expect([await reachedBy(user, 'old'), await reachedBy(user, 'new')]).toEqual(['model_not_found', 'new']);
});

it("defaults to a user's own model, then a public one, then the earliest team's, then the embedded one", async () => {
  const user = await verdict.user();
  const defaultModel = async () => (await user.get(EXECUTE)).body.defaultModel;
  const [embedded] = await user.catalog();
  expect(await defaultModel()).toBe(embedded.id);

  // This team is older than the next, but the user joins it later.
  const stranger = await verdict.user();
  const older = await verdict.team(stranger, [], 'a-team');
  await verdict.addModel(stranger, { namespace: older, name: 'a' });
  const earliest = await joined(user, 'prod', 'triage');
  await succeeded(stranger.post(`/api/groups/${older}/members`, { user_id: user.id, role: 'Reporter' }));
  expect(await defaultModel()).toBe(earliest.id);

  const published = await verdict.publishModel({ name: 'y' });
  onTestFinished(() => verdict.admin.delete(published.path));
  expect(await defaultModel()).toBe(published.id);
  const own = await verdict.addModel(user, { name: 'z' });
  expect(await defaultModel()).toBe(own.id);
  expect((await user.catalog()).map(({ displayName }) => displayName)).toEqual(['a', 'triage', 'y', 'z', 'embedded']);
});
