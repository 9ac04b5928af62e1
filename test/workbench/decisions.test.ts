import { succeeded } from '../support/client.js';
import { CHOICE, SCORE, useVerdict, YES_NO } from '../support/verdict.js';
import { createResource, manifest, workbench } from '../support/workbench.js';

const verdict = useVerdict();
const save = (client, decision, spec) =>
  client.put(decision.path, manifest('Decision', decision.name, { ...decision.spec, ...spec }));
const evaluate = async (client, { path }) =>
  (await client.post(`${path}/evaluate`, { state: 'The lift is stuck' })).body;

describe('evaluating', () => {
  it.each([
    ['yes/no', YES_NO, { type: 'noul', noul: 0.9 }],
    ['choice', CHOICE, { choice: 'repair', probabilities: { repair: 1, other: 0 } }],
    ['score', SCORE, { score: 0, legend: { 0: 'This week', 1: 'Today', 2: 'Now' } }],
  ])('answers a %s question', async (_type, question, answer) => {
    const decision = await (await workbench(verdict)).decision('one', { question });
    expect(await evaluate(verdict.admin, decision)).toMatchObject({
      status: 'answered',
      answer,
      version: 1,
      cost: null,
    });
  });

  it.each([
    ['an outage', {}, 503, 'provider'],
    ['a rate limit', {}, 429, 'capacity'],
    ['a rejected key', {}, 401, 'credentials'],
    ['too long an input', { detail: { error_type: 'max_tokens_exceeded' } }, 400, 'unsupported_input'],
    ['a missing answer', { answers: {} }, 200, 'invalid_response'],
    ['a refusal', { answers: { one: { type: 'refusal' } } }, 200, 'refused'],
  ])('is unavailable, never "no", on %s', async (_name, reply, status, reason) => {
    const decision = await (await workbench(verdict)).decision('one');
    verdict.provider.reply(reply, status);
    const run = await evaluate(verdict.admin, decision);
    expect(run).toMatchObject({ status: 'unavailable', reason });
    expect(run.answer).toBeUndefined();
  });

  it('sends the question and the state as they were written', async () => {
    const team = await workbench(verdict);
    const question =
      '{"type":"choice","instructions":"Which?","criteria":{"b":null,"10":null,"2":null,"__proto__":null}}';
    await succeeded(
      team.owner.post(
        `${team.base}/decisions`,
        `{"metadata":{"name":"raw"},"spec":{"model":"${team.model.id}","question":${question}}}`,
      ),
    );
    await team.owner.post(`${team.base}/decisions/raw/evaluate`, '{"state":{"id":9007199254740993}}');
    expect(verdict.provider.lastCall.text).toBe(
      `{"model":"jev-latest","state":{"id":9007199254740993},"questions":{"raw":${question}}}`,
    );
  });
});

describe('trying', () => {
  it('shows exactly the context that was sent, and its size', async () => {
    const decision = await (await workbench(verdict)).decision('crew', { question: CHOICE });
    const history = ['one', 'two', 'three'].map((text) => ({ sender: 'customer', text }));
    const { body } = await verdict.admin.post(`${decision.path}/try`, { sample: { text: 'four', history } });

    const sent = verdict.provider.lastCall.body.state;
    expect(body).toMatchObject({ model: 'jev-1.14.0', answer: { probabilities: { repair: 1, other: 0 } } });
    expect(body.state).toEqual(sent);
    expect(sent.history.map(({ text }) => text)).toEqual(['one', 'two', 'three']);
    expect(body.context).toMatchObject({
      bytes: Buffer.byteLength(JSON.stringify(sent)),
      partial: false,
      omittedMessages: 0,
    });
  });

  it('trims 60,000 Chinese characters of history, keeps the current message and says so', async () => {
    const decision = await (await workbench(verdict)).decision('crew');
    const history = Array.from({ length: 60 }, () => ({ text: '电梯坏了。'.repeat(200) }));
    const { body } = await verdict.admin.post(`${decision.path}/try`, { sample: { text: '有人被困吗？', history } });

    expect(Buffer.byteLength(verdict.provider.lastCall.text)).toBeLessThanOrEqual(32_000);
    expect(body.state.currentMessage.text).toBe('有人被困吗？');
    expect(body.state.history).toHaveLength(10);
    expect(body.context).toMatchObject({ partial: true, reasons: ['budget_trimmed'], omittedMessages: 50 });
  });

  it('never cuts the current message: one that cannot fit is unavailable', async () => {
    const decision = await (await workbench(verdict)).decision('crew');
    const { body } = await verdict.admin.post(`${decision.path}/try`, { sample: { text: 'x'.repeat(40_000) } });
    expect(body).toMatchObject({ status: 'unavailable', reason: 'unsupported_input', context: { fits: false } });
    expect(verdict.provider.calls).toEqual([]);
  });

  it('tries an edit without saving it', async () => {
    const decision = await (await workbench(verdict)).decision('crew', { sample: { text: 'Help' } });
    const { body } = await verdict.admin.post(`${decision.path}/try`, { question: SCORE });
    expect(body).toMatchObject({ version: null, answer: { type: 'score' } });
    expect((await verdict.admin.get(decision.path)).body.spec.question).toEqual(YES_NO);
  });
});

