import { CHOICE, PROVIDER_KEY, SCORE, useVerdict, YES_NO } from '../support/verdict.js';

const verdict = useVerdict();

it.each([
  ['systemone', '/v1/systemone'],
  ['openai', '/v1/decisions'],
])('registers, lists and executes a team model over %s', async (protocol, path) => {
  const [owner, member] = [await verdict.user(), await verdict.user()];
  const namespace = await verdict.team(owner, [[member, 'RestrictedAnalyst']]);
  const model = await verdict.addModel(owner, { namespace, protocol });

  expect(await member.catalog()).toEqual([
    { id: model.id, displayName: model.name, modelId: 'jev-latest', protocol, type: 'group', namespace },
  ]);

  const { status, body } = await member.execute(model.id, { danger: YES_NO, crew: CHOICE, haste: SCORE });
  expect(status).toBe(200);
  expect(body).toEqual({
    model: model.id,
    request_id: expect.stringMatching(/^decision_[0-9a-f]{32}$/),
    latency_ms: expect.any(Number),
    usage: { input_tokens: 100, output_tokens: 10 },
    answers: {
      danger: { type: 'noul', noul: 0.9 },
      crew: { type: 'choice', choice: 'repair', confidence: 1, probabilities: { repair: 1, other: 0 } },
      haste: {
        type: 'score',
        score: 0,
        confidence: 1,
        probabilities: { 0: 1, 1: 0, 2: 0 },
        legend: { 0: 'This week', 1: 'Today', 2: 'Now' },
      },
    },
  });
  expect(verdict.provider.calls).toMatchObject([{ path, headers: { authorization: `Bearer ${PROVIDER_KEY}` } }]);
  expect((await member.get('/api/v1/namespaces/default/usage')).body.items).toMatchObject([
    { model: model.id, executions: 1, failures: 0, inputTokens: 100, outputTokens: 10 },
  ]);
});
