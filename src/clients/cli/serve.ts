import { rmSync } from 'node:fs';
import { resolve } from 'node:path';
import type { NestFastifyApplication } from '@nestjs/platform-fastify';
import { EmbeddedModel } from '../../gateway/decisions/embedded/embedded-model.js';
import { LocalLogin } from '../../identity/auth/local-login.js';
import type { Role } from '../../platform/settings/role.js';
import { type Environment, Settings, usesMysql } from '../../platform/settings/settings.js';
import { StartupError } from '../../platform/settings/startup-error.js';
import { createServer } from '../../server/create-server.js';
import { localLoginFile, readLogin, savedLoginFile, writeLogin } from './connection.js';
import { warnOfOldVariables } from './old-variables.js';
import { type OutputOptions, report } from './output.js';

const FIRST_QUESTION: string =
  'npx verdict ask "I was charged twice this month" -c billing="Charges and refunds" -c technical="Something is broken"';

export interface RunningServer {
  readonly app: NestFastifyApplication;
  /** Where this machine reaches it. */
  readonly url: string;
}

export interface ServeOptions extends OutputOptions {
  readonly role?: Role;
}

export async function serve(options: ServeOptions): Promise<void> {
  if (options.role !== undefined) process.env.VERDICT_ROLE = options.role;
  const { app, url } = await startServer();
  warnOfOldVariables();
  const settings: Settings = app.get(Settings);
  if (settings.VERDICT_ROLE === 'worker') {
    return report(options, { url }, () => `\nVerdict is running jobs, and is listening on ${url} for health checks\n`);
  }
  const isLoggedIn: boolean = !usesMysql(settings) && (await leaveLocalLogin({ app, url }));
  const address: string = settings.VERDICT_PUBLIC_URL?.replace(/\/+$/, '') ?? url;
  const steps: string[] = isLoggedIn
    ? [`${variablesToReach(url, settings)}${FIRST_QUESTION}`]
    : [`npx verdict login --url ${address}`, FIRST_QUESTION];

  report(options, { url: address }, () =>
    [
      `\nVerdict is listening on ${address}, with its API at ${address}/docs`,
      'To ask a question, in another terminal:\n',
    ]
      .concat(
        steps.map((step) => `  ${step}`),
        '',
      )
      .join('\n'),
  );
}

/** With no `env`, it takes this process's environment and `.env`. */
export async function startServer(env?: Environment): Promise<RunningServer> {
  const app: NestFastifyApplication = await createServer({ env });
  const { HOST, PORT, VERDICT_EMBEDDED_MODEL } = app.get(Settings);
  await app.listen(PORT, HOST).catch((error: Error) => {
    throw new StartupError(`HOST and PORT cannot be listened on: ${error.message}`);
  });
  app.enableShutdownHooks(['SIGINT', 'SIGTERM'], { useProcessExit: true });
  if (VERDICT_EMBEDDED_MODEL === 'on') app.get(EmbeddedModel).warmUp();
  return { app, url: await app.getUrl() };
}

/** Lets commands that are run beside the data folder act as the admin, for as long as the server runs. */
async function leaveLocalLogin({ app, url }: RunningServer): Promise<boolean> {
  const token: string | undefined = await app.get(LocalLogin).issue();
  if (token === undefined) return false;
  const file: string = localLoginFile(app.get(Settings).VERDICT_DATA_DIR);
  writeLogin(file, { url, token });
  process.once('exit', () => rmSync(file, { force: true }));
  return true;
}

function variablesToReach(url: string, { VERDICT_DATA_DIR: folder }: Settings): string {
  const quotedFolder: string = `'${resolve(folder).replaceAll("'", `'\\''`)}'`;
  return [
    folder === new Settings().VERDICT_DATA_DIR ? '' : `VERDICT_DATA_DIR=${quotedFolder} `,
    (readLogin(savedLoginFile())?.url ?? url) === url ? '' : `VERDICT_URL=${url} `,
  ].join('');
}