describe('versions', () => {
  it('makes one for a new question or model, and none for anything else', async () => {
    const team = await workbench(verdict);
    const other = await verdict.addModel(team.owner, { namespace: team.namespace });
    const decision = await team.decision('crew', { question: CHOICE });
    const versionAfter = async (spec) => (await succeeded(save(team.owner, decision, spec))).status.version;

    expect(await versionAfter({ description: 'Who goes' })).toBe(1);
    expect(await versionAfter({ model: team.model.name })).toBe(1);
    expect(await versionAfter({ question: SCORE })).toBe(2);
    expect(await versionAfter({ question: SCORE, model: other.id })).toBe(3);
    expect((await team.owner.get(`${decision.path}/versions`)).body.items.map(({ version }) => version)).toEqual([
      3, 2, 1,
    ]);
  });

  it('shows what changed, and goes back by saving the old one anew', async () => {
    const decision = await (await workbench(verdict)).decision('crew', { question: CHOICE });
    await save(verdict.admin, decision, { question: { ...CHOICE, criteria: { repair: 'Lifts', rescue: 'People' } } });

    expect((await verdict.admin.get(`${decision.path}/diff`)).body).toEqual({
      from: 1,
      to: 2,
      changes: [
        { field: 'question.criteria.repair', kind: 'changed', before: 'Machines', after: 'Lifts' },
        { field: 'question.criteria.other', kind: 'removed', before: null },
        { field: 'question.criteria.rescue', kind: 'added', after: 'People' },
      ],
    });
    const { body } = await verdict.admin.post(`${decision.path}/versions/1/restore`);
    expect([body.status.version, body.spec.question]).toEqual([3, CHOICE]);
    expect((await verdict.admin.get(`${decision.path}/versions/2`)).body.question.criteria.rescue).toBe('People');
  });

  it('refuses a stale write', async () => {
    const decision = await (await workbench(verdict)).decision('crew');
    const edit = { metadata: decision.metadata, spec: decision.spec };
    const replies = await Promise.all([verdict.admin.put(decision.path, edit), verdict.admin.put(decision.path, edit)]);
    expect(replies.map(({ status }) => status).toSorted((a, b) => a - b)).toEqual([200, 409]);
  });
});

