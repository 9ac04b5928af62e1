import { succeeded } from '../support/client.js';
import { CHOICE, useVerdict } from '../support/verdict.js';
import { manifest, workbench } from '../support/workbench.js';

const verdict = useVerdict();

describe('a list', () => {
  const NAMES = Array.from({ length: 120 }, (_, index) => `n${String(index).padStart(3, '0')}`);
  let team, member;
  beforeAll(async () => {
    member = await verdict.user();
    team = await workbench(verdict, { members: [[member, 'Reporter']] });
    for (const [index, name] of NAMES.entries()) {
      await team.decision(name, index % 3 === 0 ? { visibility: { members: ['admin'] } } : {});
      await team.create('Agent', name, { decisions: [name] });
    }
  });

  it.each([
    ['agents', NAMES],
    ['decisions', NAMES.filter((_, index) => index % 3 !== 0)],
  ])('of %s has each visible one on exactly one page', async (plural, visible) => {
    for (const limit of [7, 50, 51, 1000]) {
      const names = [];
      for (let page = 1; page <= Math.ceil(visible.length / limit) + 1; page++) {
        const { total, items } = await succeeded(member.get(`${team.base}/${plural}?limit=${limit}&page=${page}`));
        expect(total).toBe(visible.length);
        names.push(...items.map(({ metadata }) => metadata.name));
      }
      expect(names).toEqual(visible);
    }
  });

  it('shows each as a read of it alone does', async () => {
    const { items } = await succeeded(team.owner.get(`${team.base}/decisions`));
    for (const index of [0, 49, 50, 119]) {
      expect(items[index]).toEqual(await succeeded(team.owner.get(`${team.base}/decisions/${NAMES[index]}`)));
      expect(items[index].status.usedBy).toEqual([{ kind: 'Agent', name: NAMES[index] }]);
    }
  });
});

it('says what uses a resource before and as it is deleted', async () => {
  const team = await workbench(verdict);
  const decision = await team.decision('crew', { question: CHOICE });
  const connector = await team.create('Connector', 'chat', { platform: 'generic', secret: 's'.repeat(32) });
  const [agent] = await Promise.all(['a', 'b', 'c'].map((name) => team.create('Agent', name, {})));
  await team.create('Binding', 'bot', {
    use: 'shared_bot',
    connector: 'chat',
    channels: ['help'],
    agents: ['a', 'b', 'c'],
    decision: 'crew',
    rules: { list: [{ when: { thresholds: { repair: 0.5 } }, then: { agent: 'b' } }], otherwise: 'skip' },
  });
  const usedBy = [{ kind: 'Binding', name: 'bot' }];

  expect((await team.owner.delete(`${agent.path}?dryRun=true`)).body).toEqual({
    message: "Resource 'a' would be deleted",
    usedBy,
  });
  expect((await team.owner.get(agent.path)).status).toBe(200);
  for (const { path } of [decision, connector]) {
    expect(await team.owner.delete(`${path}?dryRun=true`)).toMatchObject({ status: 409, body: { usedBy } });
  }
  expect((await team.owner.delete(agent.path)).body).toEqual({ message: "Successfully deleted resource 'a'", usedBy });
  expect((await team.owner.get(agent.path)).status).toBe(404);
});

it('refuses a restore from a stale copy', async () => {
  const decision = await (await workbench(verdict)).decision('crew');
  await succeeded(
    verdict.admin.put(decision.path, manifest('Decision', 'crew', { ...decision.spec, question: CHOICE })),
  );
  const restore = async (resourceVersion) =>
    (await verdict.admin.post(`${decision.path}/versions/1/restore`, { resourceVersion })).status;
  expect([await restore('1'), await restore({}), await restore('2'), await restore(2)]).toEqual([409, 422, 200, 409]);
});
