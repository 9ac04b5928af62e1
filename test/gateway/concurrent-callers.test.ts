import { Client, succeeded } from '../support/client.js';
import { useVerdict, YES_NO } from '../support/verdict.js';

const verdict = useVerdict();

async function withKey(user) {
  const { id, key } = await succeeded(user.post('/api/api-keys', { name: 'app' }));
  return Object.assign(new Client(verdict.url, key), { revoke: () => succeeded(user.delete(`/api/api-keys/${id}`)) });
}

it('gives callers who come together each their own access, as it is at that moment', async () => {
  const [owner, member, outsider] = [await verdict.user(), await verdict.user(), await verdict.user()];
  const team = await verdict.team(owner, [[member, 'Developer']]);
  const models = [
    await verdict.addModel(owner, { namespace: team, name: 'shared' }),
    await verdict.addModel(member, { name: 'shared' }),
    await verdict.addModel(owner, { namespace: team, name: 'other' }),
    await verdict.publishModel({ spec: { allowedUsersEnabled: true, allowedUsers: [outsider.name] } }),
  ];
  const callers = [await withKey(owner), await withKey(member), await withKey(outsider)];
  const statusesOf = (caller) =>
    Promise.all(models.map(async ({ id }) => (await caller.execute(id, { q: YES_NO })).status));
  const allAtOnce = () => Promise.all(callers.map(statusesOf));

  expect(await allAtOnce()).toEqual([
    [200, 404, 200, 404],
    [200, 200, 200, 404],
    [404, 404, 404, 200],
  ]);

  await callers[2].revoke();
  await succeeded(owner.delete(`/api/groups/${team}/members/${member.id}`));
  expect(await allAtOnce()).toEqual([
    [200, 404, 200, 404],
    [404, 200, 404, 404],
    [401, 401, 401, 401],
  ]);
});
