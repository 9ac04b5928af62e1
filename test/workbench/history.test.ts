import { Retention } from '../../src/workbench/evaluations/history/retention.js';
import { succeeded } from '../support/client.js';
import { answerEverything } from '../support/mock-provider.js';
import { CHOICE, SCORE, useVerdict } from '../support/verdict.js';
import { manifest, workbench } from '../support/workbench.js';

const verdict = useVerdict();
const evaluate = ({ path }, state = 'The lift is stuck') =>
  succeeded(verdict.admin.post(`${path}/evaluate`, { state }));
const listed = async ({ base }, query = '') => succeeded(verdict.admin.get(`${base}/evaluations?${query}`));
const inDays = (days) => new Date(Date.now() + days * 24 * 60 * 60 * 1000);

it('keeps the question, the input and the answering model as they were', async () => {
  const team = await workbench(verdict);
  const decision = await team.decision('crew', { question: CHOICE });
  verdict.provider.handle((call) => ({ ...answerEverything(call), model: 'jev-1.13.0' }));
  const { evaluationId } = await evaluate(decision);
  verdict.provider.reset();
  await team.owner.put(decision.path, manifest('Decision', 'crew', { ...decision.spec, question: SCORE }));
  await evaluate(decision);
  await team.owner.delete(decision.path);

  expect((await listed(team)).items.map(({ steps: [{ model, version }] }) => [model, version])).toEqual([
    ['jev-1.14.0', 2],
    ['jev-1.13.0', 1],
  ]);
  expect((await team.owner.get(`${team.base}/evaluations/${evaluationId}`)).body).toMatchObject({
    source: 'api',
    askedBy: 'admin',
    outcome: 'answered',
    input: 'The lift is stuck',
    path: ['root'],
    steps: [{ decision: 'crew', question: CHOICE, answer: { choice: 'repair' } }],
  });
});

it('pages by cursor, newest first, and filters by decision and outcome', async () => {
  const team = await workbench(verdict);
  const [first, second] = [await team.decision('first'), await team.decision('second')];
  for (const [index, decision] of [first, second, first, second, first].entries())
    await evaluate(decision, `m${index}`);
  verdict.provider.reply({}, 503);
  await evaluate(second, 'm5');
  const titles = ({ items }) => items.map(({ title }) => title);

  const page = await listed(team, 'decision=first&limit=2');
  expect(titles(page)).toEqual(['m4', 'm2']);
  expect(await listed(team, `decision=first&limit=2&cursor=${page.nextCursor}`)).toMatchObject({
    items: [{ title: 'm0' }],
    nextCursor: null,
  });
  expect(titles(await listed(team, 'outcome=unavailable'))).toEqual(['m5']);
  expect(titles(await listed(await workbench(verdict)))).toEqual([]);
});

it('keeps no text of a direct call, only its totals', async () => {
  const user = await verdict.user();
  const model = await verdict.addModel(user);
  await user.execute(model.id, { crew: CHOICE }, 'A private matter');
  await user.execute(model.id, { crew: CHOICE }, 'A private matter');

  expect((await user.get('/api/v1/namespaces/default/evaluations')).body.items).toEqual([]);
  expect((await user.get('/api/v1/namespaces/default/usage')).body.items).toEqual([
    {
      day: expect.stringMatching(/^\d{4}-\d\d-\d\d$/),
      userId: user.id,
      model: model.id,
      modelName: model.name,
      executions: 2,
      failures: 0,
      inputTokens: 200,
      outputTokens: 20,
      charged: 0,
    },
  ]);
  expect(verdict.logs.join('')).not.toContain('A private matter');
});

it('keeps no text where the namespace says so', async () => {
  const team = await workbench(verdict);
  await succeeded(team.owner.put(`${team.base}/history-settings`, { keepText: false }));
  const { evaluationId } = await evaluate(await team.decision('crew'), 'A private matter');
  const { text, body } = await team.owner.get(`${team.base}/evaluations/${evaluationId}`);
  expect(text).not.toContain('private');
  expect(body.steps[0].answer.noul).toBe(0.9);
});

it("prunes by the namespace's retention, else the server's", async () => {
  const [brief, usual] = [await workbench(verdict), await workbench(verdict)];
  await succeeded(brief.owner.put(`${brief.base}/history-settings`, { retentionDays: 2 }));
  for (const team of [brief, usual]) await evaluate(await team.decision('crew'));
  const leftAfter = async (days) => {
    await verdict.app.get(Retention).run(inDays(days));
    return [(await listed(brief)).items.length, (await listed(usual)).items.length];
  };

  expect(await leftAfter(1)).toEqual([1, 1]);
  expect(await leftAfter(3)).toEqual([0, 1]);
  expect(await leftAfter(31)).toEqual([0, 0]);
});
