import { Database } from '../../src/platform/database/database.js';
import { Extends } from '../../src/platform/extensions.js';
import { APPLY_CHECKS } from '../../src/resources/apply-check.js';
import { MAX_APPLY_BYTES, MAX_APPLY_ITEMS } from '../../src/resources/apply/apply.dto.js';
import { succeeded } from '../support/client.js';
import { useVerdict, YES_NO } from '../support/verdict.js';

/** Objects to each agent whose description asks for it, and can keep an apply waiting inside its transaction. */
class DescriptionCheck {
  static pause;

  async objectionsIn(namespaceId) {
    const agents = await verdict.app.get(Database).read.findBy('resources', { namespaceId, kind: 'Agent' });
    if (agents.some(({ spec }) => spec.description === 'pause')) await DescriptionCheck.pause();
    return agents
      .filter(({ spec }) => /^(hard|soft)/.test(spec.description))
      .map(({ name, spec }) => ({
        subject: name,
        message: `${name} is ${spec.description}`,
        canBeForced: spec.description === 'soft',
      }));
  }
}
Extends(APPLY_CHECKS)(DescriptionCheck);

const verdict = useVerdict({ providers: [DescriptionCheck] });
const apply = (user, items, query = '', fields = {}) => user.post(`/api/v1/apply${query}`, { items, ...fields });
const results = async (call) => (await succeeded(call)).items.map(({ kind, result }) => `${kind} ${result}`);
const documentOf = (namespace) => (kind, name, spec) => ({ kind, metadata: { name, namespace }, spec });

function setUp(team) {
  const document = documentOf(team);
  return [
    document('Binding', 'gate', {
      use: 'channel',
      connector: 'chat',
      channels: ['help'],
      agent: 'helper',
      decision: 'risk',
      rules: { when: { values: [true] } },
    }),
    document('Connector', 'chat', { platform: 'generic', secret: 's'.repeat(32) }),
    document('Agent', 'helper', {}),
    document('Dataset', 'rows', { decision: 'risk' }),
    document('Decision', 'risk', { model: 'jev', question: YES_NO }),
    document('Model', 'jev', verdict.modelDocument().spec),
    document('Team', team, {}),
  ];
}
const KINDS = ['Team', 'Model', 'Decision', 'Dataset', 'Agent', 'Connector', 'Binding'];

/** Every row that an apply could write. */
async function stored() {
  const tables = [
    'teams',
    'team_members',
    'models',
    'resources',
    'resource_references',
    'decision_versions',
    'audit_entries',
  ];
  return Promise.all(tables.map((table) => verdict.app.get(Database).query(`SELECT * FROM ${table}`)));
}

it('stores nothing, in any kind or namespace, when its last document is refused', async () => {
  const [user, old, fresh] = [await verdict.user(), verdict.uniqueName('team'), verdict.uniqueName('team')];
  await succeeded(apply(user, setUp(old)));
  const before = await stored();
  const edited = setUp(old).map((each) => ({ ...each, metadata: { ...each.metadata, displayName: 'Edited' } }));
  const mistyped = setUp(fresh);
  mistyped[0].spec.agent = 'hepler';

  for (const query of ['?dryRun=true', '', '?force=true']) {
    const { status, body } = await apply(
      user,
      [...edited, documentOf('default')('Agent', 'mine', {}), ...mistyped],
      query,
    );
    expect([status, body.failed]).toEqual([
      400,
      [
        {
          index: 8,
          kind: 'Binding',
          namespace: fresh,
          name: 'gate',
          result: 'failed',
          message: expect.stringContaining('spec.agent must name an existing Agent'),
        },
      ],
    ]);
    expect(await stored()).toEqual(before);
  }
});

it('answers a dry run as it does the real one, and a second run writes nothing', async () => {
  const [user, parent] = [await verdict.user(), verdict.uniqueName('team')];
  const items = [...setUp(`${parent}/sub`), documentOf()('Team', parent, {})];
  const before = await stored();
  const rehearsed = await succeeded(apply(user, items, '?dryRun=true'));
  expect(await stored()).toEqual(before);
  expect(JSON.stringify(rehearsed)).not.toMatch(/secrets|webhookUrl/);

  const real = await succeeded(apply(user, items));
  expect(real.items).toMatchObject(rehearsed.items);
  expect(real.items.find(({ kind }) => kind === 'Agent').secrets.token).toMatch(/^va_/);
  const after = await stored();
  expect(await results(apply(user, items))).toEqual(['Team', ...KINDS].map((kind) => `${kind} unchanged`));
  expect(await stored()).toEqual(after);
});

it("gives nobody a right that a kind's own routes would not", async () => {
  const [owner, developer, outsider] = [await verdict.user(), await verdict.user(), await verdict.user()];
  const team = await verdict.team(owner, [[developer, 'Developer']]);
  await succeeded(apply(owner, setUp(team)));
  const document = documentOf(team);
  const refusals = async (user, items, fields?) =>
    (await apply(user, items, '', fields)).body.failed.map(({ message }) => message);

  expect(await results(apply(developer, setUp(team)))).toEqual(KINDS.map((kind) => `${kind} unchanged`));
  expect(
    await refusals(developer, [
      document('Team', team, { description: 'Mine' }),
      document('Daemon', 'box', {}),
      document('Agent', 'new', {}),
    ]),
  ).toEqual(['Owner', 'Owner', 'Maintainer'].map((role) => expect.stringContaining(`needs the ${role} role`)));
  expect(await refusals(outsider, setUp(team))).toHaveLength(KINDS.length);
  expect(await refusals(owner, [verdict.modelDocument()], { public: true })).toEqual([
    'Permission denied. Admin access required.',
  ]);
});

