import { Database } from '../../src/platform/database/database.js';
import { succeeded } from '../support/client.js';
import { PASSWORD, PROVIDER_KEY, useVerdict, YES_NO } from '../support/verdict.js';

const verdict = useVerdict();

async function loggedFor(call) {
  const requestId = (await call).headers.get('x-request-id');
  await vi.waitUntil(() => verdict.logs.some((line) => line.includes(`"${requestId}"`) && line.includes('"status"')));
  return verdict.logs.filter((line) => line.includes(requestId)).map((line) => JSON.parse(line));
}

async function withoutDatabase(work) {
  const reads = (['query', 'lookUp'] as const).map((read) =>
    vi.spyOn(verdict.app.get(Database), read).mockRejectedValue(new Error('connection lost')),
  );
  try {
    return await work();
  } finally {
    for (const read of reads) read.mockRestore();
  }
}

describe('health', () => {
  const statuses = async () => [
    (await verdict.anonymous.get('/healthz')).status,
    (await verdict.anonymous.get('/readyz')).status,
  ];

  it('needs no login, and only readiness depends on the database', async () => {
    expect(await statuses()).toEqual([200, 200]);
    expect(await withoutDatabase(statuses)).toEqual([200, 503]);
  });
});

describe('the log', () => {
  it("has one JSON line for a request, under an id of the server's own, with the route and not the address", async () => {
    const call = verdict.admin.get('/api/groups/hush?token=hush', { headers: { 'x-request-id': 'hush' } });
    expect(await loggedFor(call)).toEqual([
      {
        level: 'info',
        time: expect.stringMatching(/^\d{4}-.*Z$/),
        msg: 'request',
        requestId: expect.stringMatching(/^[0-9a-f]{32}$/),
        method: 'GET',
        route: '/api/groups/:name',
        status: 404,
        ms: expect.any(Number),
        ip: '127.0.0.1',
      },
    ]);
  });

  it("ties a provider's failure to its request", async () => {
    const { id } = await verdict.addModel(verdict.admin);
    verdict.provider.reply({ error: `${PROVIDER_KEY} cannot read "planted state"` }, 401);
    expect(await loggedFor(verdict.admin.execute(id, { q: YES_NO }, 'planted state'))).toMatchObject([
      { level: 'warn', host: verdict.provider.host, status: 401 },
      { level: 'info', route: '/api/models/decisions', status: 502 },
    ]);
  });

  it('gets the cause of a crash, which the caller does not', async () => {
    const reply = await withoutDatabase(() => verdict.admin.execute('any', { q: YES_NO }));
    expect([reply.status, reply.body]).toEqual([500, { error_code: 500, detail: 'Internal server error' }]);
    expect(await loggedFor(reply)).toMatchObject([
      { level: 'error', fault: expect.stringContaining('connection lost') },
      { status: 500 },
    ]);
  });

  it('holds no key, password, token, header or state, whatever went wrong', async () => {
    const { id } = await verdict.addModel(verdict.admin, { env: { custom_headers: { 'x-tenant': 'planted header' } } });
    await succeeded(verdict.admin.execute(id, { q: YES_NO }, 'planted state'));
    verdict.provider.handle((_call, response) => void response.destroy());
    await verdict.admin.execute(id, { q: YES_NO }, 'planted state');
    await verdict.admin.post('/api/v1/namespaces/default/models', `{"api_key":"${PROVIDER_KEY}"`);
    const unknown = await verdict.admin.get(`/api/nowhere/planted?key=${PROVIDER_KEY}`);
    await loggedFor(verdict.anonymous.post('/api/auth/login', { user_name: 'planted name', password: PASSWORD }));

    expect([unknown.status, unknown.body]).toEqual([404, { detail: 'Not Found' }]);
    expect(verdict.logs.map((line) => JSON.parse(line).msg)).toContain('The connection failed (UND_ERR_SOCKET)');
    for (const secret of ['planted', PASSWORD, verdict.admin.token])
      expect(verdict.logs.join('')).not.toContain(secret);
  });
});

it.each([
  ['', '127.0.0.1'],
  ['198.51.100.0/24', '127.0.0.1'],
  ['127.0.0.1', '198.51.100.7'],
  ['127.0.0.0/8,198.51.100.0/24', '192.0.2.1'],
])('with the trusted proxies "%s", a forwarded request is from %s', async (proxies, ip) => {
  await verdict.restart({ VERDICT_TRUSTED_PROXIES: proxies });
  const headers = { 'x-forwarded-for': '192.0.2.1, 198.51.100.7' };
  expect(await loggedFor(verdict.anonymous.get('/healthz', { headers }))).toMatchObject([{ ip }]);
});
