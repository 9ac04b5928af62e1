import { Database } from '../../src/platform/database/database.js';
import { Client, succeeded } from '../support/client.js';
import { PASSWORD, useVerdict, YES_NO } from '../support/verdict.js';

const verdict = useVerdict();
const USERS = '/api/admin/users';
const create = (fields) => verdict.admin.post(USERS, { password: PASSWORD, ...fields });

describe('users', () => {
  it('are created by an admin, and read without their password', async () => {
    const { status, body } = await create({ user_name: 'reader', email: 'reader@example.com' });
    expect([status, body]).toEqual([
      201,
      {
        id: expect.any(Number),
        user_name: 'reader',
        email: 'reader@example.com',
        is_active: true,
        role: 'user',
        auth_source: 'password',
        git_info: [],
        preferences: {},
        admin_setup_completed: true,
        created_at: expect.stringMatching(/^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d$/),
        updated_at: body.created_at,
      },
    ]);
    expect((await (await verdict.logIn('reader')).get('/api/users/me')).body).toEqual(body);
  });

  it.each([
    [{ user_name: 'admin' }, 400, "User 'admin' already exists"],
    [{ user_name: 'a' }, 422, 'user_name must be 2 to 50 characters long'],
    [{ user_name: 'admin ' }, 422, 'user_name must not start or end with a space'],
    [{ user_name: 'a\ud800' }, 422, 'user_name must be well-formed Unicode'],
    [{ user_name: 'short', password: 'hush' }, 422, 'password must be 6 to 256 characters long'],
    [{ user_name: 'mail', email: 'none' }, 422, 'email must be an email address'],
    [{ user_name: 'root', role: 'root' }, 422, 'role must be one of admin, user'],
  ])('are refused for %j', async (fields, status, cause) => {
    const reply = await create(fields);
    expect([reply.status, reply.body.detail]).toEqual([status, expect.stringContaining(cause)]);
    expect(reply.text).not.toMatch(/hush|horse/);
  });

  it('are found by part of a name or an email, in any letter case, without the caller or the inactive', async () => {
    const searcher = await verdict.user('found-searcher');
    for (const user_name of ['found-100%', 'found-ÉQUIPE']) await succeeded(create({ user_name }));
    await succeeded(create({ user_name: 'mailed', email: 'FOUND@example.com' }));
    await succeeded(verdict.admin.delete(`${USERS}/${(await succeeded(create({ user_name: 'found-gone' }))).id}`));
    const search = async (query) => {
      const { total, users } = await succeeded(
        searcher.get(`/api/users/search?${new URLSearchParams(query).toString()}`),
      );
      return [total, ...users.map(({ user_name }) => user_name)];
    };

    expect(await search({ q: 'Found' })).toEqual([3, 'found-100%', 'found-ÉQUIPE', 'mailed']);
    expect(await search({ q: 'found', limit: '1' })).toEqual([3, 'found-100%']);
    expect(await search({ q: '%' })).toEqual([1, 'found-100%']);
    expect(await search({ q: 'équipe' })).toEqual([1, 'found-ÉQUIPE']);
    expect((await verdict.admin.get(`${USERS}?search=found-gone`)).body.total).toBe(0);
    expect((await verdict.admin.get(`${USERS}?search=found-gone&include_inactive=true`)).body.total).toBe(1);
  });

  it('gain and lose the admin role on their next request', async () => {
    const user = await verdict.user();
    const setRole = (role) => succeeded(verdict.admin.put(`${USERS}/${user.id}`, { role }));
    await setRole('admin');
    expect((await user.get(USERS)).status).toBe(200);
    await setRole('user');
    const { status, body } = await user.put(`${USERS}/${user.id}`, { role: 'admin' });
    expect([status, body]).toEqual([403, { detail: 'Permission denied. Admin access required.' }]);
  });

  it.each([{ role: 'user' }, { is_active: false }])('keep one admin against %j', async (change) => {
    const { status, body } = await verdict.admin.put(`${USERS}/${verdict.admin.id}`, change);
    expect([status, body.detail]).toEqual([400, 'The last active admin cannot be demoted or deactivated']);
  });
});

describe('an API key', () => {
  async function newKey(user) {
    const { status, body } = await user.post('/api/api-keys', { name: 'nightly job' });
    expect(status).toBe(201);
    return { ...body, client: new Client(verdict.url, body.key) };
  }

  it('is shown once and stored as a hash', async () => {
    const user = await verdict.user();
    const { id, key, created_at } = await newKey(user);
    expect(key).toMatch(/^vk_[\w-]{43}$/);
    expect((await user.get('/api/api-keys')).body).toEqual({
      total: 1,
      items: [
        {
          id,
          name: 'nightly job',
          hint: key.slice(0, 7),
          scope: 'full',
          expires_at: null,
          last_used_at: null,
          created_at,
        },
      ],
    });
    const stored = await verdict.app.get(Database).query('SELECT * FROM api_keys');
    expect(JSON.stringify(stored) + verdict.logs.join('')).not.toContain(key.slice(7));
  });

  it("works wherever a login does, with its user's rights", async () => {
    const user = await verdict.user();
    const { client } = await newKey(user);
    const model = await verdict.addModel(Object.assign(client, { id: user.id }));
    expect((await client.execute(model.id, { q: YES_NO })).status).toBe(200);
    expect((await client.get(USERS)).status).toBe(403);
    expect((await (await newKey(verdict.admin)).client.get(USERS)).status).toBe(200);
  });

  it('stops at once when its owner revokes it, and nobody else can', async () => {
    const user = await verdict.user();
    const [revoked, kept] = [await newKey(user), await newKey(user)];
    expect((await verdict.admin.delete(`/api/api-keys/${revoked.id}`)).status).toBe(404);
    expect((await revoked.client.get('/api/users/me')).status).toBe(200);

    expect((await user.delete(`/api/api-keys/${revoked.id}`)).status).toBe(204);
    expect((await revoked.client.get('/api/users/me')).body).toEqual({ detail: 'Could not validate credentials' });
    expect((await kept.client.get('/api/users/me')).status).toBe(200);
  });

  it('outlives a new password, but not a deactivation', async () => {
    const user = await verdict.user();
    const { client } = await newKey(user);
    const after = async (change) => {
      await succeeded(verdict.admin.put(`${USERS}/${user.id}`, change));
      return (await client.get('/api/users/me')).status;
    };
    expect([
      await after({ password: 'another' }),
      await after({ is_active: false }),
      await after({ is_active: true }),
    ]).toEqual([200, 401, 401]);
  });
});
