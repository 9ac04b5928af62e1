import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import Sqlite from 'better-sqlite3';
import { createConnection } from 'mysql2/promise';
import { Client, succeeded } from '../support/client.js';
import { freshDatabase, onMysql } from '../support/database.js';
import { everything, readableAddresses, readAll } from '../support/everything.js';
import { MockProvider } from '../support/mock-provider.js';
import { launch, launchCli, ROOT, runCli, scratchFolder } from '../support/processes.js';
import { eventually, useReceiver } from '../support/traffic.js';
import { PASSWORD, PROVIDER_KEY, startVerdict, TestVerdict, YES_NO } from '../support/verdict.js';

const receiver = useReceiver();
const SETTINGS = {
  PORT: '0',
  VERDICT_ADMIN_PASSWORD: PASSWORD,
  VERDICT_EMBEDDED_MODEL: 'off',
  VERDICT_TRUSTED_HOSTS: '127.0.0.1',
};
const MODELS = '/api/v1/namespaces/default/models';

/** `verdict serve` in a folder, with a key that it generates. */
async function serve(cwd) {
  const server = launchCli(['serve'], { cwd, env: SETTINGS });
  const [, url] = await server.printed(/listening on (http:[^,]+)/);
  const login = await succeeded(new Client(url).post('/api/auth/login', { user_name: 'admin', password: PASSWORD }));
  return { ...server, admin: new Client(url, login.access_token) };
}

async function servedWithModel() {
  const [cwd, provider] = [scratchFolder(), await MockProvider.start()];
  onTestFinished(() => provider.stop());
  const server = await serve(cwd);
  const documents = Object.assign(new TestVerdict(), { provider });
  const addModel = () => succeeded(server.admin.post(MODELS, documents.modelDocument()));
  await addModel();
  const keySentBy = async ({ admin }) => {
    const { status } = await admin.execute((await admin.catalog())[0].id, { a: YES_NO });
    return status === 200 ? provider.lastCall.headers.authorization : status;
  };
  return { cwd, server, addModel, keySentBy };
}

const countModels = async ({ admin }) => (await succeeded(admin.get(MODELS))).items.length;

it('backs up while the server writes, and restores on another machine with the key', async () => {
  const { cwd, server, addModel, keySentBy } = await servedWithModel();
  let [acknowledged, isWriting] = [1, true];
  const writing = (async () => {
    for (; isWriting; acknowledged++) await addModel();
  })();
  await eventually(() => expect(acknowledged).toBeGreaterThan(5));
  const [before, folder] = [acknowledged, join(scratchFolder(), 'backups/monday')];
  const made = await runCli(['backup', folder], { cwd });
  isWriting = false;
  await writing;
  expect(made).toMatchObject({ code: 0, stdout: expect.stringContaining('It holds the secret key') });
  const modes = ['.', ...readdirSync(folder)].map((name) => [name, statSync(join(folder, name)).mode & 0o777]);
  expect(Object.fromEntries(modes)).toEqual({ '.': 0o700, 'secret.key': 0o600, 'verdict.sqlite': 0o600 });
  expect(await runCli(['backup', folder], { cwd })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('exists'),
  });
  await server.stop();

  const elsewhere = scratchFolder();
  expect(await runCli(['restore', folder], { cwd: elsewhere })).toMatchObject({ code: 0, stderr: '' });
  const restored = await serve(elsewhere);
  const models = await countModels(restored);
  expect([models >= before, models <= acknowledged]).toEqual([true, true]);
  expect((await succeeded(restored.admin.get(`/api/admin/audit?kind=Model&limit=1`))).items[0].name).toBe(
    `model-${models}`,
  );
  expect(await keySentBy(restored)).toBe(`Bearer ${PROVIDER_KEY}`);
});

it('clears what a killed backup left, and leaves a running one and other folders alone', async () => {
  const [cwd, backups] = [scratchFolder(), scratchFolder()];
  mkdirSync(join(cwd, '.verdict'));
  new Sqlite(join(cwd, '.verdict/verdict.sqlite')).exec('CREATE TABLE notes (text)').close();
  const module = pathToFileURL(join(ROOT, 'dist/clients/cli/operator/partial-folder.js')).href;
  const stuck = `(await import('${module}')).createAtomically(process.argv[1], (draft) => {
    fs.writeFileSync(draft + '/verdict.sqlite', 'half');
    fs.writeSync(1, 'filling');
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
  })`;
  const [killed, running] = ['monday', 'tuesday'].map((day) =>
    launch(process.execPath, ['--input-type=module', '-e', stuck, join(backups, day)]),
  );
  await Promise.all([killed, running].map((each) => each.printed(/filling/)));
  await killed.stop('SIGKILL');
  mkdirSync(join(backups, 'notes.partial-drafts/mine'), { recursive: true });
  mkdirSync(join(backups, 'starting.partial-abc123'));
  const folders = () =>
    readdirSync(backups)
      .map((name) => name.replace(/-\w{6}$/, ''))
      .toSorted();
  expect(folders()).toEqual(['monday.partial', 'notes.partial', 'starting.partial', 'tuesday.partial']);

  expect(await runCli(['backup', join(backups, 'wednesday')], { cwd })).toMatchObject({ code: 0 });
  expect(folders()).toEqual(['notes.partial', 'starting.partial', 'tuesday.partial', 'wednesday']);
});

