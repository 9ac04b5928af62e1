import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { chown, copyFile, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir, userInfo } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { Client, succeeded } from '../support/client.js';
import { freePort } from '../support/service.js';
import { eventually } from '../support/traffic.js';
import { PASSWORD } from '../support/verdict.js';

const NOBODY = 65_534;

function installedBinary() {
  const onPath = process.env.PATH.split(delimiter).map((folder) => join(folder, 'gitea'));
  const found = process.env.GITEA_BIN ?? onPath.find((path) => existsSync(path));
  if (found === undefined) throw new Error('This test needs Gitea: set GITEA_BIN, or put gitea on the PATH');
  return found;
}

const settings = (folder, user, port) => `
RUN_USER = ${user}
WORK_PATH = ${folder}
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = ${port}
ROOT_URL = http://127.0.0.1:${port}/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
PATH = ${folder}/gitea.db
[security]
INSTALL_LOCK = true
[webhook]
ALLOWED_HOST_LIST = loopback
[cron.update_checker]
ENABLED = false
[actions]
ENABLED = false
[log]
LEVEL = Warn
`;

/** A real Gitea on loopback. `users` holds a client for each name, with a token of its own. */
export async function startGitea(names) {
  // Gitea refuses to run as root, and another user may be unable to reach where it is installed. So it runs from a
  // copy, with the first git on the PATH that it can reach.
  const isRoot = process.getuid() === 0;
  const user = isRoot ? 'nobody' : userInfo().username;
  const folder = await mkdtemp(join(tmpdir(), 'verdict-gitea-'));
  const [binary, config, port] = [join(folder, 'gitea'), join(folder, 'app.ini'), await freePort()];
  await copyFile(installedBinary(), binary);
  await writeFile(config, settings(folder, user, port));
  if (isRoot) for (const path of [folder, binary, config]) await chown(path, NOBODY, NOBODY);

  const env = { HOME: folder, USER: user, PATH: [dirname(installedBinary()), process.env.PATH].join(delimiter) };
  const options = { cwd: folder, env, ...(isRoot && { uid: NOBODY, gid: NOBODY }) };
  const command = (words) => ['--work-path', folder, '--config', config, ...words];
  const run = (...words) => execFileSync(binary, command(words), { ...options, encoding: 'utf8' });
  run('migrate');
  for (const name of names) {
    run(
      'admin',
      'user',
      'create',
      '--username',
      name,
      '--password',
      PASSWORD,
      '--email',
      `${name}@example.com`,
      '--must-change-password=false',
    );
  }

  const url = `http://127.0.0.1:${port}`;
  const tokenOf = (name, scopes) =>
    run(
      'admin',
      'user',
      'generate-access-token',
      '--username',
      name,
      '--token-name',
      scopes,
      '--scopes',
      scopes,
      '--raw',
    ).trim();
  const users = Object.fromEntries(names.map((name) => [name, new Client(`${url}/api/v1`, tokenOf(name, 'all'))]));
  const server = spawn(binary, command(['web']), { ...options, stdio: ['ignore', 'ignore', 'inherit'] });
  const exited = once(server, 'exit');
  const stop = async () => {
    server.kill('SIGKILL');
    await exited;
    await rm(folder, { recursive: true, force: true, maxRetries: 5 });
  };
  await eventually(() => succeeded(new Client(url).get('/api/healthz')), 90_000).catch(async (error) => {
    await stop();
    throw error;
  });
  return { url, users, tokenOf, stop };
}
