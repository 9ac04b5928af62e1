import { once } from 'node:events';
import { createServer } from 'node:http';
import { succeeded } from '../support/client.js';
import { useVerdict, YES_NO } from '../support/verdict.js';
import { useFakeDns } from './fake-dns.js';

const verdict = useVerdict();
const records = useFakeDns();

/** A proxy that forwards nothing: it answers plain calls itself, and refuses tunnels. */
const proxied = [];
const proxy = createServer((request, response) => {
  proxied.push(`${request.method} ${request.url} ${request.headers['proxy-authorization']}`);
  response.end('{"answers":{"q":{"type":"noul","noul":0.1}}}');
}).on('connect', (request, socket) => {
  proxied.push(`CONNECT ${request.url} ${request.headers.authorization}`);
  socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');
});
const proxyHost = () => `127.0.0.1:${proxy.address().port}`;

let model;
beforeAll(async () => {
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  model = await verdict.addModel(verdict.admin);
});
beforeEach(() => void (proxied.length = 0));
afterEach(() => vi.unstubAllEnvs());
afterAll(() => proxy.close().closeAllConnections());

const named = (scheme) => `${scheme}://models.invalid:${new URL(verdict.provider.url).port}`;
const execute = async (id) => (await verdict.admin.execute(id, { q: YES_NO })).body;
const executeAt = async (base_url) => execute((await verdict.addModel(verdict.admin, { env: { base_url } })).id);

const REFUSED = {
  code: 'invalid_model_config',
  retryable: false,
  message: expect.stringMatching(
    /^Decision model configuration is unusable. The address must .* VERDICT_TRUSTED_HOSTS$/,
  ),
};

describe('with no proxy', () => {
  it('refuses, on connecting, a name that leads to a private address', async () => {
    records.set('models.invalid', ['127.0.0.1']);
    expect((await executeAt(named('https'))).error).toMatchObject(REFUSED);
  });

  it('reports a name that does not resolve as an outage', async () => {
    expect((await executeAt(named('https'))).error).toMatchObject({ code: 'upstream_rejected', retryable: true });
  });

  it('ignores the proxy variables of the environment', async () => {
    const variables = {};
    for (const name of ['http_proxy', 'HTTP_PROXY', 'https_proxy', 'all_proxy'])
      variables[name] = `http://${proxyHost()}`;
    for (const [name, value] of Object.entries({ ...variables, no_proxy: '', NO_PROXY: '' })) vi.stubEnv(name, value);
    await verdict.restart(variables);
    expect((await execute(model.id)).answers.q.noul).toBe(0.9);
    expect(proxied).toEqual([]);
  });

  it('trusts only the hosts that are listed now, in saving, executing and testing alike', async () => {
    records.set('models.invalid', ['127.0.0.1']);
    await verdict.restart({ VERDICT_TRUSTED_HOSTS: 'models.invalid' });

    expect((await execute(model.id)).error).toMatchObject(REFUSED);
    await expect(executeAt(`https://${verdict.provider.host}`)).rejects.toThrow('base_url must be a public address');
    const { env } = model.document.spec.modelConfig;
    const test = { ...env, provider_type: 'systemone', model_category_type: 'decision' };
    expect((await succeeded(verdict.admin.post('/api/models/test-connection', test))).message).toContain(
      'must use https',
    );
    expect(verdict.provider.calls).toEqual([]);

    expect((await executeAt(named('http'))).answers.q.noul).toBe(0.9);
  });
});

describe('with VERDICT_OUTBOUND_PROXY', () => {
  beforeAll(() =>
    verdict.restart({
      VERDICT_TRUSTED_HOSTS: '127.0.0.1',
      VERDICT_OUTBOUND_PROXY: `http://gate:p%40ss@${proxyHost()}`,
    }),
  );

  it("sends a plain call through it, with the proxy's login", async () => {
    expect((await execute(model.id)).answers.q.noul).toBe(0.1);
    expect(proxied).toEqual([`POST ${verdict.provider.url}/v1/systemone Basic ${btoa('gate:p@ss')}`]);
    expect(verdict.provider.calls).toEqual([]);
  });

  it('asks it for a tunnel to a name that only it may know, and shows it no key', async () => {
    expect((await executeAt(named('https'))).error).toMatchObject({ code: 'upstream_rejected', retryable: true });
    expect(proxied).toEqual([`CONNECT ${new URL(named('https')).host} undefined`]);
    expect(verdict.logs.join('')).not.toMatch(/p%40ss|p@ss/);
  });

  it('still refuses a name that is known to be private', async () => {
    records.set('models.invalid', ['127.0.0.1']);
    expect((await executeAt(named('https'))).error).toMatchObject(REFUSED);
    expect(proxied).toEqual([]);
  });

  it('goes straight to a host on the bypass list, under the same policy', async () => {
    records.set('models.invalid', ['127.0.0.1']);
    await verdict.restart({ VERDICT_OUTBOUND_PROXY_BYPASS: `.invalid,${verdict.provider.host}` });
    expect((await execute(model.id)).answers.q.noul).toBe(0.9);
    expect((await executeAt(named('https'))).error).toMatchObject(REFUSED);
    expect(proxied).toEqual([]);
  });
});
