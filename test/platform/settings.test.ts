import { mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { SecretKeys } from '../../src/platform/secrets/secret-keys.js';
import { loadSettings } from '../../src/platform/settings/settings.js';
import { StartupError } from '../../src/platform/settings/startup-error.js';
import { createServer } from '../../src/server/create-server.js';

const folder = mkdtempSync(join(tmpdir(), 'verdict-settings-'));
afterAll(() => rmSync(folder, { recursive: true }));

function fileWith(name, text) {
  writeFileSync(join(folder, name), text);
  return join(folder, name);
}

it('has defaults that need nothing, and reads an empty variable as unset', () => {
  expect(loadSettings({ PORT: '', DATABASE_URL: '' })).toMatchObject({
    HOST: '127.0.0.1',
    PORT: 8000,
    VERDICT_DATA_DIR: '.verdict',
    VERDICT_TRUSTED_HOSTS: [],
    VERDICT_TRUSTED_PROXIES: [],
    VERDICT_DECISION_TIMEOUT_MS: 30_000,
    VERDICT_EVALUATION_TIMEOUT_MS: 5000,
    VERDICT_EMBEDDED_MODEL: 'on',
  });
});

it('reads numbers, choices and lists', () => {
  const key = ` a key with a comma, ${'k'.repeat(20)}`;
  const environment = {
    PORT: '0',
    VERDICT_EMBEDDED_MODEL: 'OFF',
    VERDICT_TRUSTED_HOSTS: ' a.invalid:80 ,[::1],',
    VERDICT_PREVIOUS_SECRET_KEYS: JSON.stringify([key]),
  };
  expect(loadSettings(environment)).toMatchObject({
    PORT: 0,
    VERDICT_EMBEDDED_MODEL: 'off',
    VERDICT_TRUSTED_HOSTS: ['a.invalid:80', '[::1]'],
    VERDICT_PREVIOUS_SECRET_KEYS: [key],
  });
});

it.each([
  ['HOST', 'http://hush'],
  ['PORT', '80hush'],
  ['PORT', '65536'],
  ['VERDICT_PUBLIC_URL', 'hush.invalid'],
  ['VERDICT_TRUSTED_PROXIES', 'hush'],
  ['VERDICT_TRUSTED_PROXIES', '0.0.0.0/0'],
  ['VERDICT_DATA_DIR', join(fileWith('a-file', ''), 'data')],
  ['DATABASE_URL', 'postgres://user:hush@db.invalid/verdict'],
  ['DATABASE_URL', 'mysql://user:hush@db.invalid'],
  ['DATABASE_URL', 'sqlite::memory:'],
  ['DATABASE_URL', `sqlite:${fileWith('not-a-database', 'plain text, and more of it than a header holds')}`],
  ['REDIS_URL', 'hush.invalid:6379'],
  ['REDIS_URL', 'redis://:hush@cache.invalid'],
  ['VERDICT_ROLE', 'hush'],
  ['VERDICT_ROLE', 'worker'],
  ['VERDICT_SECRET_KEY', 'hush'],
  ['VERDICT_PREVIOUS_SECRET_KEYS', `${'k'.repeat(32)},hush`],
  ['VERDICT_PREVIOUS_SECRET_KEYS', '[7]'],
  ['VERDICT_ADMIN_PASSWORD', 'hush'],
  ['VERDICT_TRUSTED_HOSTS', 'https://hush.invalid'],
  ['VERDICT_TRUSTED_HOSTS', '*'],
  ['VERDICT_OUTBOUND_PROXY', 'socks5://user:hush@proxy.invalid'],
  ['VERDICT_OUTBOUND_PROXY', 'http://user:hush%@proxy.invalid'],
  ['VERDICT_OUTBOUND_PROXY_BYPASS', '*.invalid'],
  ['VERDICT_CREDENTIAL_RESOLVER', join(folder, 'missing.mjs')],
  ['VERDICT_CREDENTIAL_RESOLVER', fileWith('no-default.mjs', 'export const resolve = () => null;')],
  ['VERDICT_CREDENTIAL_RESOLVER', fileWith('throws.mjs', 'throw new Error("hush");')],
  ['VERDICT_RESOLVER_ORIGINS', 'https://models.invalid/v1'],
  ['VERDICT_KEY_VARIABLES', '.*'],
  ['VERDICT_DECISION_TIMEOUT_MS', '30s'],
  ['VERDICT_DECISION_TIMEOUT_MS', '0'],
  ['VERDICT_EVALUATION_TIMEOUT_MS', '1.5'],
  ['VERDICT_DELIVERY_RETRY_MS', '-1'],
  ['VERDICT_RETENTION_DAYS', '0'],
  ['VERDICT_EMBEDDED_MODEL', 'false'],
  ['VERDICT_LOG_LEVEL', 'loud'],
])('a bad %s stops the start with its name, and without its value (%#)', async (name, value) => {
  const env = {
    VERDICT_DATA_DIR: join(folder, 'data'),
    VERDICT_EMBEDDED_MODEL: 'off',
    VERDICT_ADMIN_PASSWORD: 'a password',
    [name]: value,
  };
  const error = await createServer({ env }).then(
    (app) => app.close(),
    (thrown) => thrown,
  );
  expect(error).toBeInstanceOf(StartupError);
  expect(error.message).toContain(name);
  expect(error.message).not.toContain('hush');
});

it('reports every bad setting at once, and a MySQL with no secret key', () => {
  expect(() => loadSettings({ PORT: 'x', DATABASE_URL: 'mysql://db.invalid/verdict' })).toThrow(
    /^PORT must be a whole number from 0 to 65535\nVERDICT_SECRET_KEY must be set with MySQL/,
  );
});

it.each(['http://cache.invalid', 'redis://', 'redis://cache.invalid/verdict', 'redis://:100%@cache.invalid'])(
  'refuses %s as REDIS_URL',
  (REDIS_URL) => expect(() => loadSettings({ REDIS_URL })).toThrow('REDIS_URL must be redis://'),
);

describe('with no VERDICT_SECRET_KEY', () => {
  const keyIn = (name) =>
    new SecretKeys(loadSettings({ VERDICT_DATA_DIR: join(folder, name) })).derive('test', (bytes) =>
      bytes.toString('hex'),
    )[0];

  it('a key is generated once, for its owner alone to read', () => {
    expect(keyIn('first')).toBe(keyIn('first'));
    expect(keyIn('first')).not.toBe(keyIn('second'));
    const file = join(folder, 'first', 'secret.key');
    expect([statSync(file).mode & 0o777, statSync(join(folder, 'first')).mode & 0o777]).toEqual([0o600, 0o700]);
    expect(readFileSync(file, 'utf8')).toMatch(/^[\w-]{43}\n$/);
  });

  it('an emptied key file stops the start, and is not replaced', () => {
    keyIn('emptied');
    fileWith('emptied/secret.key', '');
    expect(() => keyIn('emptied')).toThrow('secret.key is empty. Restore it from a backup, or set VERDICT_SECRET_KEY');
  });
});

it('documents every setting', () => {
  const page = readFileSync(join(import.meta.dirname, '../../docs/settings.md'), 'utf8');
  const names = Object.keys(loadSettings({}));
  expect(names).toContain('VERDICT_PUBLIC_URL');
  expect(names.filter((name) => !page.includes(`| \`${name}\``))).toEqual([]);
});
