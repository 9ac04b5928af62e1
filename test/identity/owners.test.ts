import { Database } from '../../src/platform/database/database.js';
import { RevokedKeys1798000000015 } from '../../src/platform/database/migrations/revoked-keys.js';
import { Client, succeeded } from '../support/client.js';
import { useVerdict } from '../support/verdict.js';
import { createResource } from '../support/workbench.js';

const verdict = useVerdict();
const deactivate = (user, query = '') => verdict.admin.delete(`/api/admin/users/${user.id}${query}`);
const reactivate = (user) => succeeded(verdict.admin.put(`/api/admin/users/${user.id}`, { is_active: true }));
const nameOwner = (team, user) => verdict.admin.post(`/api/admin/groups/${team}/owners`, { user_id: user.id });
const ownerless = async () => (await succeeded(verdict.admin.get('/api/admin/ownerless-groups'))).items;
const users = (count) => Promise.all(Array.from({ length: count }, () => verdict.user()));

/** As the first release did it: nothing changes but the flag. */
const flagInactive = (user) =>
  verdict.app.get(Database).write((transaction) => transaction.update('users', user.id, { isActive: false }));

describe("a team's Owner", () => {
  it('cannot be deactivated until an admin has named another', async () => {
    const [owner, heir] = await users(2);
    const team = await verdict.team(owner, [[heir, 'Reporter']]);
    for (const reply of [
      await deactivate(owner),
      await deactivate(owner, '?dryRun=true'),
      await verdict.admin.put(`/api/admin/users/${owner.id}`, { is_active: false, email: 'new@example.com' }),
    ]) {
      expect([reply.status, reply.body]).toEqual([
        400,
        {
          detail: `User '${owner.name}' is the only active Owner of '${team}'. Name another Owner first`,
          groups: [team],
        },
      ]);
    }
    expect((await owner.get('/api/users/me')).body).toMatchObject({ is_active: true, email: null });

    expect((await nameOwner(team, heir)).body).toMatchObject({ user_name: heir.name, role: 'Owner' });
    expect((await deactivate(owner)).status).toBe(204);
    expect((await heir.get(`/api/groups/${team}`)).body).toMatchObject({ owner_user_id: heir.id, my_role: 'Owner' });
  });

  it('cannot leave the team to a deactivated one', async () => {
    const [owner, gone] = await users(2);
    const path = `/api/groups/${await verdict.team(owner, [[gone, 'Owner']])}`;
    await succeeded(deactivate(gone));
    const replies = [
      await owner.post(`${path}/leave`),
      await owner.put(`${path}/members/${owner.id}`, { role: 'Reporter' }),
      await owner.post(`${path}/transfer-ownership`, { new_owner_user_id: gone.id }),
    ];
    expect(replies.map(({ status }) => status)).toEqual([400, 400, 400]);
    expect(replies[2].body.detail).toBe(`User '${gone.name}' is deactivated, and cannot become an Owner`);
    expect((await owner.delete(`${path}/members/${gone.id}`)).status).toBe(204);
  });

  it('can be named by an admin for a team that was left with none, and not for one that has two', async () => {
    const [owner, outsider, third] = await users(3);
    const team = await verdict.team(owner);
    await flagInactive(owner);
    expect(await ownerless()).toEqual([{ name: team }]);
    expect((await nameOwner(team, owner)).status).toBe(404);
    expect((await nameOwner('no-such-team', outsider)).status).toBe(404);

    await succeeded(nameOwner(team, outsider));
    expect(await ownerless()).toEqual([]);
    expect((await outsider.get(`/api/groups/${team}`)).body.owner_user_id).toBe(outsider.id);
    await succeeded(outsider.post(`/api/groups/${team}/members`, { user_id: third.id, role: 'Owner' }));
    expect((await nameOwner(team, verdict.admin)).status).toBe(409);
  });

  it.each([
    ['both are deactivated', 'Owner', (a) => deactivate(a)],
    ['one leaves', 'Owner', (a, _b, path) => a.post(`${path}/leave`)],
    ['one steps down', 'Owner', (a, _b, path) => a.put(`${path}/members/${a.id}`, { role: 'Reporter' })],
    ['one hands over', 'Reporter', (a, b, path) => a.post(`${path}/transfer-ownership`, { new_owner_user_id: b.id })],
    ['the other makes a team', 'Reporter', (_a, b) => b.post('/api/groups', { name: verdict.uniqueName('team') })],
  ])('is never lost to a deactivation while %s', async (_name, role, act) => {
    const [a, b] = await users(2);
    const path = `/api/groups/${await verdict.team(a, [[b, role]])}`;
    const replies = await Promise.all([deactivate(b), act(a, b, path)]);
    const outcomes = replies.map(({ status }) => (status < 300 ? 'done' : status < 500 ? 'refused' : 'failed'));
    expect(outcomes.toSorted()).toEqual(['done', 'refused']);
    expect(await ownerless()).toEqual([]);
  });
});

describe('deactivation', () => {
  async function userWithKeys() {
    const user = await verdict.user();
    const { key } = await succeeded(user.post('/api/api-keys', { name: 'job' }));
    const agent = await createResource(user, 'default', 'Agent', 'mine', {});
    const team = await verdict.team(verdict.admin, [[user, 'Maintainer']]);
    const teamAgent = await createResource(user, team, 'Agent', 'ours', {});
    const opens = async (path, token) => (await new Client(verdict.url, token).get(path)).status !== 401;
    const working = async () => ({
      login: await opens('/api/users/me', user.token),
      key: await opens('/api/users/me', key),
      agent: await opens('/mcp', agent.status.secrets.token),
      teamAgent: await opens('/mcp', teamAgent.status.secrets.token),
    });
    return { user, working };
  }
  const ALL = { login: true, key: true, agent: true, teamAgent: true };
  const ONLY_THE_TEAMS = { login: false, key: false, agent: false, teamAgent: true };

  it("revokes a user's logins, keys and personal tokens for good", async () => {
    const { user, working } = await userWithKeys();
    await reactivate(user);
    await succeeded(deactivate(user, '?dryRun=true'));
    expect(await working()).toEqual(ALL);

    await succeeded(deactivate(user));
    expect(await working()).toEqual(ONLY_THE_TEAMS);
    await reactivate(user);
    expect(await working()).toEqual(ONLY_THE_TEAMS);
    expect((await (await verdict.logIn(user.name)).get('/api/api-keys')).body.total).toBe(0);
  });

  it('does so for a user whom the first release deactivated, and for no other', async () => {
    const [gone, staying] = [await userWithKeys(), await userWithKeys()];
    await flagInactive(gone.user);
    await verdict.app.get(Database).write((transaction) => new RevokedKeys1798000000015().up(transaction));
    expect([await gone.working(), await staying.working()]).toEqual([ONLY_THE_TEAMS, ALL]);
    await reactivate(gone.user);
    expect(await gone.working()).toEqual(ONLY_THE_TEAMS);
  });
});
