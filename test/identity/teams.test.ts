import { succeeded } from '../support/client.js';
import { useVerdict, YES_NO } from '../support/verdict.js';

const verdict = useVerdict();
const TIMESTAMP = expect.stringMatching(/^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d$/);
let owner, member, other;

beforeAll(async () => {
  [owner, member, other] = [await verdict.user('owner'), await verdict.user('member'), await verdict.user('other')];
});

const pathOf = (team) => `/api/groups/${encodeURIComponent(team)}`;
const outcome = ({ status, body }) => [status, body?.detail];
const rolesIn = async (team, as = owner) =>
  (await succeeded(as.get(`${pathOf(team)}/members`))).map(({ user_name, role }) => `${user_name} ${role}`);

describe('a team', () => {
  it("is its creator's, and reads in the shape that clients expect", async () => {
    const { status, body } = await owner.post('/api/groups', { name: '研发😀', display_name: 'Research' });
    expect([status, body]).toEqual([
      201,
      {
        id: expect.any(Number),
        name: '研发😀',
        display_name: 'Research',
        visibility: 'private',
        description: '',
        owner_user_id: owner.id,
        level: 'group',
        is_active: true,
        my_role: 'Owner',
        member_count: 1,
        created_at: TIMESTAMP,
        updated_at: TIMESTAMP,
      },
    ]);
    await succeeded(owner.put(pathOf('研发😀'), { description: 'Models', visibility: 'public' }));
    expect((await owner.get(pathOf('研发😀'))).body).toMatchObject({ display_name: 'Research', description: 'Models' });
    expect(outcome(await other.get(pathOf('研发😀')))).toEqual([403, "You are not a member of '研发😀'"]);
    expect(outcome(await owner.get(pathOf('研发😀 ')))).toEqual([404, 'Group not found']);
  });

  it.each([
    'default',
    'Default/sub',
    'a b',
    'a:b',
    'a?b',
    'a\nb',
    'a//b',
    '/a',
    'a/',
    '..',
    'a/b/c/d/e/f',
    'n'.repeat(101),
  ])('cannot be named %j', async (name) => {
    expect(outcome(await owner.post('/api/groups', { name }))).toEqual([422, expect.stringContaining('name must be')]);
  });

  it('needs a free name and, when nested, a parent', async () => {
    const name = await verdict.team(owner);
    expect(outcome(await other.post('/api/groups', { name }))).toEqual([400, `Group '${name}' already exists`]);
    expect(outcome(await owner.post('/api/groups', { name: 'no/sub' }))).toEqual([
      400,
      "Parent group 'no' does not exist",
    ]);
  });

  it('is listed newest first, with the role that a member has or inherits', async () => {
    const user = await verdict.user();
    await verdict.team(owner, [[user, 'Developer']], 'a');
    await verdict.team(owner, [], 'a/b');
    await verdict.team(owner, [[user, 'Reporter']], 'a/b/c');
    await verdict.team(owner, [], 'a/b/c/d');
    await verdict.team(owner, [], 'a/b/c/d/e');
    const page = async (query) => {
      const { total, items } = await succeeded(user.get(`/api/groups?${query}`));
      return [total, ...items.map(({ name, my_role }) => `${name} ${my_role}`)];
    };
    expect(await page('limit=3')).toEqual([5, 'a/b/c/d/e Reporter', 'a/b/c/d Reporter', 'a/b/c Reporter']);
    expect(await page('limit=3&page=2')).toEqual([5, 'a/b Developer', 'a Developer']);
    expect(await page('page=2')).toEqual([5]);
  });

  it('cannot be deleted while it holds anything', async () => {
    const name = await verdict.team(owner);
    await verdict.team(owner, [], `${name}/sub`);
    const model = await verdict.addModel(owner, { namespace: name });
    expect(outcome(await owner.delete(pathOf(name)))).toEqual([
      400,
      `Group '${name}' cannot be deleted while it has models, subgroups`,
    ]);
    for (const path of [model.path, pathOf(`${name}/sub`), pathOf(name)]) await succeeded(owner.delete(path));
    expect((await owner.get(pathOf(name))).status).toBe(404);
  });

  it('passes nothing on to a new team of its name', async () => {
    const name = await verdict.team(owner, [[member, 'Owner']]);
    await succeeded(owner.delete(pathOf(name)));
    const model = await verdict.addModel(other, { namespace: await verdict.team(other, [], name) });
    expect(await rolesIn(name, other)).toEqual(['other Owner']);
    expect((await member.execute(model.id, { q: YES_NO })).status).toBe(404);
  });
});

