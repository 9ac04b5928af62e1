import { execFileSync } from 'node:child_process';
import { rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { writeLogin } from '../../../src/clients/cli/connection.js';
import { Client } from '../../support/client.js';
import { useVerdict, YES_NO } from '../../support/verdict.js';
import { startExec } from './exec-process.js';

const verdict = useVerdict();
const node = (script, ...args) => ['--', process.execPath, '-e', script, '--', ...args];
/** Prints its environment and arguments, then exits with the code that it reads from stdin. */
const REPORTER = `console.log(JSON.stringify({ env: process.env, args: process.argv.slice(1) }));
  process.stdin.on('data', (code) => process.exit(Number(code)));`;
const appOn = (env) => new Client(env.WEWORK_DECISION_ROUTER_BASE_URL, 'wework-local-router');

async function manifest(content) {
  const path = join(verdict.env.VERDICT_DATA_DIR, verdict.uniqueName('manifest'));
  await writeFile(path, content);
  return ['--manifest', path];
}

it('runs an app with a working route and no secret, and returns its exit code', async () => {
  const model = await verdict.addModel(verdict.admin);
  const options = [...(await manifest('{"capabilities": {"decisionModel": true}}')), '--keep-env', 'MAPS_API_KEY'];
  const { child, nextLine, ended } = startExec(verdict, [...options, ...node(REPORTER, '--help', 'two words; $HOME')], {
    VERDICT_SECRET_KEY: 'secret',
    TYPESAFE_API_KEY: 'secret',
    MAPS_API_KEY: 'its own',
    WEWORK_DECISION_PROXY_DEFAULT_MODEL: 'jev-latest',
  });
  const { env, args } = JSON.parse(await nextLine());
  const app = appOn(env);
  const { defaultModel } = (await app.get('/status')).body;
  const decision = await app.post('/v1/decisions', { model: defaultModel, state: 'Stuck', questions: { a: YES_NO } });
  child.stdin.end('7');

  expect(decision.body).toMatchObject({ model: model.id, answers: { a: { type: 'noul', noul: 0.9 } } });
  expect(args).toEqual(['--help', 'two words; $HOME']);
  expect(
    Object.keys(env)
      .filter((name) => /VERDICT|KEY|WEWORK/.test(name))
      .toSorted(),
  ).toEqual(['MAPS_API_KEY', 'WEWORK_DECISION_ROUTER_BASE_URL', 'WEWORK_DECISION_ROUTER_PROTOCOL_VERSION']);
  expect(await ended).toEqual({
    code: 7,
    stderr: expect.stringMatching(/WEWORK_DECISION_PROXY_DEFAULT_MODEL.*migrate-env/),
  });
  await expect(app.get('/status')).rejects.toThrow('fetch failed');
});

it('follows the saved login while the app runs', async () => {
  const file = join(verdict.env.VERDICT_DATA_DIR, 'verdict', 'login.json');
  writeLogin(file, { url: verdict.url, token: verdict.admin.token });
  const { child, nextLine, ended } = startExec(verdict, node(REPORTER), { VERDICT_TOKEN: '' });
  const app = appOn(JSON.parse(await nextLine()).env);
  const before = await app.get('/status');
  await rm(file);
  const after = await app.get('/status');
  child.stdin.end('0');

  expect([before.status, after.body.error.code]).toEqual([200, 'credential_unavailable']);
  expect(await ended).toEqual({ code: 0, stderr: '' });
});

it('starts an app whose manifest asks for nothing with no route, and needs no login for it', async () => {
  const inherited = { VERDICT_TOKEN: '', WEWORK_DECISION_ROUTER_BASE_URL: "a parent's route" };
  const { child, nextLine, ended } = startExec(
    verdict,
    [...(await manifest('name: notes')), ...node(REPORTER)],
    inherited,
  );
  const { env } = JSON.parse(await nextLine());
  child.stdin.end('0');

  expect(env).not.toHaveProperty('WEWORK_DECISION_ROUTER_BASE_URL');
  expect(await ended).toEqual({ code: 0, stderr: expect.stringContaining('gets no decision route') });
});

it('forwards signals, and reports the one that kills the app', async () => {
  const script = `for (const name of ['SIGINT', 'SIGHUP']) process.on(name, () => console.log(name));
    process.stdin.resume(); console.log('ready');`;
  const { child, nextLine, ended } = startExec(verdict, node(script));
  await nextLine();
  for (const signal of ['SIGINT', 'SIGHUP']) {
    child.kill(signal);
    expect(await nextLine()).toBe(signal);
  }
  child.kill('SIGTERM');

  expect((await ended).code).toBe(143);
});

const STARTS = node('console.log("started")');

it.each([
  ['a token that is not accepted', async () => STARTS, { VERDICT_TOKEN: 'wrong' }, 3, 'Run verdict login'],
  [
    'a manifest that is no object',
    async () => [...(await manifest('[]')), ...STARTS],
    {},
    2,
    'must hold one JSON or YAML object',
  ],
  ['an unknown command', async () => ['--', 'no-such-program'], {}, 127, 'command not found'],
  ['a file that cannot be run', async () => ['--', (await manifest('{}'))[1]], {}, 126, 'cannot be run (EACCES)'],
])('starts nothing with %s', async (_name, args, env, code, message) => {
  const { nextLine, ended } = startExec(verdict, await args(), env);

  expect(await ended).toEqual({ code, stderr: expect.stringContaining(message) });
  expect(await nextLine()).toBeUndefined();
});

it('is light to import', () => {
  const script = `await import('./dist/clients/executor/index.js');
    const { cache } = (await import('node:module')).createRequire(process.cwd() + '/');
    console.log(Object.keys(cache).join('\\n'));`;
  const loaded = execFileSync(process.execPath, ['--input-type=module', '-e', script], { encoding: 'utf8' });

  expect(loaded).toContain('undici');
  expect(loaded).not.toMatch(/reflect-metadata|typeorm|class-validator|fastify/);
});
