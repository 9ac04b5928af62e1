import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { launch, ROOT, scratchFolder } from '../support/processes.js';
import { OUTSIDE_CHECKOUT, runner } from './outside-checkout.js';

const run = runner(OUTSIDE_CHECKOUT);

async function tarball() {
  const folder = scratchFolder();
  // The checkout is built already, and building again would pull dist/ from under the other tests.
  await run(ROOT, 'npm', 'pack', '--ignore-scripts', '--pack-destination', folder);
  return join(folder, readdirSync(folder)[0]);
}

/** A repository of the files as they are now, so that what is not yet committed is tested too. */
async function gitUrl() {
  const folder = scratchFolder();
  const git = (...args) =>
    run(
      ROOT,
      'git',
      `--git-dir=${folder}`,
      `--work-tree=${ROOT}`,
      '-c',
      'user.name=test',
      '-c',
      'user.email=test@example.com',
      ...args,
    );
  await run(folder, 'git', 'init', '--bare');
  await git('add', '--all');
  await git('commit', '--message', 'Snapshot');
  return `git+file://${folder}`;
}

it.each([
  ['npm pack', tarball],
  ['a git URL', gitUrl],
])(
  'installed from %s, npx verdict serve and npx verdict ask give a real answer',
  async (_name, source) => {
    const cwd = scratchFolder();
    writeFileSync(join(cwd, 'package.json'), '{"private": true}');
    await run(cwd, 'npm', 'install', '--no-audit', '--no-fund', '--prefer-offline', await source());

    const options = { cwd, env: { PATH: OUTSIDE_CHECKOUT.PATH, PORT: '0' } };
    // npx passes no signal on, so the server is stopped through the process group that it leads.
    const serving = launch('npx', ['--no', 'verdict', 'serve'], { ...options, isGroup: true });
    const [, ask] = await serving.printed(/(npx verdict ask .*)\n/);
    expect(await launch('sh', ['-c', ask], options).ended).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/^billing\n/),
    });

    const script =
      "console.log(typeof (await import('verdict')).VerdictModule, Object.keys(await import('verdict/executor')).length > 0)";
    expect((await run(cwd, process.execPath, '--input-type=module', '-e', script)).stdout).toBe('function true\n');
  },
  900_000,
);
