import { CHOICE, useVerdict } from '../support/verdict.js';
import { workbench } from '../support/workbench.js';

const verdict = useVerdict();

it('saves a decision, evaluates it, and keeps the record', async () => {
  const developer = await verdict.user();
  const team = await workbench(verdict, { members: [[developer, 'Developer']] });
  const decision = await team.decision('crew', { question: CHOICE });
  const agent = await team.create('Agent', 'dispatcher', { decisions: ['crew'] });
  expect(agent.status.secrets).toEqual({
    token: expect.stringMatching(/^va_/),
    signingSecret: expect.stringMatching(/^whsec_/),
  });

  const { body } = await developer.post(`${decision.path}/evaluate`, { state: 'The lift is stuck' });
  expect(body).toMatchObject({
    status: 'answered',
    answer: { choice: 'repair' },
    model: 'jev-1.14.0',
    version: 1,
    cost: null,
  });

  expect((await developer.get(`${team.base}/evaluations?decision=crew`)).body).toMatchObject({
    items: [
      {
        id: body.evaluationId,
        source: 'api',
        askedBy: developer.name,
        outcome: 'answered',
        title: 'The lift is stuck',
      },
    ],
    nextCursor: null,
  });
  expect((await developer.get(`${team.base}/evaluations/${body.evaluationId}`)).body).toMatchObject({
    input: 'The lift is stuck',
    steps: [{ decision: 'crew', question: CHOICE }],
  });
  expect((await team.owner.delete(decision.path)).body).toEqual({
    detail: "Decision 'crew' is used by Agent 'dispatcher'",
    usedBy: [{ kind: 'Agent', name: 'dispatcher' }],
  });
});