describe('members', () => {
  it('are added by id, once', async () => {
    const name = await verdict.team(owner);
    const add = (user_id) => owner.post(`${pathOf(name)}/members`, { user_id, role: 'Developer' });
    const { status, body } = await add(member.id);
    expect([status, body]).toEqual([
      201,
      {
        id: expect.any(Number),
        group_name: name,
        user_id: member.id,
        user_name: 'member',
        role: 'Developer',
        invited_by_user_id: owner.id,
        invited_by_user_name: 'owner',
        is_active: true,
        created_at: TIMESTAMP,
        updated_at: TIMESTAMP,
      },
    ]);
    expect(outcome(await add(member.id))).toEqual([400, "User 'member' is already a member"]);
    expect(outcome(await add(999_999))).toEqual([404, 'User not found']);
  });

  it('are added by name, with a refusal in the body', async () => {
    const name = await verdict.team(owner);
    const add = (as, query) => succeeded(as.post(`${pathOf(name)}/members/by-username?${query}`));
    expect(await add(owner, 'username=member')).toMatchObject({ success: true, data: { role: 'Reporter' } });
    expect(await add(owner, 'username=nobody')).toEqual({ success: false, message: 'User not found', data: null });
    expect(await add(member, 'username=other&role=Owner')).toMatchObject({ success: false, data: null });
    expect(await rolesIn(name)).toEqual(['owner Owner', 'member Reporter']);
  });

  it('always include an Owner', async () => {
    const path = pathOf(await verdict.team(owner, [[member, 'Maintainer']]));
    const refusal = [400, 'The last Owner cannot leave or be demoted. Transfer ownership first'];
    expect(outcome(await owner.post(`${path}/leave`))).toEqual(refusal);
    expect(outcome(await owner.delete(`${path}/members/${owner.id}`))).toEqual(refusal);
    expect(outcome(await owner.put(`${path}/members/${owner.id}`, { role: 'Reporter' }))).toEqual(refusal);

    await succeeded(owner.put(`${path}/members/${member.id}`, { role: 'Owner' }));
    expect((await owner.post(`${path}/leave`)).status).toBe(204);
    expect((await member.get(path)).body).toMatchObject({ owner_user_id: member.id, member_count: 1 });
  });

  it('keep an Owner when the last two leave at once', async () => {
    const path = pathOf(await verdict.team(owner, [[member, 'Owner']]));
    const replies = await Promise.all([owner, member].map((user) => user.post(`${path}/leave`)));
    expect(replies.map(({ status }) => status).toSorted((a, b) => a - b)).toEqual([204, 400]);
  });

  it.each([
    ['the query', (path, id) => owner.post(`${path}?new_owner_user_id=${id}`)],
    ['the body', (path, id) => owner.post(path, { new_owner_user_id: id })],
    ['the query, with an empty JSON body', (path, id) => owner.post(`${path}?new_owner_user_id=${id}`, '')],
  ])('take over a team by an id in %s', async (_name, transfer) => {
    const name = await verdict.team(owner, [[member, 'Reporter']]);
    const path = `${pathOf(name)}/transfer-ownership`;
    expect((await transfer(path, other.id)).status).toBe(404);
    expect((await transfer(path, member.id)).body).toMatchObject({ owner_user_id: member.id, my_role: 'Maintainer' });
    expect(await rolesIn(name)).toEqual(['owner Maintainer', 'member Owner']);
  });
});

describe.each(['their team', 'a team below theirs'])('in %s', (place) => {
  const SEEING = 'read list-members';
  const OWNING = `${SEEING} nest update add set-role remove transfer delete`;

  it.each([
    ['Owner', OWNING],
    ['Maintainer', `${SEEING} nest`],
    ['Developer', SEEING],
    ['Reporter', SEEING],
    ['RestrictedAnalyst', SEEING],
    ['non-member', ''],
    ['site admin', ''],
  ])('the %s may "%s"', async (role, expected) => {
    const caller = role === 'site admin' ? verdict.admin : member;
    const freshTeam = async () => {
      const name = await verdict.team(owner, expected === '' ? [] : [[caller, role]]);
      return place === 'their team' ? name : verdict.team(owner, [], `${name}/sub`);
    };
    const name = await freshTeam();
    const [path, spare] = [pathOf(name), pathOf(await freshTeam())];
    const attempts = {
      read: () => caller.get(path),
      'list-members': () => caller.get(`${path}/members`),
      nest: () => caller.post('/api/groups', { name: `${name}/new` }),
      update: () => caller.put(path, { description: 'Changed' }),
      add: () => caller.post(`${path}/members`, { user_id: other.id, role: 'Owner' }),
      'set-role': () => caller.put(`${path}/members/${other.id}`, { role: 'Reporter' }),
      remove: () => caller.delete(`${path}/members/${other.id}`),
      transfer: () => caller.post(`${path}/transfer-ownership`, { new_owner_user_id: owner.id }),
      delete: () => caller.delete(spare),
    };

    const allowed = [];
    for (const [action, attempt] of Object.entries(attempts)) {
      const { status } = await attempt();
      expect([200, 201, 204, 403], action).toContain(status);
      if (status !== 403) allowed.push(action);
    }
    expect(allowed.join(' ')).toBe(expected);
  });
});

it('lets any member remove themselves, and none promote themselves', async () => {
  const name = await verdict.team(owner, [
    [member, 'RestrictedAnalyst'],
    [other, 'Maintainer'],
  ]);
  expect((await other.put(`${pathOf(name)}/members/${other.id}`, { role: 'Owner' })).status).toBe(403);
  expect((await member.delete(`${pathOf(name)}/members/${member.id}`)).status).toBe(204);
  expect(await rolesIn(name)).toEqual(['owner Owner', 'other Maintainer']);
});