it('refuses to restore under a running server, restores after a crash, and can undo that', async () => {
  const { cwd, server, addModel } = await servedWithModel();
  await runCli(['backup', 'before'], { cwd });
  await addModel();
  expect(await runCli(['restore', 'before'], { cwd })).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('Stop it first'),
  });
  await addModel();
  await server.stop('SIGKILL');
  expect(existsSync(join(cwd, '.verdict/verdict.sqlite-wal'))).toBe(true);

  const { replaced } = JSON.parse((await runCli(['restore', 'before', '--json'], { cwd })).stdout);
  const restored = await serve(cwd);
  expect(await countModels(restored)).toBe(1);
  await restored.stop();
  expect((await runCli(['restore', replaced], { cwd })).code).toBe(0);
  expect(await countModels(await serve(cwd))).toBe(3);
});

it('restores over a damaged database, never from one, and says when a key is missing', async () => {
  const { cwd, server, keySentBy } = await servedWithModel();
  await runCli(['backup', 'good', '--no-key'], { cwd });
  await server.stop();
  const [live, good] = [join(cwd, '.verdict/verdict.sqlite'), join(cwd, 'good/verdict.sqlite')];
  const refusalOf = async (spoil) => {
    const [folder, before] = [scratchFolder(), readFileSync(live)];
    writeFileSync(join(folder, 'verdict.sqlite'), readFileSync(good));
    spoil(join(folder, 'verdict.sqlite'));
    const { code, stderr } = await runCli(['restore', folder], { cwd });
    expect([code, readFileSync(live).equals(before)]).toEqual([1, true]);
    return stderr;
  };
  expect(await refusalOf((file) => writeFileSync(file, readFileSync(file).subarray(0, 50_000)))).toContain('malformed');
  const migrateFurther = (file) =>
    new Sqlite(file).exec("INSERT INTO migrations (timestamp, name) VALUES (1, 'Later')").close();
  expect(await refusalOf(migrateFurther)).toContain('a later release');

  writeFileSync(live, 'Not a database at all, and long enough to be read as one. '.repeat(100));
  expect(await runCli(['restore', 'good'], { cwd })).toMatchObject({ code: 0, stderr: '' });
  expect(await keySentBy(await serve(cwd))).toBe(`Bearer ${PROVIDER_KEY}`);
  expect((await runCli(['restore', join(cwd, 'good')])).stderr).toContain(
    'Stored secrets that no key here decrypts: 1',
  );
});

describe.runIf(onMysql)('a copy to MySQL', () => {
  it('reads as the original did, gives out no old id, and is made only once', async () => {
    const verdict = await startVerdict({ env: { DATABASE_URL: '' } });
    const { env: mysql, drop } = await freshDatabase();
    onTestFinished(() => verdict.stop().then(drop));
    const world = await everything(verdict, receiver);
    const revoked = await succeeded(verdict.admin.post('/api/api-keys', { name: 'revoked' }));
    await succeeded(verdict.admin.delete(`/api/api-keys/${revoked.id}`));
    await verdict.restart();
    const addresses = await readableAddresses(world);
    const original = await readAll(verdict.admin, addresses);
    const copy = () => runCli(['db', 'copy', '--json'], { env: verdict.env, input: mysql.DATABASE_URL });
    expect(await copy()).toMatchObject({ code: 1, stderr: expect.stringContaining('Stop it first') });
    await verdict.app.close();

    const file = new Sqlite(join(verdict.env.VERDICT_DATA_DIR, 'verdict.sqlite'));
    file.exec(`INSERT INTO milestones VALUES ('${'too long '.repeat(99)}', '2030-01-01 00:00:00.000')`).close();
    expect(await copy()).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/^Nothing was copied: Data too long/),
    });
    new Sqlite(file.name).exec('DELETE FROM milestones').close();

    expect(JSON.parse((await copy()).stdout).rows).toMatchObject({ users: 2, dataset_rows: 121 });
    expect(await copy()).toMatchObject({ code: 1, stderr: expect.stringContaining('must be empty') });
    await verdict.restart(mysql);
    expect(await readAll(verdict.admin, addresses)).toEqual(original);
    expect((await verdict.admin.post('/api/api-keys', { name: 'new' })).body.id).toBeGreaterThan(revoked.id);
    await world.say('Help again');
    expect(world.desk.texts.at(-1)).toBe('Help again');
    expect(verdict.provider.lastCall.headers.authorization).toBe(`Bearer ${PROVIDER_KEY}`);
  });

  it("leaves another program's database alone, and never prints a password", async () => {
    const cwd = scratchFolder();
    await (await serve(cwd)).stop();
    const { env: mysql, drop } = await freshDatabase();
    const connection = await createConnection(mysql.DATABASE_URL!);
    onTestFinished(() => connection.end().then(drop));
    await connection.query('CREATE TABLE users (id INT)');
    expect((await runCli(['db', 'copy', mysql.DATABASE_URL], { cwd })).stderr).toContain('has the table users');
    expect((await connection.query('SHOW TABLES'))[0]).toHaveLength(1);

    const { code, stderr } = await runCli(['db', 'copy', mysql.DATABASE_URL!.replace('@', ':planted@')], { cwd });
    expect([code, stderr]).toEqual([1, expect.stringMatching(/^Nothing was copied: /)]);
    expect(stderr).not.toContain('planted');
  });
});
