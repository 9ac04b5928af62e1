import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client, succeeded } from '../../support/client.js';
import { launch, launchCli, CLI, runCli, scratchFolder } from '../../support/processes.js';
import { PASSWORD, PROVIDER_KEY, SECRET_KEY, startVerdict, YES_NO } from '../../support/verdict.js';
import { workbench } from '../../support/workbench.js';

const NEW_KEY = 'another secret key, also long enough';

async function server(options?) {
  const verdict = await startVerdict(options);
  onTestFinished(() => verdict.stop());
  return verdict;
}

it('serves from an empty folder, and prints a command that gets a real answer', async () => {
  const cwd = scratchFolder();
  const serving = launchCli(['serve'], { cwd, env: { PORT: '0', WEWORK_DECISION_PROXY_DEFAULT_MODEL: 'jev-latest' } });
  const [, args] = await serving.printed(/npx verdict (ask .*)\n/);
  const asked = await launch('sh', ['-c', `"$0" "$1" ${args}`, process.execPath, CLI], { cwd }).ended;
  expect(asked).toMatchObject({ code: 0, stdout: expect.stringMatching(/^billing\n/) });

  const { code, stdout, stderr } = await serving.stop();
  expect([code, stdout, stderr]).toEqual([
    0,
    expect.stringMatching(/password: \w{24}/),
    expect.stringContaining('verdict migrate-env'),
  ]);
  expect(existsSync(join(cwd, '.verdict/local-login.json'))).toBe(false);
  expect(await runCli(['models'], { env: { VERDICT_URL: /http:[^,]+/.exec(stdout)[0] } })).toMatchObject({ code: 4 });
});

it("reads .env below the environment, and lets commands beside it in after the admin's password changes", async () => {
  const cwd = scratchFolder();
  writeFileSync(
    join(cwd, '.env'),
    'PORT=eighty\nVERDICT_EMBEDDED_MODEL=off\nVERDICT_PUBLIC_URL=https://verdict.example\n',
  );
  const serving = launchCli(['serve'], { cwd, env: { PORT: '0', VERDICT_ADMIN_PASSWORD: PASSWORD } });
  await serving.printed(/listening on https:\/\/verdict\.example/);

  const { url, token } = JSON.parse(readFileSync(join(cwd, '.verdict/local-login.json'), 'utf8'));
  await succeeded(
    new Client(url, token).post('/api/auth/password', { current_password: PASSWORD, new_password: 'second' }),
  );
  expect(await runCli(['models'], { cwd })).toMatchObject({ code: 0, stdout: expect.stringContaining('is empty') });
});

it('rotates every stored secret while the server runs, and says which it cannot read', async () => {
  const verdict = await server();
  const team = await workbench(verdict);
  await team.create('Agent', 'helper', {});
  await team.create('ProviderKey', 'ours', { provider: 'openai', apiKey: 'sk-team', headers: { 'x-team': 'a' } });
  const rotate = async (env = {}) => {
    const { code, stdout } = await runCli(['keys', 'rotate', '--json'], { env: { ...verdict.env, ...env } });
    return { code, ...JSON.parse(stdout) };
  };
  const keySent = async () => {
    const { status } = await verdict.admin.execute(team.model.id, { risk: YES_NO });
    return status === 200 ? verdict.provider.lastCall.headers.authorization : status;
  };

  const forgetful = await rotate({ VERDICT_SECRET_KEY: NEW_KEY });
  expect([forgetful.code, forgetful.rotated, forgetful.unreadable.length]).toEqual([1, 0, 3]);

  await verdict.restart({ VERDICT_SECRET_KEY: NEW_KEY, VERDICT_PREVIOUS_SECRET_KEYS: JSON.stringify([SECRET_KEY]) });
  expect(await rotate()).toEqual({ code: 0, rotated: 4, unreadable: [] });
  expect(await keySent()).toBe(`Bearer ${PROVIDER_KEY}`);

  await verdict.restart({ VERDICT_PREVIOUS_SECRET_KEYS: '' });
  expect(await keySent()).toBe(`Bearer ${PROVIDER_KEY}`);
  expect(await rotate()).toEqual({ code: 0, rotated: 0, unreadable: [] });
});

it("resets the admin's password, which ends the old logins", async () => {
  const verdict = await server();
  const { stdout } = await runCli(['admin', 'reset-password', '--json'], { env: verdict.env });
  expect((await verdict.admin.get('/api/users/me')).status).toBe(401);
  expect((await verdict.logIn('admin', JSON.parse(stdout).password)).id).toBe(verdict.admin.id);
});

it('makes no new database when it is run in the wrong folder', async () => {
  const cwd = scratchFolder();
  expect(await runCli(['keys', 'rotate'], { cwd })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('There is no database'),
  });
  expect(existsSync(join(cwd, '.verdict'))).toBe(false);
});

it('turns the old variables into a whitelisted public Model, and hides the embedded one', async () => {
  const verdict = await server({ env: { VERDICT_EMBEDDED_MODEL: 'on', TEAM_API_KEY: 'sk-from-the-environment' } });
  const [listed, other] = [await verdict.user(), await verdict.user()];
  const env = {
    WEWORK_DECISION_PROXY_UPSTREAM_URL: `${verdict.provider.url}/v1/decisions`,
    WEWORK_DECISION_PROXY_DEFAULT_MODEL: 'gpt-6-luna',
  };
  const input = `\n\${TEAM_API_KEY}\n${listed.name}, admin\ny\n`;
  expect(await runCli(['migrate-env'], { as: verdict.admin, env, input })).toMatchObject({ code: 0 });

  const catalog = await listed.catalog();
  expect([catalog, await other.catalog()]).toMatchObject([
    [{ modelId: 'gpt-6-luna', protocol: 'openai', type: 'public' }],
    [],
  ]);
  await listed.execute(catalog[0].id, { risk: YES_NO });
  expect(verdict.provider.lastCall.headers.authorization).toBe('Bearer sk-from-the-environment');
  expect(await runCli(['migrate-env'], { as: verdict.admin, env })).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('already exists'),
  });
});