describe('access', () => {
  it.each([
    ['Owner', 200, 200, 201, 200],
    ['Maintainer', 200, 200, 201, 200],
    ['Developer', 200, 200, 404, 404],
    ['Reporter', 200, 404, 404, 404],
    ['RestrictedAnalyst', 404, 404, 404, 404],
  ])('lets a %s read (%i), update (%i), create (%i) and delete (%i)', async (role, ...expected) => {
    const member = await verdict.user();
    const team = await workbench(verdict, { members: [[member, role]] });
    const decision = await team.decision('crew');
    const replies = [
      await member.get(decision.path),
      await save(member, decision, {}),
      await member.post(`${team.base}/decisions`, manifest('Decision', 'new', decision.spec)),
      await member.delete(decision.path),
    ];
    expect(replies.map(({ status }) => status)).toEqual(expected);
  });

  it('shows a restricted decision, and its evaluations, to the selected members and the Owners only', async () => {
    const [chosen, other] = [await verdict.user(), await verdict.user()];
    const team = await workbench(verdict, {
      members: [
        [chosen, 'Developer'],
        [other, 'Maintainer'],
      ],
    });
    const decision = await team.decision('secret', { visibility: { members: [chosen.name] } });
    await save(chosen, decision, { visibility: undefined });
    const { evaluationId } = await evaluate(chosen, decision);
    const sees = async (client) => [
      (await client.get(`${team.base}/decisions`)).body.total,
      (await client.get(decision.path)).status,
      (await client.get(`${team.base}/evaluations`)).body.items.length,
      (await client.get(`${team.base}/evaluations/${evaluationId}`)).status,
    ];

    expect(await sees(team.owner)).toEqual([1, 200, 1, 200]);
    expect(await sees(chosen)).toEqual([1, 200, 1, 200]);
    expect(await sees(other)).toEqual([0, 404, 0, 404]);
    await succeeded(team.owner.delete(decision.path));
    expect(await sees(other)).toEqual([0, 404, 0, 404]);
  });

  it("keeps a personal model, and another team's, out of a team's decision", async () => {
    const [team, otherTeam] = [await workbench(verdict), await workbench(verdict)];
    for (const model of [await verdict.addModel(team.owner), otherTeam.model]) {
      const { body } = await team.owner.post(
        `${team.base}/decisions`,
        manifest('Decision', 'lent', { model: model.id, question: YES_NO }),
      );
      expect(body.detail).toBe(
        "Invalid Decision resource: spec.model must be one of this team's models or a public one",
      );
    }
  });

  it.each([
    [
      'leaves the team',
      ({ team, saver }) => team.owner.delete(`/api/groups/${team.namespace}/members/${saver.id}`),
      'has left the team',
    ],
    [
      'is deactivated',
      ({ saver }) => verdict.admin.put(`/api/admin/users/${saver.id}`, { is_active: false }),
      'deactivated',
    ],
    [
      'is taken off the whitelist',
      ({ model }) => {
        const spec = { ...model.document.spec, allowedUsersEnabled: true, allowedUsers: ['admin'] };
        return verdict.admin.put(model.path, { json: { ...model.document, spec } });
      },
      'closed to whoever last saved it',
    ],
  ])(
    'is revoked on a whitelisted model when its last saver %s, until someone else saves it',
    async (_name, revoke, cause) => {
      const saver = await verdict.user();
      const team = await workbench(verdict, { members: [[saver, 'Maintainer']] });
      const model = await verdict.publishModel({
        spec: { allowedUsersEnabled: true, allowedUsers: ['admin', saver.name] },
      });
      const decision = await createResource(saver, team.namespace, 'Decision', 'crew', {
        model: model.id,
        question: YES_NO,
      });
      await succeeded(revoke({ team, saver, model }));

      expect((await team.owner.get(decision.path)).body.status).toMatchObject({
        state: 'access_revoked',
        message: expect.stringContaining(cause),
      });
      expect(await evaluate(team.owner, decision)).toMatchObject({ status: 'unavailable', reason: 'access_revoked' });
      expect(verdict.provider.calls).toEqual([]);
      expect((await save(team.owner, decision, {})).body.status).toMatchObject({ state: 'ready', savedBy: 'admin' });
    },
  );

  it('lists where it is used, and cannot be deleted until it no longer is', async () => {
    const team = await workbench(verdict);
    const decision = await team.decision('crew');
    const agent = await team.create('Agent', 'dispatcher', { decisions: ['crew'] });
    const usedBy = [{ kind: 'Agent', name: 'dispatcher' }];

    expect((await team.owner.get(decision.path)).body.status.usedBy).toEqual(usedBy);
    expect(await team.owner.delete(decision.path)).toMatchObject({ status: 409, body: { usedBy } });
    await team.owner.delete(agent.path);
    expect((await team.owner.delete(decision.path)).status).toBe(200);
  });
});

it.each([
  [
    { question: { type: 'score', instructions: 'How?', criteria: { 0: 'low', 1: 'high' } } },
    'spec.question.criteria must be an array',
  ],
  [{ question: undefined }, 'spec.question is required'],
  [{ model: 'nothing' }, 'spec.model must name a model of your catalog'],
  [{ model: 7 }, 'spec.model must be a catalog id, a name'],
  [{ visibility: { members: [] } }, 'spec.visibility.members must name at least one member'],
  [{ visibility: { members: ['nobody'] } }, 'spec.visibility.members[0] must name a member of this team'],
  [{ rules: {} }, 'spec.rules is not a known field'],
])('refuses %j', async (spec, problem) => {
  const team = await workbench(verdict);
  const reply = await team.owner.post(
    `${team.base}/decisions`,
    manifest('Decision', 'bad', { model: team.model.id, question: YES_NO, ...spec }),
  );
  expect(reply).toMatchObject({ status: 400, body: { detail: expect.stringContaining(problem) } });
});