it('repairs, from an unchanged file, what only a save repairs', async () => {
  const saver = await verdict.user();
  const team = await verdict.team(verdict.admin, [[saver, 'Maintainer']]);
  const items = setUp(team);
  items[5].spec.modelConfig.env.custom_headers = { 'x-user': '${user.name}' };
  await succeeded(apply(saver, items));
  const changed = async () =>
    (await results(apply(verdict.admin, items))).filter((each) => !each.endsWith('unchanged'));
  const state = async () => (await verdict.admin.get(`/api/v1/namespaces/${team}/bindings/gate`)).body.status.state;
  expect(await changed()).toEqual([]);

  await succeeded(saver.post(`/api/groups/${team}/leave`));
  expect([await state(), await changed(), await state()]).toEqual(['access_revoked', ['Decision configured'], 'ready']);
  await succeeded(verdict.admin.delete(`/api/v1/namespaces/${team}/agents/helper`));
  expect([await changed(), await state()]).toEqual([expect.arrayContaining(['Agent created']), 'ready']);
});

describe('an objection', () => {
  const agent = (name, description) => documentOf('default')('Agent', name, { description });

  it('refuses an apply that brings it about, unless it is forced and allows that', async () => {
    const user = await verdict.user();
    const outcome = async (items, query) => {
      const { status, body } = await apply(user, items, query);
      return [status, ...body.objections.map(({ message }) => message)];
    };
    const before = await stored();
    expect(await outcome([agent('a', 'soft')], '')).toEqual([409, 'a is soft']);
    expect(await outcome([agent('a', 'soft')], '?dryRun=true')).toEqual([409, 'a is soft']);
    expect(await outcome([agent('a', 'soft'), agent('b', 'hard')], '?force=true')).toEqual([409, 'b is hard']);
    expect(await stored()).toEqual(before);
    expect(await outcome([agent('a', 'soft')], '?force=true')).toEqual([200, 'a is soft']);
  });

  it('does not count if its subject had one before, and never stops a plain save', async () => {
    const user = await verdict.user();
    await succeeded(user.post('/api/v1/namespaces/default/agents', agent('a', 'hard')));
    expect(await results(apply(user, [agent('a', 'harder')]))).toEqual(['Agent configured']);
  });
});

it('shows others nothing of an apply under way, and rolls back none of their writes', async () => {
  const [user, other] = [await verdict.user(), await verdict.user()];
  const agents = '/api/v1/namespaces/default/agents';
  let seen, othersWrite;
  DescriptionCheck.pause = async () => {
    othersWrite = other.post(agents, { metadata: { name: 'theirs' } });
    seen = (await user.get(agents)).body.total;
  };
  await succeeded(apply(user, [documentOf('default')('Agent', 'a', { description: 'pause' })], '?dryRun=true'));
  await succeeded(othersWrite);
  expect([seen, (await user.get(agents)).body.total, (await other.get(agents)).body.total]).toEqual([0, 0, 1]);
});

it('lets applies to the same teams take turns, in whichever order they name them', async () => {
  const user = await verdict.user();
  const teams = [await verdict.team(user), await verdict.team(user)];
  const replies = await Promise.all(
    [teams, teams.toReversed()].map((each) => results(apply(user, each.flatMap(setUp)))),
  );
  expect(
    replies.map((each) => each.filter((result) => result.endsWith('created')).length).toSorted((a, b) => a - b),
  ).toEqual([0, 12]);
});

const AGENT = { kind: 'Agent', metadata: { name: 'a' } };

it.each([
  ['no documents', [], 422, 'items must be a list of 1 to'],
  ['too many', Array(MAX_APPLY_ITEMS + 1).fill(AGENT), 422, `items must be a list of 1 to ${MAX_APPLY_ITEMS}`],
  ['too large a body', ['x'.repeat(MAX_APPLY_BYTES)], 413, 'The request body'],
  ['what is no document', [AGENT, 7], 422, 'items[1] must be an object'],
  ['an unknown kind', [{ ...AGENT, kind: 'Pod' }], 422, 'items[0].kind must be one of Team, Model'],
  ['a document with no name', [{ kind: 'Agent', metadata: {} }], 422, 'items[0].metadata.name is required'],
  ['one resource twice', [AGENT, AGENT], 422, 'items[1] is the same Agent as items[0]'],
  ['a bad team name', [{ kind: 'Team', metadata: { name: 'a b' } }], 400, 'metadata.name must be up to 5 parts'],
  [
    'members in a Team',
    [{ kind: 'Team', metadata: { name: 'a' }, spec: { members: [] } }],
    400,
    'spec.members is not a known',
  ],
])('refuses %s', async (_name, items, status, cause) => {
  const reply = await apply(verdict.admin, items);
  expect([reply.status, reply.body.detail]).toEqual([status, expect.stringContaining(cause)]);
});
