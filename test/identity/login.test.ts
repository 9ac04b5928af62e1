import jwt from 'jsonwebtoken';
import { LocalLogin } from '../../src/identity/auth/local-login.js';
import { Database } from '../../src/platform/database/database.js';
import { Client, succeeded } from '../support/client.js';
import { PASSWORD, SECRET_KEY, useVerdict } from '../support/verdict.js';

const verdict = useVerdict({ env: { VERDICT_TRUSTED_PROXIES: '127.0.0.1' } });
const DAY_SECONDS = 24 * 60 * 60;

function logIn(user_name, password, from = '192.0.2.1') {
  return verdict.anonymous.post('/api/auth/login', { user_name, password }, { headers: { 'x-forwarded-for': from } });
}

async function whoIs(token, scheme = 'Bearer') {
  const { status, body } = await verdict.anonymous.get('/api/users/me', {
    headers: { authorization: `${scheme} ${token}` },
  });
  return status === 200 ? body.user_name : `${status} ${body.detail}`;
}

async function later(seconds, work) {
  const clock = vi.spyOn(Date, 'now').mockReturnValue(Date.now() + seconds * 1000);
  try {
    return await work();
  } finally {
    clock.mockRestore();
  }
}

describe('logging in', () => {
  it('gives a token that names the user and lasts 7 days', async () => {
    const { status, body } = await logIn('admin', PASSWORD);
    expect([status, body.token_type]).toEqual([200, 'bearer']);
    const { header, payload } = jwt.decode(body.access_token, { complete: true });
    expect([header.alg, payload.sub, payload.user_id]).toEqual(['HS256', 'admin', verdict.admin.id]);
    expect(payload.exp - payload.iat).toBe(7 * DAY_SECONDS);

    expect(await later(6 * DAY_SECONDS, () => whoIs(body.access_token, 'bEaReR'))).toBe('admin');
    expect(await later(8 * DAY_SECONDS, () => whoIs(body.access_token))).toBe('401 Could not validate credentials');
  });

  it('works with a form', async () => {
    const form = new URLSearchParams({ username: 'admin', password: PASSWORD, grant_type: 'password' });
    const headers = { 'content-type': 'application/x-www-form-urlencoded' };
    const { access_token } = await succeeded(verdict.anonymous.post('/api/auth/oauth2', String(form), { headers }));
    expect(await whoIs(access_token)).toBe('admin');
  });

  it.each([
    ['a wrong password', 'admin', 'wrong'],
    ['an empty password', 'admin', ''],
    ['an unknown user', 'nobody', PASSWORD],
    ['another letter case', 'ADMIN', PASSWORD],
    ['a trailing space', 'admin ', PASSWORD],
  ])('says the same for %s', async (_name, name, password) => {
    const { status, body } = await logIn(name, password);
    expect([status, body]).toEqual([400, { detail: 'Invalid username or password' }]);
  });

  it('leaves no first-run set-up for a stranger to find', async () => {
    expect((await verdict.anonymous.post('/api/auth/admin-password/setup', { password: 'chosen' })).status).toBe(409);
  });

  it('compares with a salted Argon2id hash', async () => {
    await verdict.user();
    const rows = await verdict.app.get(Database).query('SELECT password_hash FROM users ORDER BY id LIMIT 2');
    expect(rows[0].password_hash).toMatch(/^\$argon2id\$v=19\$m=19456,t=2,p=1\$/);
    expect(rows[0].password_hash).not.toBe(rows[1].password_hash);
  });
});

