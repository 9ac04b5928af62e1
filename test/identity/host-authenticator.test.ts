import { AUTHENTICATOR } from '../../src/identity/auth/host-authenticator.js';
import { Client, succeeded } from '../support/client.js';
import { useVerdict, YES_NO } from '../support/verdict.js';

const authenticator = vi.fn();
const verdict = useVerdict({ providers: [{ provide: AUTHENTICATOR, useValue: authenticator }] });
beforeEach(() => void authenticator.mockReset());

function me(identity) {
  authenticator.mockResolvedValue(identity);
  return new Client(verdict.url, 'a-host-token').get('/api/users/me');
}

it("lets in a host app's user by their cookie, to do all that a user does", async () => {
  authenticator.mockImplementation(async ({ cookie }) => (cookie === 'session=1' ? { userName: 'hosted' } : null));
  const { id } = await verdict.publishModel({ spec: { allowedUsersEnabled: true, allowedUsers: ['hosted'] } });
  const execute = (cookie) =>
    verdict.anonymous.post(
      '/api/models/decisions',
      { model: id, state: '', questions: { q: YES_NO } },
      { headers: { cookie } },
    );
  expect([(await execute('session=1')).status, (await execute('session=2')).status]).toEqual([200, 401]);
});

it('creates the user once, even for requests that come together', async () => {
  const replies = await Promise.all([1, 2, 3].map(() => me({ userName: 'newcomer', email: 'new@example.com' })));
  expect(replies[0].body).toMatchObject({
    user_name: 'newcomer',
    email: 'new@example.com',
    role: 'user',
    auth_source: 'host',
  });
  expect(replies.map(({ body }) => body.id)).toEqual(Array(3).fill(replies[0].body.id));
});

it("follows the host's role when it gives one", async () => {
  const roleFor = async (role) => (await me({ userName: 'promoted', role })).body.role;
  expect([await roleFor('admin'), await roleFor(undefined), await roleFor('user')]).toEqual(['admin', 'admin', 'user']);
});

it("is not asked about Verdict's own tokens", async () => {
  await succeeded(verdict.admin.get('/api/users/me'));
  expect(authenticator).not.toHaveBeenCalled();
});

it.each([
  [null, 'Could not validate credentials'],
  [{ userName: 'admin' }, 'That user name belongs to an account with its own password'],
  [{ userName: 'padded ' }, "The host app's identity is not usable: userName must not start or end with a space"],
  [{ userName: 'n'.repeat(51) }, 'userName must be 1 to 50 characters long'],
  [{ name: 'misspelt' }, 'userName is required'],
  [{ userName: 'mailed', email: 'e'.repeat(255) }, 'email must be 0 to 254 characters long'],
  [{ userName: 'ranked', role: 'superuser' }, 'role must be one of admin, user'],
])('answers 401 for the identity %j', async (identity, cause) => {
  const { status, body } = await me(identity);
  expect([status, body.detail]).toEqual([401, expect.stringContaining(cause)]);
});

it.each([
  ['rejects', () => Promise.reject(new Error('bad token a-host-token'))],
  ['throws', () => assert.fail('bad token a-host-token')],
])('answers 401 when it %s, and repeats none of it', async (_name, fail) => {
  authenticator.mockImplementation(fail);
  const { status, text } = await new Client(verdict.url, 'a-host-token').get('/api/users/me');
  expect(status).toBe(401);
  expect(text + verdict.logs.join('')).not.toContain('a-host-token');
});

it("gives a host's user no password here, and lets an admin deactivate them", async () => {
  const { id } = (await me({ userName: 'leaver' })).body;
  expect((await verdict.anonymous.post('/api/auth/login', { user_name: 'leaver', password: '' })).status).toBe(400);
  expect((await verdict.admin.put(`/api/admin/users/${id}`, { password: 'chosen' })).status).toBe(400);

  await succeeded(verdict.admin.delete(`/api/admin/users/${id}`));
  expect((await me({ userName: 'leaver' })).body).toEqual({ detail: 'User not activated' });
});
