import { join } from 'node:path';
import { loadSettings } from '../../src/platform/settings/settings.js';
import { launch, ROOT, scratchFolder } from '../support/processes.js';
import { PASSWORD, startVerdict } from '../support/verdict.js';

const SECRETS = { VERDICT_SECRET_KEY: 'k'.repeat(32), MYSQL_PASSWORD: 'one', VALKEY_PASSWORD: 'two' };

/** The client alone reads the file, and needs no engine. The empty folder keeps a developer's own .env out. */
function config(env) {
  const file = ['--file', join(ROOT, 'docker-compose.yml'), '--project-directory', scratchFolder()];
  return launch(process.env.COMPOSE_BIN, [...file, '-p', 'verdict', 'config', '--format', 'json'], { env }).ended;
}

describe.runIf(process.env.COMPOSE_BIN)('docker-compose.yml', () => {
  it('gives two replicas settings that Verdict accepts, and publishes only their proxy', async () => {
    const { services, configs } = JSON.parse((await config(SECRETS)).stdout);
    const replicas = Object.keys(services).filter((name) => services[name].build);
    expect(replicas).toHaveLength(2);
    for (const name of replicas) {
      const { PORT, DATABASE_URL, REDIS_URL } = loadSettings(services[name].environment);
      expect([DATABASE_URL, REDIS_URL].map((url) => new URL(url).hostname)).toEqual(['mysql', 'valkey']);
      expect(configs.caddyfile.content).toContain(`${name}:${PORT}`);
    }
    expect(Object.keys(services).filter((name) => services[name].ports)).toEqual(['proxy']);
  });

  it("passes on the caller's address that a TLS proxy on the host reports", async () => {
    const { services, configs } = JSON.parse((await config(SECRETS)).stdout);
    expect(configs.caddyfile.content).toMatch(/servers \{[^}]*trusted_proxies static private_ranges/);
    expect(services.proxy.ports).toMatchObject([{ host_ip: '127.0.0.1' }]);

    const { VERDICT_TRUSTED_PROXIES } = services['verdict-1'].environment;
    // Here the call comes from loopback, where Caddy's would come from Docker's network.
    const verdict = await startVerdict({ env: { VERDICT_TRUSTED_PROXIES: `127.0.0.1,${VERDICT_TRUSTED_PROXIES}` } });
    onTestFinished(() => verdict.stop());
    const logIn = async (from, password) => {
      const headers = { 'x-forwarded-for': `${from}, 172.18.0.1` };
      return (await verdict.anonymous.post('/api/auth/login', { user_name: 'admin', password }, { headers })).status;
    };
    for (let guess = 0; guess < 10; guess++) await logIn('192.0.2.1', 'wrong');
    expect([await logIn('192.0.2.1', PASSWORD), await logIn('192.0.2.2', PASSWORD)]).toEqual([429, 200]);
  });

  it.each(Object.keys(SECRETS))('has no default for %s', async (name) => {
    expect(await config({ ...SECRETS, [name]: '' })).toMatchObject({ code: 1, stderr: expect.stringContaining(name) });
  });
});