describe('a token', () => {
  const claims = () => jwt.decode(verdict.admin.token);

  it.each([
    ['that is not one', () => 'nonsense'],
    ['that is unsigned', () => jwt.sign(claims(), null, { algorithm: 'none' })],
    ['signed with another key', () => jwt.sign(claims(), 'another key')],
    ['that is cut short', () => verdict.admin.token.slice(0, -2)],
  ])('%s is refused', async (_name, token) => {
    expect(await whoIs(token())).toBe('401 Could not validate credentials');
  });

  it('of the local command line outlasts the 7 days of a login, and opens only its own process', async () => {
    const token = await verdict.app.get(LocalLogin).issue();
    expect(await later(30 * DAY_SECONDS, () => whoIs(token))).toBe('admin');
    expect(await whoIs(`${token}x`)).toBe('401 Could not validate credentials');
    expect((await new Client((await verdict.replica()).url, token).get('/api/users/me')).status).toBe(401);
  });

  it('counts only as a bearer token', async () => {
    expect(await whoIs(verdict.admin.token, 'Basic')).toBe('401 Not authenticated');
    expect(await whoIs(`${verdict.admin.token} more`)).toBe('401 Not authenticated');
  });

  it('stops at once when its user is deactivated', async () => {
    const user = await verdict.user();
    await succeeded(verdict.admin.delete(`/api/admin/users/${user.id}`));
    expect(await whoIs(user.token)).toBe('401 User not activated');
    expect((await logIn(user.name, PASSWORD)).body).toEqual({ detail: 'User not activated' });
  });

  it('ends when its user changes their password, or an admin does', async () => {
    const user = await verdict.user();
    const change = (current_password) => user.post('/api/auth/password', { current_password, new_password: 'second' });
    expect((await change('wrong')).body.errors).toMatchObject([{ loc: ['body', 'current_password'] }]);

    const { access_token } = await succeeded(change(PASSWORD));
    expect([await whoIs(user.token), await whoIs(access_token)]).toEqual([
      '401 Could not validate credentials',
      user.name,
    ]);
    expect([(await logIn(user.name, PASSWORD)).status, (await logIn(user.name, 'second')).status]).toEqual([400, 200]);

    await succeeded(verdict.admin.put(`/api/admin/users/${user.id}`, { password: 'a third' }));
    expect(await whoIs(access_token)).toBe('401 Could not validate credentials');
  });
});

describe('failed logins', () => {
  const statusesOf = async (count, attempt) =>
    (await Promise.all(Array.from({ length: count }, (_item, index) => attempt(index)))).map(({ status }) => status);
  const refusedAmong = (statuses) => statuses.filter((status) => status === 429).length;

  it('stop at ten for one name from one address, even when sent at once, for 15 minutes', async () => {
    expect(refusedAmong(await statusesOf(14, () => logIn('admin', 'wrong', '192.0.2.2')))).toBe(4);

    const { status, headers, body } = await logIn('admin', PASSWORD, '192.0.2.2');
    expect([status, body.detail]).toEqual([429, expect.stringMatching(/^Too many failed logins. Try again in \d+ s/)]);
    expect(Number(headers.get('retry-after'))).toBeGreaterThan(800);
    expect((await logIn('admin', PASSWORD, '192.0.2.3')).status).toBe(200);
    expect((await later(15 * 60 + 1, () => logIn('admin', PASSWORD, '192.0.2.2'))).status).toBe(200);
  });

  it('are forgotten after a success', async () => {
    await statusesOf(9, () => logIn('admin', 'wrong', '192.0.2.4'));
    await succeeded(logIn('admin', PASSWORD, '192.0.2.4'));
    expect(await statusesOf(2, () => logIn('admin', 'wrong', '192.0.2.4'))).toEqual([400, 400]);
  });

  it('stop at a hundred from one IPv6 network, whatever the names', async () => {
    const attempt = (index) => logIn(`guess-${index}`, 'wrong', `2001:db8:0:1::${index}`);
    expect(refusedAmong(await statusesOf(101, attempt))).toBe(1);
    expect((await logIn('admin', PASSWORD, '2001:db8:0:2::1')).status).toBe(200);
  });
});

it('keeps logins across a restart and a rotation, and ends them with the old key', async () => {
  const before = new Client(verdict.url, verdict.admin.token);
  await verdict.restart({
    VERDICT_SECRET_KEY: 'n'.repeat(32),
    VERDICT_PREVIOUS_SECRET_KEYS: JSON.stringify([SECRET_KEY]),
  });
  expect(await whoIs(before.token)).toBe('admin');
  await verdict.restart({ VERDICT_PREVIOUS_SECRET_KEYS: '' });
  expect(await whoIs(before.token)).toBe('401 Could not validate credentials');
});

it('sets the admin password at first start only', async () => {
  await verdict.restart({ VERDICT_ADMIN_PASSWORD: 'another password' });
  expect((await logIn('admin', 'another password')).status).toBe(400);
});
